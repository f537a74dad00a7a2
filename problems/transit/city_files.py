"""Read a city from a folder of nodes, links and demand tables."""

import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from ..datasets import locate
from ..errors import WaygymError, require_choice
from ..table_files import Table, find_table, plain_ids, read_table
from .city import City, Limits, check_size

MINUTES_PER_UNIT = {"seconds": 1 / 60, "minutes": 1.0, "hours": 60.0}


def read_city(data: str | os.PathLike[str], time_unit: str = "minutes") -> City:
    require_choice("time unit", time_unit, MINUTES_PER_UNIT)
    folder, dataset = locate(data, "transit")
    if dataset and time_unit != "minutes":
        raise WaygymError(f"the times of {dataset.name} are in minutes, not {time_unit}")
    nodes = read_table(_find_table(folder, "nodes"), ["id", "lat", "lon"])
    if len(nodes) < 2:
        raise WaygymError(f"{nodes.path} must list at least two stops")
    check_size(len(nodes))
    ids = nodes.unique("id")

    links = read_table(_find_table(folder, "links"), ["from", "to", "travel_time"])
    links.require(links.numbers("travel_time") > 0, "travel_time", "must be above 0")
    trips = read_table(_find_table(folder, "demand"), ["from", "to", "demand"])
    trips.require(trips.numbers("demand") >= 0, "demand", "must not be negative")
    return City(
        _two_way(_matrix(links, "travel_time", ids, np.inf), links.path) * MINUTES_PER_UNIT[time_unit],
        _matrix(trips, "demand", ids, 0.0),
        np.column_stack([nodes.numbers("lon"), nodes.numbers("lat")]),
        terminal=_terminals(nodes),
        ids=plain_ids(ids.tolist()),
        name=dataset.name if dataset else str(data),
        limits=Limits(**dataset.settings) if dataset else None,
    )


def _find_table(folder: Path, kind: str) -> Path:
    return find_table(folder, f"*{kind}.txt", f"*{kind}.csv")


def _matrix(table: Table, column: str, ids: pd.Index, missing: float) -> np.ndarray:
    origins, destinations = (ids.get_indexer(pd.Index(table.text(side))) for side in ("from", "to"))
    table.require(origins >= 0, "from", "is not an id in the nodes table")
    table.require(destinations >= 0, "to", "is not an id in the nodes table")
    table.refuse(
        pd.Index(origins * len(ids) + destinations).duplicated(),
        lambda row: f"the pair from {ids[origins[row]]} to {ids[destinations[row]]} is listed twice",
    )
    matrix = np.full((len(ids), len(ids)), missing)
    matrix[origins, destinations] = table.numbers(column)
    return matrix


def _two_way(minutes: np.ndarray, path: Path) -> np.ndarray:
    np.fill_diagonal(minutes, np.inf)
    listed = minutes < np.inf
    if not (listed & listed.T).any():  # The table lists each street once.
        return np.minimum(minutes, minutes.T)
    one_way = listed & ~listed.T
    if one_way.any():
        warnings.warn(f"{path}: left out {one_way.sum()} one-way link(s); routes run both ways", stacklevel=2)
    return np.where(one_way, np.inf, minutes)


def _terminals(nodes: Table) -> np.ndarray | None:
    if "terminal" not in nodes:
        return None
    flags = nodes.numbers("terminal")
    nodes.require(np.isin(flags, (0, 1)), "terminal", "must be 0 or 1")
    return flags == 1
