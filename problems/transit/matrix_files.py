"""Mumford's format: a matrix of times, a matrix of demand and, optionally, a list of positions."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import WaygymError
from ..files import numbered_lines, read_text
from ..table_files import files_like, find_table
from .city import check_size

GROUPED = r"(?<![\d.,])[1-9]\d{0,2}%s\d{3}(?!\d)"


def read_matrices(folder: Path) -> dict[str, Any]:
    """The arguments of `City`. The stops are numbered from 1."""
    times, xy = find_table(folder, "*traveltimes.txt"), None
    stops = len(next(_rows(times), (0, []))[1])
    check_size(stops, times)
    if files_like(folder, "*coords.txt"):
        path = find_table(folder, "*coords.txt")
        number, count = next(_rows(path), (1, []))
        if count != [str(stops)]:
            raise WaygymError(f"{path}, line {number}: it must begin with the count of stops, here {stops}")
        xy = _matrix(path, (stops, 2), np.isfinite, "a finite position", skip=1)
    itself, trips = np.eye(stops, dtype=bool), find_table(folder, "*demand.txt")
    return {
        "minutes": _matrix(
            times, (stops, stops), lambda m: (m > 0) | itself, "a time above 0, or Inf for no street"
        ),
        "demand": _matrix(trips, (stops, stops), lambda m: (m >= 0) & (m < np.inf), "0 or more trips"),
        "xy": xy,
        "ids": range(1, stops + 1),
    }


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Below any titles. With spaces or semicolons between the cells, a comma is a decimal one."""
    for number, line in dropwhile(
        lambda row: not re.match(r"(?i)[-+.\d]|inf\b|nan\b", row[1]), numbered_lines(path)
    ):
        line = re.sub(r",(\s|$)", " ", line).strip()
        spaced = re.search(r"\S[\s;]+\S", line)
        if cells := re.findall(r"[^\s;,]+", line.replace(",", ".") if spaced else line):
            yield number, cells


def _matrix(path: Path, shape: tuple[int, int], sound: Any, needed: str, skip: int = 0) -> np.ndarray:
    if not skip:  # Only a drawing would suffer from the scale of the positions.
        _refuse_thousands(path)
    rows, numbers = [], []
    for number, cells in islice(_rows(path), skip, None):
        if len(cells) != shape[1]:
            raise WaygymError(
                f"{path}, line {number}: it has {len(cells)} numbers; each line needs {shape[1]}"
            )
        try:
            rows.append(np.array(cells, float))
        except ValueError as error:
            raise WaygymError(f"{path}, line {number}: {error}; write {needed}") from None
        numbers.append(number)
    if len(rows) != shape[0]:
        raise WaygymError(
            f"{path} has {len(rows)} lines of numbers; it needs one for each of {shape[0]} stops"
        )
    matrix = np.array(rows)
    for row, column in np.argwhere(~sound(matrix))[:1]:
        fault = f"{matrix[row, column]:g} is wrong in column {column + 1}"
        raise WaygymError(f"{path}, line {numbers[row]}: {fault}; write {needed}")
    return matrix


def _refuse_thousands(path: Path) -> None:
    """If every comma, or between semicolons every point, has three digits after it."""
    text = read_text(path)
    for mark in [","] * bool(re.search(r"\d[ \t;]+\d", text)) + [r"\."] * (";" in text):
        found = re.search(GROUPED % mark, text)
        if found and not re.search(rf"\d{mark}\d", re.sub(GROUPED % mark, "", text)):
            line = text.count("\n", 0, found.start()) + 1
            fault = f"{found[0]!r} may have its mark before decimals or between thousands"
            raise WaygymError(f"{path}, line {line}: {fault}; write 1234.5, with spaces between the cells")
