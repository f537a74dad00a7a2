"""Read speeds from CSV or Parquet: a timestamp column, and a column of km/h for each link."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import WaygymError
from ..table_files import files_like, read_wide_table
from ..tables import Table, heading, look_up
from .roads import Roads
from .traffic import KMH_RANGE, MOST_READINGS, SHORTEST_SLOT, Traffic

LEAST_COVER = 0.1
LONGEST_PAUSE = np.timedelta64(20, "D")
"""Read with day and month swapped, dates leap by a month from each day to the next."""


class Readings(NamedTuple):
    table: Table
    times: np.ndarray  # datetime64, in seconds
    kmh: np.ndarray  # (times, links)


def find_speeds(folder: Path, stem: str = "speeds") -> Path | None:
    found = files_like(folder, f"{stem}.parquet", f"{stem}.csv")
    if len(found) > 1:
        raise WaygymError(f"{folder} has both {stem}.parquet and {stem}.csv; keep one")
    return found[0] if found else None


def read_traffic(path: Path, roads: Roads, split_days: Sequence[int] | None) -> Traffic:
    readings = _read(path, roads)
    times = np.unique(readings.times)
    if len(times) < 2:
        raise WaygymError(f"{path}: all its rows have one time; give each its date and its time of day")
    steps, counts = np.unique(np.diff(times), return_counts=True)
    start, slot = times[0], steps[counts.argmax()]
    slots, seconds = int((times[-1] - start) // slot) + 1, slot.item().seconds
    if not np.timedelta64(SHORTEST_SLOT, "s") <= slot <= np.timedelta64(1, "h"):
        raise WaygymError(
            f"{path} has a row every {slot.item()}; it needs one every {SHORTEST_SLOT} s to every hour"
        )
    if slots > len(times) / LEAST_COVER:  # A slip in one year would otherwise leave the training days empty.
        gap = np.diff(times).argmax()
        stray, days = times[gap + (gap >= len(times) // 2)], (times[gap + 1] - times[gap]).item().days
        complaint = f"lies {days} days from the next; correct it, or keep one stretch of days"
        readings.table.require(readings.times != stray, "timestamp", complaint)
    if slots * roads.links > MOST_READINGS:
        raise WaygymError(
            f"{path} spans {start} to {times[-1]}, more than {MOST_READINGS:,} readings; use fewer days"
        )

    def on_grid(readings: Readings) -> np.ndarray:
        late = (readings.times - readings.times.astype("datetime64[D]")) % slot > np.timedelta64(0, "s")
        readings.table.require(~late, "timestamp", f"does not begin a slot of {seconds} s; round it to one")
        rows = (readings.times - start) // slot
        if np.array_equal(rows, np.arange(slots)):
            return readings.kmh
        grid, inside = np.full((slots, roads.links), np.nan, np.float32), (rows >= 0) & (rows < slots)
        if not inside.any():
            raise WaygymError(
                f"{readings.table.path} has no row within the days of {path.name}; give it those days"
            )
        rows, kmh = rows[inside], readings.kmh[inside]
        if repeats := len(rows) - len(np.unique(rows)):
            warnings.warn(
                f"{readings.table.path}: {repeats} row(s) repeat a time; their mean is taken", stacklevel=2
            )
            means: Any = pd.DataFrame(kmh).groupby(rows).mean()
            rows, kmh = means.index, means.to_numpy()
        grid[rows] = kmh
        return grid

    expected = find_speeds(path.parent, "expected_speeds")
    return Traffic(
        roads,
        on_grid(readings),
        start.item(),
        seconds,
        split_days=split_days,
        expected=None if expected is None else on_grid(_read(expected, roads)),
    )


def _read(path: Path, roads: Roads) -> Readings:
    table, names = read_wide_table(path, "timestamp")
    if not names:
        raise WaygymError(f"{path} names no link; put each edge_id on the same line as timestamp")
    if len(table) * roads.links > MOST_READINGS:
        raise WaygymError(
            f"{path}: its rows and links make more than {MOST_READINGS:,} readings; use fewer days"
        )
    if len(table) < 2:
        raise WaygymError(f"{path} needs at least two rows of speeds")
    times = table.times("timestamp", lambda times: (np.diff(np.unique(times)) < LONGEST_PAUSE).all())
    kmh = np.full((len(table), roads.links), np.nan, np.float32, order="F")
    links = _links(names, roads, path)
    if unknown := [name for name, link in zip(names, links, strict=True) if link < 0]:
        # A misspelt link leaves another without a column. Notes and the like do not.
        numeric = [
            name for name in unknown if np.isfinite(table.any_numbers(str(names.index(name)), True)).any()
        ]
        if len(unknown) == len(names) or (numeric and len(names) - len(unknown) < roads.links):
            name = (numeric or unknown)[0]
            raise WaygymError(
                f"{path}: the column {name!r} is not an edge_id in edges.csv; add it there, or remove it"
            )
        warnings.warn(
            f"{path}: left out {len(unknown)} column(s) that name no link, such as {unknown[0]!r}",
            stacklevel=2,
        )
    for place, (name, link) in enumerate(zip(names, links, strict=True)):
        if link < 0:
            continue
        cells, values = table.cells[str(place)], table.any_numbers(str(place), small=True)
        wrong = ~((values >= KMH_RANGE[0]) & (values <= KMH_RANGE[1])) & cells.notna().to_numpy()
        for row in np.flatnonzero(wrong)[:1]:
            raise WaygymError(
                f"{table.place(row)}: link {name} has the speed {str(cells.iloc[row])!r}; "
                "write km/h above 0, such as 42.5, or leave a gap empty"
            )
        kmh[:, link] = values
    return Readings(table, times, kmh)


def _links(names: list[str], roads: Roads, path: Path) -> list[int]:
    """Each column's, or -1. Its name may be spelt as a heading may, unless that could mean several links."""
    exact = {str(link): index for index, link in enumerate(roads.link_ids)}
    counts = Counter(map(heading, exact))
    loose = {heading(link): index for link, index in exact.items() if counts[heading(link)] == 1}
    found = zip(look_up(names, exact), names, strict=True)
    links = [link if link >= 0 else loose.get(heading(name), -1) for link, name in found]
    if len({*links} - {-1}) < len(links) - links.count(-1):
        raise WaygymError(f"{path}: two columns name one link; keep one")
    return links
