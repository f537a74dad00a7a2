"""From runs, sweeps and evaluations to curves and tables for a paper."""

from .writing import report

__all__ = ["report"]
