"""Fitting the route models."""
