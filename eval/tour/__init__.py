"""The tour harness."""

from .harness import Row, evaluate, select
from .table import results_table

__all__ = ["Row", "evaluate", "results_table", "select"]
