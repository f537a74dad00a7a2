"""Transit network design: lay out bus routes that serve a city's demand."""

from .city import City, Limits, Network
from .generators import CityGenerator
from .graphs import from_networkx
from .loading import load_city, load_problem
from .network_files import read_network, read_networks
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
    "from_networkx",
    "load_city",
    "load_problem",
    "read_network",
    "read_networks",
    "score",
]
