"""The harness: it runs solvers, rechecks their answers and tabulates the metrics."""
