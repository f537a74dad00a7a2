"""The route methods and experiments."""
