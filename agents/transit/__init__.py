"""Agents for transit network design."""
