"""The tour policy."""
