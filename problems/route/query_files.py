"""Read queries from a table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import WaygymError
from ..spellings import ZONE
from ..table_files import read_table
from .queries import CLASSES, Pairs, Queries, departure_seconds
from .traffic import Traffic


def read_queries(
    path: str | os.PathLike[str], traffic: Traffic, class_km: Sequence[float] | None = None
) -> Queries:
    """The columns are source, target, departure and, optionally, length_class."""
    table = read_table(Path(path), ["source", "target", "departure"])
    if not len(table):
        raise WaygymError(f"{path} holds no queries")
    sources, targets = (
        table.positions(column, traffic.roads.ids, traffic.name) for column in ("source", "target")
    )
    zoned = np.array([bool(re.search(ZONE, cell)) for cell in table.text("departure")])
    table.require(~zoned, "departure", "has a time zone; give the local time of the speeds")
    span = np.array([traffic.midnight, traffic.time(len(traffic) * traffic.slot_seconds)], "datetime64[s]")
    times = table.times("departure", lambda times: ((times >= span[0]) & (times < span[1])).all())
    departures = (times - span[0]).astype(float)
    for row in (departures.argmin(), departures.argmax()):
        try:
            departure_seconds(traffic, times[row].item())
        except WaygymError as error:
            raise WaygymError(f"{table.place(int(row))}: {error}") from None
    if "length_class" not in table:
        classes = Pairs(traffic.roads, class_km).classify(sources, targets)
        return Queries(sources, targets, departures, classes)
    names = np.char.lower(table.text("length_class").astype(str))
    table.require(np.isin(names, CLASSES), "length_class", f"is not one of {', '.join(CLASSES)}")
    return Queries(sources, targets, departures, np.array([*map(CLASSES.index, names)]))
