"""Read a city from a folder, in whichever of the three formats it holds."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..datasets import locate
from ..errors import WaygymError
from ..table_files import files_like, find_table, read_table
from ..tables import Table
from .city import City, Limits, check_size
from .matrix_files import read_matrices
from .tntp_files import read_tntp


def read_city(data: str | os.PathLike[str], time_unit: str | None = None) -> City:
    folder, dataset = locate(data, "transit")
    if dataset and time_unit not in (None, "minutes"):
        raise WaygymError(f"the times of {dataset.name} are in minutes, not {time_unit}")
    formats = {"*links.[tc][xs][tv]": _read_tables, "*traveltimes.txt": read_matrices, "*net.tntp": read_tntp}
    readers = [read for pattern, read in formats.items() if files_like(folder, pattern)]
    if len(readers) != 1:
        kinds = "*links.csv (or .txt), *TravelTimes.txt or *net.tntp"
        raise WaygymError(f"{folder} needs one file named {kinds}, beside the others of its format")
    if readers == [read_tntp] and not (dataset or time_unit):
        raise WaygymError(
            f"{folder}: TNTP states no unit of time; give --time-unit seconds, minutes or hours"
        )
    return City(
        **readers[0](folder),
        name=dataset.name if dataset else str(data),
        limits=Limits(**dataset.settings) if dataset else None,
        time_unit=time_unit or "minutes",
    )


def _read_tables(folder: Path) -> dict[str, Any]:
    """The arguments of `City`."""
    links = read_table(_find_table(folder, "links"), ["from", "to", "travel_time"])
    nodes = read_table(_find_table(folder, "nodes"), ["id"])
    check_size(len(nodes), nodes.path)
    ids, trips = nodes.unique("id"), read_table(_find_table(folder, "demand"), ["from", "to", "demand"])
    times, demand = links.numbers("travel_time"), trips.numbers("demand")
    links.require(
        (times > 0) | (links.text("from") == links.text("to")),
        "travel_time",
        "must be above 0; leave out a link that cannot be driven",
    )
    trips.require(demand >= 0, "demand", "must not be negative; write 0 for no trips")
    minutes = _matrix(links, times, ids, nodes.path, np.inf)
    np.fill_diagonal(minutes, np.inf)
    listed_once = not (np.maximum(minutes, minutes.T) < np.inf).any()
    return {
        "minutes": np.minimum(minutes, minutes.T) if listed_once else minutes,
        "demand": _matrix(trips, demand, ids, nodes.path, 0.0),
        **_places(nodes),
        "terminal": _terminals(nodes),
        "ids": ids,
    }


def _find_table(folder: Path, kind: str) -> Path:
    return find_table(folder, f"*{kind}.csv", f"*{kind}.txt", f"*{kind}.tsv")


def _matrix(table: Table, values: np.ndarray, ids: list[Any], nodes: Path, missing: float) -> np.ndarray:
    origins, destinations = (table.positions(side, ids, nodes.name) for side in ("from", "to"))
    table.refuse(
        pd.Index(origins * len(ids) + destinations).duplicated(),
        lambda row: (
            f"the pair from {ids[origins[row]]} to {ids[destinations[row]]} is listed twice; keep one"
        ),
    )
    matrix = np.full((len(ids), len(ids)), missing)
    matrix[origins, destinations] = values
    return matrix


def _places(nodes: Table) -> dict[str, Any]:
    for columns in (("lon", "lat"), ("lng", "lat"), ("long", "lat"), ("longitude", "latitude"), ("x", "y")):
        if all(column in nodes and any(nodes.text(column)) for column in columns):
            degrees = "x" not in columns
            xy = np.column_stack([nodes.numbers(column, small=degrees) for column in columns])
            return {"xy": xy, "degrees": degrees}
    return {}


def _terminals(nodes: Table) -> np.ndarray | None:
    if "terminal" not in nodes:
        return None
    words = np.char.lower(nodes.text("terminal").astype(str))
    flags = np.select(
        [np.isin(words, ("true", "yes")), np.isin(words, ("false", "no"))],
        [1, 0],
        nodes.any_numbers("terminal"),
    )
    nodes.require(np.isin(flags, (0, 1)), "terminal", "must be 0 or 1")
    return flags == 1
