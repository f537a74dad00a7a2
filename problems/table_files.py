"""The one reader of CSV tables. Its errors name the file and the line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from .errors import WaygymError
from .files import read_text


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

    def numbers(self, column: str) -> np.ndarray:
        values = np.asarray(pd.to_numeric(self.text(column), errors="coerce"), float)
        self.require(np.isfinite(values), column, "is not a plain finite number, such as 1234.5")
        return values

    def require(self, holds: np.ndarray, column: str, complaint: str) -> None:
        self.refuse(~holds, lambda row: f"{column} {self.text(column)[row]!r} {complaint}")

    def refuse(self, wrong: np.ndarray, describe: Callable[[int], str]) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise WaygymError(f"{self.path}, line {self.cells.index[row]}: {describe(row)}")


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """Read a table whose header has these columns, in any order and letter case, and perhaps others."""
    text = read_text(path)
    header_line, separator = _find_header(path, text, columns)
    try:
        cells = pd.read_csv(
            StringIO(text),
            sep=separator,
            header=None,
            skiprows=header_line - 1,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise WaygymError(f"{path}: {str(error).rpartition('error: ')[2].strip()}") from None
    cells = pd.DataFrame({column: cells[column].str.strip() for column in cells})
    cells.index += header_line
    headings = [_heading(cell) for cell in cells.iloc[0]]
    for heading in filter(None, headings):
        if headings.count(heading) > 1:
            raise WaygymError(f"{path}, line {header_line}: two columns are called {heading!r}")
    cells = cells.iloc[1:].set_axis(headings, axis="columns")
    return Table(path, cells.loc[(cells != "").any(axis="columns")])


def _find_header(path: Path, text: str, columns: Sequence[str]) -> tuple[int, str]:
    """The number of the line that names the columns, and the separator between them."""
    for number, line in enumerate(StringIO(text), start=1):
        for separator in ",;\t|":
            if set(map(_heading, line.split(separator))).issuperset(columns):
                return number, separator
    raise WaygymError(f"{path} needs a header with the columns {', '.join(columns)}")


def _heading(cell: str) -> str:
    return cell.strip(' \t\n"').lower().replace(" ", "_")
