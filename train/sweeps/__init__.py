"""Sweeps, on Ray Tune."""

from .config import Sweep, read_sweep
from .running import run_sweep

__all__ = ["Sweep", "read_sweep", "run_sweep"]
