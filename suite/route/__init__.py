"""The route methods, experiments and benchmarks."""
