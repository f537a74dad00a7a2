"""Networks on disk: the literature's `1-2-3` lines, and waygym's JSON."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import WaygymError
from ..files import composed, numbered_lines, read_json, read_text
from .city import City, Network

JOINS = ("-", " - ", "\t")
"""The later ones are for ids that hold the earlier."""
NUMBERS_OR_DATE = r"\d+([-/.,; ]+\d+)+|\d\d?[-. ]+[A-Za-z]{3}|[A-Za-z]{3}-\d\d?"
"""A spreadsheet makes a date of the route 3-4."""
DASHES = str.maketrans(dict.fromkeys("\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}", "-"))


@dataclass
class _Set:
    title: str = ""
    count: tuple[int, int] | None = None
    """The line that states how many routes follow, and that number."""
    doubt: str = ""
    """The complaint about a title that looks like a route, unless a count of routes bears it out."""
    routes: dict[str, list[Any]] = field(default_factory=dict)
    """Under their places in the file."""


def read_network(path: str | os.PathLike[str], city: City, which: int | None = None) -> Network:
    """The file's only network, or the one of this number, from 1."""
    networks = [*read_networks(path, city).values()]
    if not (1 <= which <= len(networks) if which else len(networks) == 1):
        raise WaygymError(f"{path} holds {len(networks)} network(s); choose one with --set N")
    return networks[(which or 1) - 1]


def read_networks(path: str | os.PathLike[str], city: City) -> dict[str, Network]:
    """By their titles. From JSON with a list of `routes`, or from text with one route a line.

    In text, a title or a count of routes begins another network.
    """
    path, networks = Path(path), {}
    sets = [_json_set(path)] if read_text(path).lstrip().startswith("{") else _text_sets(path, city)
    for each in (each for each in sets if each.routes or each.count):
        if each.count and each.count[1] != len(each.routes):
            raise WaygymError(
                f"{path}, line {each.count[0]}: it announces {each.count[1]} routes, "
                f"but {len(each.routes)} follow; write each on one line, as stop ids joined by '-'"
            )
        title = each.title or f"network {len(networks) + 1}"
        title += f" ({len(networks) + 1})" if title in networks else ""
        networks[title] = city.named(
            _positions(route, city, f"{path}, {at}") for at, route in each.routes.items()
        )
    if not networks:
        raise WaygymError(f"{path} holds no routes; write one a line, as stop ids joined by '-'")
    return networks


def as_text(network: Network) -> str:
    ids = [str(stop) for route in network for stop in route]
    separator = next((mark for mark in JOINS if not any(mark in stop for stop in ids)), JOINS[-1])
    return "".join(separator.join(map(str, route)) + "\n" for route in network)


def _positions(route: list[Any], city: City, where: str) -> list[int]:
    try:
        return city.positions(route)
    except WaygymError as error:
        raise WaygymError(f"{where}: {error}") from None


def _json_set(path: Path) -> _Set:
    routes = read_json(path).get("routes")
    if not isinstance(routes, list) or not all(isinstance(route, list) for route in routes):
        raise WaygymError(f'{path} needs "routes": a list of lists of stop ids')
    return _Set(routes={f"route {number}": route for number, route in enumerate(routes, start=1)})


def _text_sets(path: Path, city: City) -> list[_Set]:
    """A line that might be a damaged route is never taken for a title."""
    ids, sets = {str(stop) for stop in city.ids}, [_Set()]
    folded, title_line = {stop.casefold() for stop in ids}, ""
    for number, text in numbered_lines(path):
        line = text if text in ids else composed(text).rstrip(",;").strip('"')
        stops = _stops(line, ids)
        if not line or (line.startswith("#") and stops[0] not in ids):
            continue
        if len(stops) > 1 and any(stop.casefold() in folded for stop in stops) and not _is_prose(stops, ids):
            sets[-1].routes[f"line {number}"], title_line = stops, ""
            continue
        title_line = (
            f"{path}, line {number}: {line!r} is not a route of {city.name}; join its stop ids by '-'"
        )
        words = re.split(r"[\s,;>]+", line)
        if re.fullmatch(NUMBERS_OR_DATE, line) or (len(words) > 1 and ids.issuperset(words)):
            raise WaygymError(title_line)
        if sets[-1].routes:
            sets.append(_Set())
        if line.isdecimal() and len(line) < 10:
            sets[-1].count = number, int(line)
        else:
            sets[-1].doubt = title_line if len(stops) > 1 and " " not in line else sets[-1].doubt
            sets[-1].title = sets[-1].title or line
    for doubt in (each.doubt for each in sets if each.doubt and not each.count):
        raise WaygymError(doubt)
    if title_line and len(sets) > 1:
        raise WaygymError(title_line)
    return sets


def _is_prose(stops: list[str], ids: set[str]) -> bool:
    """Such as the title `Mumford 2013 - 2`, in a city whose ids have no spaces."""
    return any(" " in stop for stop in stops) and not any(" " in stop for stop in ids)


def _stops(line: str, ids: set[str]) -> list[str]:
    splits = [[stop.strip() for stop in line.split(mark)] for mark in JOINS]
    splits.append([stop.strip() for stop in line.translate(DASHES).split("-")])

    def fit(stops: list[str]) -> tuple[float, int]:
        """The share that are ids. On a tie, an id stays whole even if its parts are ids too."""
        share = sum(stop in ids for stop in stops) / len(stops) * (len(stops) > 1)
        return share, -len(stops) if share else 0

    return max(reversed(splits), key=fit)
