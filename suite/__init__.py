"""Method names, the demo and the speed benchmarks."""
