"""From a data set's name or a folder to a city or a problem."""

import os

from ..errors import require_choice
from .city import City
from .problem import OBJECTIVES, TRANSFER_MINUTES, Problem, usual_limits

CitySource = str | os.PathLike[str] | City


def load_city(data: CitySource, time_unit: str = "minutes") -> City:
    if isinstance(data, City):
        return data
    from .city_files import read_city  # Generated cities need not wait for pandas to load.

    return read_city(data, time_unit)


def load_problem(
    data: CitySource,
    objective: str = "passenger",
    *,
    routes: int | None = None,
    min_stops: int | None = None,
    max_stops: int | None = None,
    transfer_minutes: float = TRANSFER_MINUTES,
    time_unit: str = "minutes",
) -> Problem:
    require_choice("objective", objective, OBJECTIVES)
    city = load_city(data, time_unit)
    limits = usual_limits(city).but(routes, min_stops, max_stops)
    return Problem(city, limits, OBJECTIVES[objective], transfer_minutes)
