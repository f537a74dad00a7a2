"""The neural forecasters, the learned heuristics and the expansion policy."""
