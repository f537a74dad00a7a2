"""Save tours in every format."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..exports import Line, save_solution
from .sights import Sights
from .trajectories import Tour, Trajectories

MOST_DRAWN = 9


def describe_tours(city: Trajectories, tours: Sequence[Tour]) -> dict[str, Any]:
    named = [*map(city.sights.named, tours)]
    return {"data": city.name, "simulated": city.simulated, "tour": named[0], "tours": named}


def save_tours(
    city: Trajectories,
    tours: Sequence[Tour],
    folder: str | os.PathLike[str],
    about: dict[str, Any] | None = None,
) -> None:
    """Write `exports.FILES`."""
    from .drawing import draw_tours  # Loads matplotlib.

    result = describe_tours(city, tours) | (about or {})
    picture = save_solution(folder, result, [_line(city.sights, *each) for each in enumerate(tours, start=1)])
    labelled = {f"tour {number}": tour for number, tour in enumerate(tours[:MOST_DRAWN], start=1)}
    heading = city.name + (f", by {result['method']}" if "method" in result else "")
    draw_tours(city, labelled, tours[0][-1], heading).savefig(picture, dpi=130)


def _line(sights: Sights, number: int, tour: Tour) -> Line:
    pois = [*tour]
    km = np.append(0, sights.km[pois[:-1], pois[1:]].cumsum()).round(6).tolist()
    stops = {
        "id": sights.named(pois),
        **({"name": [sights.labels[poi] for poi in pois]} if sights.labels else {}),
        "category": sights.categories[sights.category[pois]].tolist(),
        "lon": sights.lon[pois].tolist(),
        "lat": sights.lat[pois].tolist(),
        "km": km,
    }
    return Line({"tour": number}, stops, {"km": km[-1]})
