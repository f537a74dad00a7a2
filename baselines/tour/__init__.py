"""The tour recommenders with no neural network."""
