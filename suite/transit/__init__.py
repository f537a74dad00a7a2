"""The transit methods and experiments."""
