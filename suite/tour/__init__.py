"""The tour methods and figures."""
