"""The forecasters with no neural network."""
