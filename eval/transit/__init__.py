"""The transit harness."""

from .harness import Outcome, Row, evaluate, run_solver
from .table import results_table

__all__ = ["Outcome", "Row", "evaluate", "results_table", "run_solver"]
