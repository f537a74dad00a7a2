"""Solutions as CSV and GeoJSON."""

import csv
import io
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .files import JSON_FORMAT, claim, finite, write_json, write_text

FILES = ("solution.json", "solution.csv", "solution.geojson", "map.png")
AXES = {True: ("lon", "lat"), False: ("x", "y")}
"""The columns of a position, by whether it is in degrees."""
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


class Line(NamedTuple):
    """A bus route, a drive or a tour."""

    name: dict[str, Any]
    """What tells it from the others."""
    stops: dict[str, Sequence[Any]]
    """Columns, with `id` among them, and a pair of `AXES` where the places are known."""
    totals: dict[str, Any]


def save_solution(folder: str | os.PathLike[str], result: dict[str, Any], lines: Sequence[Line]) -> Path:
    """Write all of `FILES` but the map, and return the path for that."""
    claim(Path(folder), *FILES)
    as_json, as_csv, as_geojson, picture = (Path(folder, file) for file in FILES)
    write_json(as_json, result)
    rows = [
        {**line.name, "position": position, **dict(zip(line.stops, cells, strict=True))}
        for line in lines
        for position, cells in enumerate(zip(*line.stops.values(), strict=True), start=1)
    ]
    write_csv(as_csv, rows)
    collection = {
        "type": "FeatureCollection",
        "waygym_format": JSON_FORMAT,
        "features": [*map(_feature, lines)],
    }
    write_text(as_geojson, json.dumps(finite(collection), ensure_ascii=False) + "\n")
    return picture


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text)
    for cells in (rows[0].keys() if rows else (), *(row.values() for row in rows)):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_SIGNS) else cell for cell in cells
        )
    write_text(path, text.getvalue())


def _feature(line: Line) -> dict[str, Any]:
    points = [*zip(*(line.stops.get(axis, ()) for axis in AXES["lon" in line.stops]), strict=True)]
    shape = {"type": "LineString", "coordinates": points} if len(points) > 1 else None
    if len(points) == 1:
        shape = {"type": "Point", "coordinates": points[0]}
    return {
        "type": "Feature",
        "geometry": shape,
        "properties": {**line.name, "ids": line.stops["id"], **line.totals},
    }
