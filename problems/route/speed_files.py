"""Read speeds from CSV or Parquet: a timestamp column, and a column of km/h for each link."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import WaygymError
from ..table_files import heading, read_wide_table
from .roads import Roads
from .simulator import MOST_READINGS
from .traffic import Traffic


class Readings(NamedTuple):
    path: Path
    times: np.ndarray  # datetime64, in seconds
    kmh: np.ndarray  # (times, links)


def find_speeds(folder: Path, stem: str = "speeds") -> Path | None:
    found = [path for ending in ("parquet", "csv") if (path := folder / f"{stem}.{ending}").is_file()]
    if len(found) > 1:
        raise WaygymError(f"{folder} has both {stem}.parquet and {stem}.csv; keep one")
    return found[0] if found else None


def read_traffic(path: Path, roads: Roads, split_days: Sequence[int] | None) -> Traffic:
    readings = _read(path, roads)
    times = np.sort(readings.times)
    if len(times) < 2:
        raise WaygymError(f"{path} needs at least two rows of speeds")
    steps, counts = np.unique(np.diff(times), return_counts=True)
    start, slot = times[0], steps[counts.argmax()]
    slots, seconds = int((times[-1] - start) // slot) + 1, slot.item().seconds
    if slot > np.timedelta64(1, "h"):
        raise WaygymError(f"{path} has a row every {slot.item()}; it needs one at least every hour")
    if slots * roads.links > MOST_READINGS:
        raise WaygymError(f"{path} spans {start} to {times[-1]}, more than {MOST_READINGS:,} readings")

    def on_grid(readings: Readings) -> np.ndarray:
        late = (readings.times - readings.times.astype("datetime64[D]")) % slot > np.timedelta64(0, "s")
        if late.any():
            raise WaygymError(
                f"{readings.path}: {readings.times[late][0]} does not begin a slot of {seconds} s"
            )
        rows = (readings.times - start) // slot
        if np.array_equal(rows, np.arange(slots)):
            return readings.kmh
        grid, inside = np.full((slots, roads.links), np.nan, np.float32), (rows >= 0) & (rows < slots)
        grid[rows[inside]] = readings.kmh[inside]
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
    frame = read_wide_table(path, "timestamp")
    links = {heading(str(link)): index for index, link in enumerate(roads.link_ids)}
    if len(links) < roads.links:
        raise WaygymError(f"{path} cannot tell apart edge ids that differ only in letter case or spaces")
    times = _times(path, frame.pop("timestamp"))
    kmh = np.full((len(frame), roads.links), np.nan, np.float32, order="F")
    for name, column in frame.items():
        if name not in links:
            raise WaygymError(f"{path}: the column {name!r} is not an edge_id in edges.csv")
        values = np.asarray(pd.to_numeric(column, errors="coerce"), np.float32)
        wrong = ~((values > 0) & (values < np.inf)) & column.notna().to_numpy()
        if wrong.any():
            row = wrong.argmax()
            raise WaygymError(
                f"{path}: link {name} has the speed {str(column.iloc[row])!r} at {times[row]}. "
                "Write a number above 0, such as 42.5, or leave a gap empty"
            )
        kmh[:, links[str(name)]] = values
    return Readings(path, times, kmh)


def _times(path: Path, column: pd.Series) -> np.ndarray:
    """Local times: a zone or an offset is dropped."""
    text = (
        column.astype(str).str.strip().str.replace(r"(:\d\d(?:\.\d+)?) ?(?:Z|[+-][\d:]+)$", r"\1", regex=True)
    )
    text = text.mask(text.str.contains(r"\d[T ]\d.*[Zz+-]"))  # A zone in any other form.
    times = np.asarray(pd.to_datetime(text, format="ISO8601", errors="coerce"), "datetime64[s]")
    if np.isnat(times).any():
        cell = column.iloc[np.isnat(times).argmax()]
        raise WaygymError(f"{path}: the timestamp {str(cell)!r} is not a time such as 2014-09-22T08:00")
    if (twice := times[pd.Index(times).duplicated()]).size:
        raise WaygymError(f"{path}: two rows have the local time {twice[0]}; keep one")
    return times
