"""Read queries from a table."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import WaygymError
from ..table_files import Table, read_table
from .queries import CLASSES, Pairs, Queries, departure_seconds
from .traffic import Traffic


def read_queries(
    path: str | os.PathLike[str], traffic: Traffic, class_km: Sequence[float] | None = None
) -> Queries:
    """The columns are source, target, departure and, optionally, length_class."""
    table = read_table(Path(path), ["source", "target", "departure"])
    if not len(table):
        raise WaygymError(f"{path} holds no queries")
    sources, targets = (_convert(table, column, traffic.roads.position) for column in ("source", "target"))
    departures = _convert(table, "departure", partial(departure_seconds, traffic))
    if "length_class" not in table:
        return Queries(
            sources, targets, departures, Pairs(traffic.roads, class_km).classify(sources, targets)
        )
    names = np.char.lower(table.text("length_class").astype(str))
    table.require(np.isin(names, CLASSES), "length_class", f"is not one of {', '.join(CLASSES)}")
    return Queries(sources, targets, departures, np.array([*map(CLASSES.index, names)]))


def _convert(table: Table, column: str, convert: Callable[[str], Any]) -> np.ndarray:
    values, convert = [], cache(convert)
    try:
        for cell in table.text(column):
            values.append(convert(cell))
    except WaygymError as error:
        raise WaygymError(f"{table.path}, line {table.cells.index[len(values)]}: {error}") from None
    return np.array(values)
