"""From a data set's name or a folder to a city or a problem."""

import os
import re
from typing import Any

import numpy as np

from ..errors import WaygymError, require_choice
from .city import City
from .generators import CityGenerator
from .graphs import from_networkx
from .problem import OBJECTIVES, TRANSFER_MINUTES, Problem, usual_limits

CitySource = Any
"""A data set's name, a folder, a networkx graph with its demand, a `City`, or "generated-N" for N stops."""


def load_city(data: CitySource = None, time_unit: str | None = None) -> City:
    """`time_unit` is that of a folder's or a graph's times."""
    if isinstance(data, City):
        return data
    if hasattr(data, "to_directed"):
        return from_networkx(data, time_unit=time_unit)
    if not isinstance(data, str | os.PathLike | None):
        raise WaygymError(
            f"data must be a name, a folder, a networkx graph or a City, not {type(data).__name__}"
        )
    if size := re.fullmatch(r"generated(?:-(\d+))?", str("generated" if data is None else data)):
        return _generated(int(size[1] or 20))
    from .city_files import read_city  # Generated cities need not wait for pandas to load.

    return read_city(data or "", time_unit)


def _generated(stops: int) -> City:
    """Always the same city, whose streets are about as long as Mumford's."""
    city = CityGenerator(stops, side_km=3.3 * max(stops, 1) ** 0.5)(np.random.default_rng(0))
    city.name = f"generated-{stops}"
    return city


def load_problem(
    data: CitySource,
    objective: str = "passenger",
    *,
    routes: int | None = None,
    min_stops: int | None = None,
    max_stops: int | None = None,
    transfer_minutes: float = TRANSFER_MINUTES,
    time_unit: str | None = None,
) -> Problem:
    require_choice("objective", objective, OBJECTIVES)
    city = load_city(data, time_unit)
    limits = usual_limits(city).but(routes, min_stops, max_stops)
    return Problem(city, limits, OBJECTIVES[objective], transfer_minutes)
