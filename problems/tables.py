"""A table that was read from a file. Its errors name the file and the line."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import spellings
from .errors import WaygymError
from .files import composed

ROUNDED = r"\d[.,]\d{1,5}E\+[1-9]\d"
FLOAT = r"\d+\.0|\d(\.\d+)?[Ee]\+\d+"
"""How a column of whole numbers is saved once it has become one of floats."""


def heading(cell: str) -> str:
    """`Travel time`, `travelTime` and `travel_time` are one heading."""
    return re.sub(r"[\s_]", "", cell).casefold()


@dataclass(frozen=True)
class Table:
    path: Path
    cells: Any
    """A data frame, indexed by line number, under headings that `heading` has folded."""
    separator: str = ","
    needed: Sequence[str] = ()
    """Only these columns and the positions may tell how the table spells its numbers."""
    repeated: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return heading(column) in self.cells

    def text(self, column: str) -> np.ndarray:
        return self._column(column).to_numpy(object, na_value="")

    def numbers(self, column: str, blanks: bool = False, small: bool = False) -> np.ndarray:
        """With `blanks`, an empty cell is NaN. In `small` numbers, a mark can only be decimal."""
        values = self.any_numbers(column, small)
        empty = (self._column(column) == "").to_numpy()
        self.require(
            np.isfinite(values) | (blanks & empty), column, "is not a finite number; write it as 1234.5"
        )
        return values

    def any_numbers(self, column: str, small: bool = False) -> np.ndarray:
        """NaN for a cell that holds none."""
        by_point, by_comma = self._readings(self._column(column))
        lead = np.isfinite(by_point).sum() - np.isfinite(by_comma).sum()
        differ = np.isfinite(by_point) & np.isfinite(by_comma) & (by_point != by_comma)
        if lead or not differ.any():
            return by_comma if lead < 0 else by_point
        if small:
            return np.where(np.abs(by_comma) < np.abs(by_point), by_comma, by_point)
        if self._decimal:
            return by_comma if self._decimal == "," else by_point
        # Other separators are the custom in lands where a point may group the thousands.
        plain = self.separator == "," and (np.abs(by_point) < np.abs(by_comma))[differ].all()
        complaint = "may have its mark before decimals or between thousands; "
        complaint += "save it as 1234.5, with commas between the cells"
        self.require(~differ | plain, column, complaint)
        return by_point

    def degrees(self, lat: str, lon: str) -> tuple[np.ndarray, np.ndarray]:
        places = self.numbers(lat, small=True), self.numbers(lon, small=True)
        for column, values, most in zip((lat, lon), places, (90, 180), strict=True):
            self.require(np.abs(values) <= most, column, "is not in degrees; give WGS 84 positions")
        return places

    def times(self, column: str, fits: Callable[[np.ndarray], Any] = lambda times: True) -> np.ndarray:
        """Local times, in seconds. `fits` may rule out one way of reading dates such as 03/04/2024."""
        cells = self._column(column)
        codes, distinct = pd.factorize(cells.astype(str).fillna("").str.strip())
        readings = [reading[codes] for reading in spellings.times(pd.Series(distinct))]
        self.require(~np.isnat(readings[0]), column, "is not a time; write it as 2014-09-22T08:00")
        readings = [*filter(fits, readings)] or readings
        complaint = "may have its day or its month first; write it as 2014-09-22T08:00"
        self.require(readings[0] == readings[-1], column, complaint)
        return readings[0]

    def ids(self, column: str) -> tuple[np.ndarray, list[int | str]]:
        """Each row's place among the distinct ids, and those in the order in which they come."""
        self.require(self.text(column) != "", column, "is empty; give each row an id")
        codes, texts = pd.factorize(self.text(column))
        whole_digits = np.array([not re.fullmatch(ROUNDED, text) for text in texts], bool)
        self.require(whole_digits[codes], column, "was rounded by a spreadsheet; save the column as text")
        if all(re.fullmatch(FLOAT, text) for text in texts) and all(whole := _whole_numbers([*texts], ".")):
            texts = whole
        merged, texts = pd.factorize(np.array([*map(composed, texts)], object))
        return merged[codes], plain_ids(texts.tolist())

    def unique(self, column: str) -> list[int | str]:
        codes, ids = self.ids(column)
        self.require(~pd.Index(codes).duplicated(), column, "stands on an earlier line too; keep one")
        return ids

    def positions(self, column: str, ids: Iterable[Any], table: str) -> np.ndarray:
        """Of each row's id among those of the other table."""
        codes, texts = pd.factorize(self.text(column))
        positions = np.array(
            look_up([*texts], {str(name): place for place, name in enumerate(ids)}), np.int64
        )[codes]
        self.require(positions >= 0, column, f"is not an id in {table}; add it there, or correct it here")
        return positions

    def require(self, holds: np.ndarray, column: str, complaint: str) -> None:
        self.refuse(~holds, lambda row: f"{column} {str(self.text(column)[row])!r} {complaint}")

    def refuse(self, wrong: np.ndarray, describe: Callable[[int], str]) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise WaygymError(f"{self.place(row)}: {describe(row)}")

    def place(self, row: int) -> str:
        unit = "row" if self.path.suffix.lower() == ".parquet" else "line"
        return f"{self.path}, {unit} {self.cells.index[row]}"

    def _column(self, column: str) -> Any:
        if heading(column) in self.repeated:
            raise WaygymError(f"{self.path}: two columns are called {column!r}; keep one")
        return self.cells[heading(column)]

    @cached_property
    def _decimal(self) -> str | None:
        """The mark that the table's columns of numbers leave no doubt about, if there is just one."""
        marks = set()
        for cells in map(self._column, filter(self.__contains__, (*self.needed, "lat", "lon", "x", "y"))):
            readable = [bool(np.isfinite(values).all()) for values in self._readings(cells[cells != ""])]
            marks |= {".,"[readable.index(True)]} if sum(readable) == 1 else set()
        return marks.pop() if len(marks) == 1 else None

    @staticmethod
    def _readings(cells: Any) -> tuple[np.ndarray, np.ndarray]:
        """With a decimal point, and with a decimal comma."""
        if pd.api.types.is_numeric_dtype(cells) or cells.astype(str).str.fullmatch(r"-?[0-9]*").all():
            return (values := spellings.plain_numbers(cells)), values
        cells = cells.astype(str).str.strip()
        return spellings.numbers(cells, "."), spellings.numbers(cells, ",")


def look_up(texts: Sequence[str], known: Mapping[str, int]) -> list[int]:
    """Or -1. A spreadsheet may spell the id 1000 as `1000.0`, `1E+03` or `1,000`."""
    found = [known.get(composed(text), -1) for text in texts]
    unknown = [index for index, place in enumerate(found) if place < 0]
    readings = (_whole_numbers([texts[index] for index in unknown], mark) for mark in ".,")
    for index, *spelt in zip(unknown, *readings, strict=True):
        places = {known[text] for text in spelt if text in known}
        found[index] = places.pop() if len(places) == 1 else -1
    return found


def _whole_numbers(texts: Sequence[str], decimal: str) -> list[str]:
    """Each as plain digits, or empty if it is no whole number that a float holds exactly."""
    values = spellings.numbers(pd.Series(texts, dtype=str), decimal).tolist()
    return [f"{value:.0f}" if value.is_integer() and abs(value) < 2**53 else "" for value in values]


def plain_ids(ids: list[str]) -> list[int | str]:
    """Numbers if every id is one and would be written back the same way, else the text."""
    numeric = all(text.isdecimal() and len(text) < 19 and str(int(text)) == text for text in ids)
    return [int(text) if numeric else text for text in ids]
