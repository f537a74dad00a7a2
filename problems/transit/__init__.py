"""Transit network design: lay out bus routes that serve a city's demand."""

from .city import City, Limits, Network
from .generators import CityGenerator
from .loading import load_city, load_problem
from .network_files import read_network
from .problem import OBJECTIVES, Problem
from .scoring import Score, score

__all__ = [
    "OBJECTIVES",
    "City",
    "CityGenerator",
    "Limits",
    "Network",
    "Problem",
    "Score",
    "load_city",
    "load_problem",
    "read_network",
    "score",
]
