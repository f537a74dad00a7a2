"""Read a city from a folder in Chen's format, with a row per visit, or in Lim's, with a row per photo."""

import os
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from ..datasets import locate
from ..errors import WaygymError
from ..table_files import Table, find_table, plain_ids, read_table
from .sights import Sights
from .trajectories import Trajectories, Visits

LATEST_SECOND = 1e11  # The year 5138. A later time is in some other unit.


def read_city(data: str | os.PathLike[str]) -> Trajectories:
    """A POI that a trajectory revisits keeps its first place, and its photos and its stays add up."""
    folder, dataset = locate(data, "tour")
    path = find_table(folder, "traj*.csv", "uservisits*.csv")
    by_photo = path.name.lower().startswith("uservisits")
    sights = _read_sights(find_table(folder, "poi*.csv"), by_photo, dataset.name if dataset else str(data))
    key, begins, ends = (
        ("seqid", "datetaken", "datetaken") if by_photo else ("trajid", "starttime", "endtime")
    )
    table = read_table(path, ["userid", key, "poiid", *dict.fromkeys([begins, ends])])
    if not len(table):
        raise WaygymError(f"{path} holds no visits")
    poi = pd.Index([*map(str, sights.ids)]).get_indexer(pd.Index(table.text("poiid")))
    table.require(poi >= 0, "poiid", "is not in the table of POIs")
    for column in (begins, ends):
        table.require(np.abs(table.numbers(column)) < LATEST_SECOND, column, "is not in Unix seconds")
    table.require(table.numbers(ends) >= table.numbers(begins), ends, f"lies before {begins}")
    (trajectory, ids), (user, user_ids) = (_coded(table, column) for column in (key, "userid"))
    owner = np.empty(len(ids), np.int64)
    owner[trajectory[::-1]] = user[::-1]
    table.require(owner[trajectory] == user, key, "belongs to another user on an earlier line")

    times = {"begins": table.numbers(begins), "ends": table.numbers(ends)}
    photos = table.numbers("#photo") if "#photo" in table else np.ones(len(table))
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
    table.unique("poiid")
    lats, lons = table.degrees(lat, lon)
    codes, ids = _coded(table, "poiid")
    order = np.argsort(codes)
    names = table.text("poiname")[order] if "poiname" in table else ()
    places = (lats[order], lons[order], table.text(category)[order])
    return Sights(*places, ids=ids, labels=[unquote(text).replace("_", " ") for text in names], name=name)


def _coded(table: Table, column: str) -> tuple[np.ndarray, list[int | str]]:
    """Each row's position among the column's sorted ids, and those."""
    table.require(table.text(column) != "", column, "is empty")
    codes, texts = pd.factorize(table.text(column))
    ids = np.array(plain_ids([*texts]), object)
    order = np.argsort(ids)
    return np.argsort(order)[codes], ids[order].tolist()
