"""Method names, comparisons, the demo and the speed benchmarks."""

ENVS = {"transit": "TransitDesign-v0", "route": "FastestRoute-v0", "tour": "TourBuild-v0"}
