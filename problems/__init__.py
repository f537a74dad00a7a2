"""Instances, objectives, rules, generators, files and drawing: everything that needs no agent."""
