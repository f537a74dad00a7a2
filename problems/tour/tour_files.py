"""Read a city from a folder in Chen's format, with a row per visit, or in Lim's, with a row per photo."""

import os
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from ..datasets import locate, shared
from ..errors import WaygymError
from ..files import composed
from ..spellings import SERIAL_DAYS, offset_seconds
from ..table_files import find_table, read_table
from ..tables import Table
from .sights import MOST_POIS, Sights
from .trajectories import Trajectories, Visits

MOST_PHOTOS = 1e9
LATEST_SECOND = 1e11  # The year 5138. A later time is in some other unit.


def read_city(data: str | os.PathLike[str]) -> Trajectories:
    folder, dataset = locate(data, "tour")
    name = dataset.name if dataset else str(data)
    return shared(folder, lambda: _read_folder(folder, name), "tour", name)


def _read_folder(folder: Path, name: str) -> Trajectories:
    """A POI that a trajectory revisits keeps its first place, and its photos and its stays add up."""
    path = find_table(folder, "traj*.csv", "uservisits*.csv")
    by_photo = path.name.lower().startswith("uservisits")
    sights = _read_sights(find_table(folder, "poi*.csv"), by_photo, name)
    key, begins, ends = (
        ("seqid", "datetaken", "datetaken") if by_photo else ("trajid", "starttime", "endtime")
    )
    table = read_table(path, ["userid", key, "poiid", *dict.fromkeys([begins, ends])])
    if not len(table):
        raise WaygymError(f"{path} holds no visits")
    poi = table.positions("poiid", sights.ids, "the table of POIs")
    seconds = {column: _seconds(table, column) for column in dict.fromkeys([begins, ends])}
    table.require(seconds[ends] >= seconds[begins], ends, f"lies before {begins}; swap or correct them")
    (trajectory, ids), (user, user_ids) = (_coded(table, column) for column in (key, "userid"))
    owner = np.empty(len(ids), np.int64)
    owner[trajectory[::-1]] = user[::-1]
    table.require(
        owner[trajectory] == user,
        key,
        "belongs to another user on an earlier line; give each trajectory its own id",
    )

    times = {"begins": seconds[begins], "ends": seconds[ends]}
    photos = table.numbers("#photo") if "#photo" in table else np.ones(len(table))
    table.require((photos >= 0) & (photos < MOST_PHOTOS), "#photo", "must be a count of photos")
    rows = pd.DataFrame({"trajectory": trajectory, "poi": poi, "photos": photos, **times})
    visits = (
        rows.assign(stay=times["ends"] - times["begins"])
        .groupby(["trajectory", "poi"], as_index=False)
        .agg({"begins": "min", "ends": "max", "photos": "sum", "stay": "sum"})
    )
    visits = pd.DataFrame(visits).sort_values(["trajectory", "begins", "poi"])
    stays = visits["ends"] - visits["begins"] if by_photo else visits["stay"]
    first = np.searchsorted(visits["trajectory"], np.arange(len(ids) + 1))
    columns = (np.array(column, np.int64) for column in (visits["poi"], stays, visits["photos"]))
    return Trajectories(sights, Visits(first, owner, *columns), np.array(ids, object), user_ids)


def _read_sights(path: Path, lims: bool, name: str) -> Sights:
    lat, lon, category = ("lat", "long", "theme") if lims else ("poilat", "poilon", "poicat")
    table = read_table(path, ["poiid", lat, lon, category])
    if len(table) > MOST_POIS:
        raise WaygymError(
            f"{path}: {len(table):,} POIs are past the limit of {MOST_POIS:,}; keep the most visited"
        )
    table.unique("poiid")
    lats, lons = table.degrees(lat, lon)
    codes, ids = _coded(table, "poiid")
    order = np.argsort(codes)
    names = table.text("poiname")[order] if "poiname" in table else ()
    places = (lats[order], lons[order], [*map(composed, table.text(category)[order])])
    return Sights(
        *places, ids=ids, labels=[composed(unquote(text)).replace("_", " ") for text in names], name=name
    )


def _seconds(table: Table, column: str) -> np.ndarray:
    """From Unix seconds, or from dates and times."""
    text, values = table.cells[column], table.any_numbers(column)
    if not np.isfinite(values).any() or ((values > SERIAL_DAYS[0]) & (values < SERIAL_DAYS[1])).all():
        seconds = table.times(column).astype(float) - offset_seconds(text)
        coarse = not (seconds % 86_400).any()
    else:
        seconds = table.numbers(column)
        table.require(
            np.abs(seconds) < LATEST_SECOND, column, "is not in Unix seconds; convert it, or write a date"
        )
        coarse = text.str.contains("[Ee]").all() and not (seconds % 1000).any()
    table.require(
        np.array([not coarse]), column, "is too coarse to put visits in order; save the times in full"
    )
    return seconds


def _coded(table: Table, column: str) -> tuple[np.ndarray, list[int | str]]:
    """Each row's position among the column's sorted ids, and those."""
    codes, distinct = table.ids(column)
    ids = np.array(distinct, object)
    order = np.argsort(ids)
    return np.argsort(order)[codes], ids[order].tolist()
