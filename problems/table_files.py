"""The one reader of tables. Its errors name the file and the line."""

import csv
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .errors import WaygymError
from .files import text_file


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame
    """Text, indexed by line number, under lower-case headings."""

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def text(self, column: str) -> np.ndarray:
        return self.cells[column].to_numpy(object)

    def numbers(self, column: str, blanks: bool = False) -> np.ndarray:
        """With `blanks`, an empty cell is NaN."""
        values = np.asarray(pd.to_numeric(self.text(column), errors="coerce"), float)
        sound = np.isfinite(values) | (blanks & (self.text(column) == ""))
        self.require(sound, column, "is not a plain finite number, such as 1234.5")
        return values

    def degrees(self, lat: str, lon: str) -> tuple[np.ndarray, np.ndarray]:
        places = self.numbers(lat), self.numbers(lon)
        for column, values, most in zip((lat, lon), places, (90, 180), strict=True):
            self.require(np.abs(values) <= most, column, "is not in degrees")
        return places

    def unique(self, column: str) -> pd.Index:
        ids = pd.Index(self.text(column))
        self.require(self.text(column) != "", column, "is empty")
        self.require(~ids.duplicated(), column, "stands on an earlier line too")
        return ids

    def require(self, holds: np.ndarray, column: str, complaint: str) -> None:
        self.refuse(~holds, lambda row: f"{column} {self.text(column)[row]!r} {complaint}")

    def refuse(self, wrong: np.ndarray, describe: Callable[[int], str]) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise WaygymError(f"{self.path}, line {self.cells.index[row]}: {describe(row)}")


def find_table(folder: Path, *patterns: str) -> Path:
    """The one file whose name fits one of the patterns, in any letter case."""
    files = sorted(folder.glob("[!.]*"))
    found = [path for path in files if any(fnmatchcase(path.name.lower(), each) for each in patterns)]
    if len(found) != 1:
        names = ", ".join(path.name for path in found) or "none"
        raise WaygymError(f"{folder} needs one file named {' or '.join(patterns)}; it has {names}")
    return found[0]


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """Read a table whose header has these columns, in any order and letter case, and perhaps others."""
    header_line, separator, headings = _find_header(path, columns)
    options = {"dtype": str, "na_filter": False, "skip_blank_lines": False}
    cells = _parse(path, header_line, separator, **options).set_axis(headings, axis="columns")
    cells = cells.apply(lambda column: column.str.strip())
    cells.index += header_line
    cells = cells.iloc[1:]
    return Table(path, cells.loc[(cells != "").any(axis="columns")])


def read_wide_table(path: Path, key: str) -> pd.DataFrame:
    """A large table of numbers beside a `key` column, from CSV or Parquet. Empty rows are left out."""
    if path.suffix != ".parquet":
        header_line, separator, headings = _find_header(path, [key])
        frame = _parse(path, header_line + 1, separator, names=range(len(headings)), low_memory=False)
        if not isinstance(frame.index, pd.RangeIndex):
            raise WaygymError(f"{path}, line {header_line + 1}: there are more cells than headings")
        named = [place for place, name in enumerate(headings) if name]
        return frame.set_axis(headings, axis="columns").iloc[:, named].dropna(how="all")
    try:
        frame = pd.read_parquet(path).rename(columns=lambda name: heading(str(name)))
    except ValueError as error:
        raise WaygymError(f"{path} is not a sound Parquet file: {error}") from None
    if key in frame:
        return frame
    if heading(str(frame.index.name)) != key and not isinstance(frame.index, pd.DatetimeIndex):
        raise WaygymError(f"{path} needs a column called {key}")
    return frame.reset_index(names=key)


def plain_ids(ids: list[str]) -> list[int | str]:
    """Numbers if every id is one and would be written back the same way, else the text."""
    numeric = all(text.isdecimal() and str(int(text)) == text for text in ids)
    return [int(text) if numeric else text for text in ids]


def heading(cell: str) -> str:
    return cell.strip(' \t\n"').lower().replace(" ", "_")


def _parse(path: Path, first_line: int, separator: str, **options: Any) -> pd.DataFrame:
    with text_file(path) as file:
        try:
            return pd.read_csv(
                file, sep=separator, header=None, skiprows=first_line - 1, skipinitialspace=True, **options
            )
        except pd.errors.ParserError as error:
            raise WaygymError(f"{path}: {str(error).rpartition('error: ')[2].strip()}") from None


def _find_header(path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """The number of the line that names the columns, the separator between them, and their names."""
    with text_file(path) as file:
        for number, line in enumerate(file, start=1):
            for separator in ",;\t|":
                if set(map(heading, line.split(separator))).issuperset(columns):
                    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                    headings = [*map(heading, cells)]
                    for name, count in Counter(filter(None, headings)).items():
                        if count > 1:
                            raise WaygymError(f"{path}, line {number}: two columns are called {name!r}")
                    return number, separator, headings
    raise WaygymError(f"{path} needs a header with the columns {', '.join(columns)}")
