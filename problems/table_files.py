"""The one reader of tables."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .errors import WaygymError
from .files import composed, text_file
from .tables import Table, heading

MOST_TITLE_LINES = 100
SEPARATORS = ",;\t|"
TOTAL = r"(?i)(grand )?(totals?|sum):?"


class Header(NamedTuple):
    last_line: int
    separator: str
    names: list[str]


def files_like(folder: Path, *patterns: str) -> list[Path]:
    """In any letter case."""
    return [
        path
        for path in sorted(folder.glob("[!.~]*"))
        if any(fnmatchcase(path.name.lower(), p) for p in patterns)
    ]


def find_table(folder: Path, *patterns: str) -> Path:
    """The one file whose name fits one of the patterns."""
    found = files_like(folder, *patterns)
    if len(found) != 1:
        names = ", ".join(path.name for path in found) or "none"
        raise WaygymError(f"{folder} needs one file named {' or '.join(patterns)}; it has {names}")
    return found[0]


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """Read a table whose header has these columns, in any order and letter case, and perhaps others."""
    header = _find_header(path, columns)
    cells = _parse(path, header, dtype=str, na_filter=False)
    breaks = cells.apply(lambda column: column.str.count("\n")).sum(axis="columns").to_numpy(int)
    cells.index += breaks.cumsum() - breaks
    table = _headed(path, cells.apply(lambda column: column.str.strip()), [*map(heading, header.names)])
    swallowed = f"\n(?:[^\n]*?[{header.separator}]){{{max(len(header.names) - 1, 1)}}}"
    wrong = cells.apply(lambda column: column.str.contains(swallowed)).any(axis="columns").to_numpy(bool)
    table.refuse(wrong, lambda row: "a quote opens here and takes in the next rows; close it or remove it")
    return _data_rows(replace(table, separator=header.separator, needed=columns))


def read_wide_table(path: Path, key: str) -> tuple[Table, list[str]]:
    """A large table of numbers beside a `key` column, from CSV or Parquet.

    The other columns' names are returned as they stand, and those columns go by their places in that list.
    """
    if path.suffix.lower() == ".parquet":
        frame = _read_parquet(path, key)
        names = [*map(str, frame.columns)]
    else:
        names = (header := _find_header(path, [key], key)).names
        frame = _parse(path, header, dtype={[*map(heading, names)].index(key): str}, low_memory=False)
    table = _headed(path, frame, [key if heading(name) == key else composed(name.strip()) for name in names])
    for name in table.repeated:
        raise WaygymError(f"{path}: two columns are called {name!r}; keep one")
    others = [name for name in table.cells if name != key]
    cells = table.cells.rename(columns={name: str(place) for place, name in enumerate(others)})
    return _data_rows(Table(path, cells)), others


def _headed(path: Path, cells: Any, names: list[str]) -> Table:
    first = {name: place for place, name in reversed([*enumerate(names)]) if name}
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    return Table(
        path, cells.set_axis(names, axis="columns").iloc[:, sorted(first.values())], repeated=repeated
    )


def _data_rows(table: Table) -> Table:
    """Without empty rows, the end of a code fence, and a last row of totals."""
    if not len(table):
        return table
    numeric, text = table.cells.select_dtypes("number"), table.cells.select_dtypes(exclude="number")
    filled = text.apply(lambda cells: cells.notna() & ~cells.astype(str).str.strip().isin(["", "```"]))
    table = replace(
        table, cells=table.cells[filled.any(axis="columns") | numeric.notna().any(axis="columns")]
    )
    if len(table) > 1 and any(re.fullmatch(TOTAL, str(cell)) for cell in table.cells.iloc[-1]):
        columns = (table.any_numbers(column, small=True) for column in table.cells)
        if any(np.isclose(np.nansum(values[:-1]), values[-1], 1e-4, 0) and values[-1] for values in columns):
            return replace(table, cells=table.cells.iloc[:-1])
    return table


def _read_parquet(path: Path, key: str) -> Any:
    try:
        frame = pd.read_parquet(path)
    except (ValueError, OSError) as error:
        raise WaygymError(f"{path} is not a sound Parquet file; save it again ({error})") from None
    if isinstance(frame.columns, pd.MultiIndex):  # As `pivot` leaves them.
        frame.columns = pd.Index([next(filter(None, map(str, reversed(name))), "") for name in frame.columns])
    if key not in map(heading, map(str, frame.columns)):
        if heading(str(frame.index.name)) != key and not isinstance(frame.index, pd.DatetimeIndex):
            raise WaygymError(f"{path} needs a column called {key}")
        frame = frame.reset_index(names=key)
    return frame.set_axis(range(1, len(frame) + 1))


def _parse(path: Path, header: Header, **options: Any) -> Any:
    """The rows below the header, indexed by line number. Each may end with a separator."""
    spare = len(header.names)
    with text_file(path) as file:
        for _ in range(header.last_line):
            next(file)
        try:
            frame: Any = pd.read_csv(
                file,
                sep=header.separator,
                names=range(spare + 1),
                skipinitialspace=True,
                skip_blank_lines=False,
                **options,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                raise _too_long(path, header.last_line + int(found[1])) from None
            raise WaygymError(f"{path}: a quote is never closed; close it or remove it") from None
    if len(frame) and (not isinstance(frame.index, pd.RangeIndex) or frame.index.start):
        raise _too_long(path, header.last_line + 1)
    frame = frame.set_axis(np.arange(len(frame)) + header.last_line + 1)
    beyond = frame.pop(spare)
    for line in frame.index[beyond.notna() & (beyond != "")]:
        raise _too_long(path, line)
    return frame


def _too_long(path: Path, line: int) -> WaygymError:
    remedy = "name each column, and put quotes round a cell that holds the separator"
    return WaygymError(f"{path}, line {line}: there are more cells than headings; {remedy}")


def _find_header(path: Path, columns: Sequence[str], unnamed: str = "") -> Header:
    """If no line has the columns, `unnamed` names a first column with no heading, such as pandas' index."""
    with text_file(path) as file:
        lines, missing = [*islice(file, MOST_TITLE_LINES)], columns
    widest, cornered = dict.fromkeys(SEPARATORS, 0), None
    for first, separator in product(range(len(lines)), SEPARATORS):
        reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):  # Under the wrong separator, a wide line is one enormous cell.
            names, last_line = next(reader), first + reader.line_num
            found = set(map(heading, names))
            missing = min(missing, [column for column in columns if heading(column) not in found], key=len)
            if not missing:
                return Header(last_line, separator, names)
            # Only narrower lines can be titles, so a row of data never passes for the header.
            if (filled := sum(map(bool, names))) > widest[separator]:
                widest[separator] = filled
                if unnamed and not names[0]:
                    cornered = cornered or Header(last_line, separator, [unnamed, *names[1:]])
    if cornered:
        return cornered
    lacking = f", each in a cell of its own; it lacks {', '.join(missing)}"
    raise WaygymError(f"{path} needs a header with the columns {', '.join(columns)}{lacking}")
