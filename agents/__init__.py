"""Policies, their decoding, their files and the shipped weights."""
