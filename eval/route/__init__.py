"""The route harness."""

from .harness import Benchmark, Row, evaluate
from .table import results_table

__all__ = ["Benchmark", "Row", "evaluate", "results_table"]
