"""Solvers with no neural network."""
