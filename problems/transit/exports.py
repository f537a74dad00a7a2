"""Save a network in every format."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..exports import AXES, FILES, Line, save_solution
from ..files import claim, write_text
from .city import MINUTES_PER_UNIT, City, NetworkLike
from .network_files import as_text
from .problem import Problem
from .scoring import score

NETWORK_FILES = (*FILES, "routes.txt")


def save_network(
    problem: Problem,
    network: NetworkLike,
    folder: str | os.PathLike[str],
    about: dict[str, Any] | None = None,
) -> None:
    """Write `NETWORK_FILES`. Times are in minutes, and also in the city's own unit if that differs."""
    from .drawing import save_map  # Loads matplotlib.

    city = problem.city
    routes = city.named(map(city.positions, network))
    result = {**problem.as_dict(), "routes": routes, **asdict(score(problem, routes)), **(about or {})}
    if city.time_unit != "minutes":
        result |= {
            f"{name}_{city.time_unit}": result[name] / MINUTES_PER_UNIT[city.time_unit]
            for name in ("att", "rtt")
        }
    claim(Path(folder), *NETWORK_FILES)
    picture = save_solution(
        folder, result, [_line(city, *each) for each in enumerate(routes, start=1) if each[1]]
    )
    write_text(Path(folder, NETWORK_FILES[-1]), as_text(routes))
    save_map(problem, routes, picture)


def _line(city: City, number: int, route: tuple[Any, ...]) -> Line:
    stops = city.positions(route)
    out, back = city.minutes[stops[:-1], stops[1:]], city.minutes[stops[1:], stops[:-1]]
    columns: dict[str, Any] = {"id": route}
    if city.places is not None:
        columns |= zip(AXES[city.degrees], city.places[stops].T.tolist(), strict=True)
    units = {unit: MINUTES_PER_UNIT[unit] for unit in ("minutes", city.time_unit)}
    columns |= {unit: (np.append(0, out.cumsum()) / size).round(9).tolist() for unit, size in units.items()}
    totals = {unit: round(float(out.sum() + back.sum()) / 2 / size, 9) for unit, size in units.items()}
    return Line({"route": number}, columns, totals)
