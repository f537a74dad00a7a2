"""Tour recommendation: given a start, an end and a length, choose the sights between."""

from .generator import generate_city
from .loading import load_trajectories
from .metrics import f1, pairs_f1
from .sights import Sights
from .trajectories import Request, Tour, Trajectories

__all__ = [
    "Request",
    "Sights",
    "Tour",
    "Trajectories",
    "f1",
    "generate_city",
    "load_trajectories",
    "pairs_f1",
]
