"""The tour methods, figures and benchmarks."""
