"""The TNTP format of the Transportation Networks collection: links, trips and, optionally, nodes."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import WaygymError
from ..files import numbered_lines
from ..table_files import files_like, find_table
from ..tables import heading
from .city import check_size

FREE_FLOW_TIME = 4


def read_tntp(folder: Path) -> dict[str, Any]:
    """The arguments of `City`. Of parallel links, the quickest counts.

    Nodes below the first through node are zones, which no bus can pass. Their trips go to their nearest stop.
    """
    net = find_table(folder, "*net.tntp")
    about, links = _metadata(net), []
    time_column = _column(net, "freeflowtime", FREE_FLOW_TIME)
    for where, line in _records(net):
        cells = line.replace(";", " ").split()
        if len(cells) <= time_column:
            raise WaygymError(f"{where}: a link needs its two nodes, capacity, length and free-flow time")
        links.append(
            (
                where,
                *(_number(cell, int, where) for cell in cells[:2]),
                _number(cells[time_column], float, where),
            )
        )
    if (stated := about.get("NUMBER OF LINKS", len(links))) != len(links):
        raise WaygymError(f"{net} has {len(links)} links, not the {stated:.0f} that it states; copy it again")
    ids = sorted({node for link in links for node in link[1:3] if node >= about.get("FIRST THRU NODE", 0)})
    check_size(len(ids), net)
    places, minutes = {node: place for place, node in enumerate(ids)}, np.full((len(ids), len(ids)), np.inf)
    zones = {}
    for where, a, b, time in sorted(links, key=lambda link: -link[3]):
        if a in places and b in places:
            if not time:
                raise WaygymError(
                    f"{where}: the free-flow time must be above 0; merge the two nodes, or give it one"
                )
            minutes[places[a], places[b]] = time
        elif a in places or b in places:
            zones[min(a, b)] = places[max(a, b)]
    if zones:
        warnings.warn(
            f"{net}: the trips of {len(zones)} zone(s) begin and end at their nearest stops", stacklevel=2
        )
    demand = _demand(find_table(folder, "*trips.tntp"), places | zones, len(ids))
    xy = _places(find_table(folder, "*node*.tntp"), ids) if files_like(folder, "*node*.tntp") else None
    return {"minutes": minutes, "demand": demand, "xy": xy, "ids": ids}


def _demand(path: Path, places: dict[int, int], stops: int) -> np.ndarray:
    def place(cell: str, where: str) -> int:
        if (node := _number(cell, int, where)) not in places:
            raise WaygymError(
                f"{where}: node {node} is on no link; add it to the network, or correct it here"
            )
        return places[node]

    demand, origin = np.zeros((stops, stops)), None
    for where, line in _records(path):
        if line.lower().startswith("origin"):
            origin = place(line[len("origin") :], where)
        elif origin is None:
            raise WaygymError(f"{where}: trips must follow a line such as 'Origin 1'")
        else:
            for destination, _, trips in (entry.partition(":") for entry in line.split(";") if entry.strip()):
                demand[origin, place(destination, where)] += _number(trips, float, where)
    stated = _metadata(path).get("TOTAL OD FLOW", float(demand.sum()))
    if not np.isclose(demand.sum(), stated, rtol=1e-3):
        warnings.warn(
            f"{path} holds {demand.sum():g} trips, but states {stated:g}; is it cut short?", stacklevel=2
        )
    return demand


def _places(path: Path, ids: list[int]) -> np.ndarray:
    places = {}
    for where, line in _records(path):
        node, *xy = line.replace(";", " ").split() or [""]
        if node.isdecimal() and len(xy) >= 2:
            places[int(node)] = [_number(cell, float, where, signed=True) for cell in xy[:2]]
    for node in (node for node in ids if node not in places):
        raise WaygymError(f"{path} has no position for node {node}; add it, or leave the file out")
    return np.array([places[node] for node in ids])[:, :: -1 if _column(path, "x", 1) == 2 else 1]


def _column(path: Path, name: str, usual: int) -> int:
    """Where a header puts it. The collection's headers vary, but its order of columns does not."""
    for _, line in numbered_lines(path):
        text = line.lstrip("~ \t")
        names = [heading(cell) for cell in text.split("\t" if "\t" in text else None)]
        if line[0] != "<" and name in names:
            return names.index(name)
    return usual


def _metadata(path: Path) -> dict[str, float]:
    stated = (re.match(r"<(.*?)>\s*(\d+\.?\d*(?:[eE]\+?\d+)?)", line) for _, line in numbered_lines(path))
    return {match[1].upper(): float(match[2]) for match in stated if match}


def _records(path: Path) -> Iterator[tuple[str, str]]:
    return ((f"{path}, line {number}", line) for number, line in numbered_lines(path) if line[0] not in "<~")


def _number(cell: str, kind: type, where: str, signed: bool = False) -> Any:
    try:
        value = kind(cell)
    except ValueError:
        value = np.nan
    if not (abs(value) < np.inf and (signed or value >= 0)):
        raise WaygymError(
            f"{where}: {cell.strip()!r} must be a number{'' if signed else ' of 0 or more'}, such as 12"
        )
    return value
