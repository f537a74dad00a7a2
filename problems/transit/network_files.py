"""Networks on disk: the literature's `1-2-3` lines, and waygym's JSON."""

import os
from pathlib import Path
from typing import Any

from ..errors import WaygymError
from ..files import read_json, read_text
from .city import City, Network


def read_network(path: str | os.PathLike[str], city: City) -> Network:
    """From JSON with a list of `routes`, or from text with one route a line, below any title lines."""
    path = Path(path)
    text = read_text(path)
    routes = _json_routes(path) if text.lstrip().startswith("{") else _text_routes(path, text, city)
    if not routes:
        raise WaygymError(f"{path} holds no routes; write one a line, as stop ids joined by '-'")
    positions = []
    for place, route in routes.items():
        try:
            positions.append(city.positions(route))
        except WaygymError as error:
            raise WaygymError(f"{path}, {place}: {error}") from None
    return city.named(positions)


def as_text(network: Network) -> str:
    separator = " - " if any("-" in str(stop) for route in network for stop in route) else "-"
    return "".join(separator.join(map(str, route)) + "\n" for route in network)


def _json_routes(path: Path) -> dict[str, list[Any]]:
    routes = read_json(path).get("routes")
    if not isinstance(routes, list) or not all(isinstance(route, list) for route in routes):
        raise WaygymError(f'{path} needs "routes": a list of lists of stop ids')
    return {f"route {number}": route for number, route in enumerate(routes, start=1)}


def _text_routes(path: Path, text: str, city: City) -> dict[str, list[Any]]:
    ids, routes = {str(stop) for stop in city.ids}, {}
    hyphenated = any("-" in stop for stop in ids)
    for number, line in enumerate(text.splitlines(), start=1):
        stops = [stop.strip() for stop in line.split(" - " if hyphenated and " - " in line else "-")]
        if stops == [""] or stops[0].startswith("#"):
            continue
        if len(stops) > 1 and (stops[0] in ids or stops[-1] in ids or all(map(str.isdecimal, stops))):
            routes[f"line {number}"] = stops
        elif routes:
            raise WaygymError(
                f"{path}, line {number}: {line.strip()!r} is not a route of {city.name}. "
                "A file holds one network, as stop ids joined by '-'"
            )
    return routes
