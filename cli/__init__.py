"""The `waygym` command: arguments in, text out."""
