"""The transit experiments and benchmarks."""
