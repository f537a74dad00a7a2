"""From a data set's name, a folder, a file or a graph to traffic."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import WaygymError
from .roads import Roads
from .simulator import simulate
from .town import generate_town
from .traffic import Traffic

TOWN, TOWN_DAYS = "town", 20


def load_traffic(
    data: Any = None, *, split_days: Sequence[int] | None = None, simulate_days: int | None = None
) -> Traffic:
    """`data` is a data set's name, a folder, a GraphML file, a networkx graph, `Roads` or `Traffic`.

    None or "town" is the generated town, and "town-N" one of about N junctions.
    With `simulate_days`, simulated speeds take the place of any that the data has.
    """
    if isinstance(data, Traffic):
        if split_days or simulate_days:
            raise WaygymError("a Traffic object already has its speeds and its split of the days")
        return data
    if data is None or (isinstance(data, str) and data.partition("-")[0] == TOWN):
        size = str(data or TOWN).removeprefix(TOWN)
        if not size or size[1:].isdecimal():
            days = TOWN_DAYS if simulate_days is None else simulate_days
            return _town(int(size[1:] or 144), days, split_days and tuple(split_days))
    return _read(data, split_days and tuple(split_days), simulate_days)


@lru_cache(maxsize=2)
def _town(junctions: int, days: int, split_days: Sequence[int] | None) -> Traffic:
    return simulate(generate_town(junctions), days, split_days=split_days)


def _read(data: Any, split_days: Sequence[int] | None, simulate_days: int | None) -> Traffic:
    from ..datasets import locate, shared  # The town need not wait for pandas to load.
    from .road_files import from_networkx, read_graphml, read_roads
    from .speed_files import find_speeds, read_traffic

    def with_speeds(roads: Roads, folder: Path | None = None) -> Traffic:
        if simulate_days is not None:
            return simulate(roads, simulate_days, split_days=split_days)
        if not (speeds := folder and find_speeds(folder)):
            raise WaygymError(
                f"{roads.name} has no speeds.parquet or speeds.csv; add one, or give --simulate-days 30"
            )
        return read_traffic(speeds, roads, split_days)

    if isinstance(data, Roads) or hasattr(data, "to_directed"):
        return with_speeds(data if isinstance(data, Roads) else from_networkx(data))
    if not isinstance(data, str | os.PathLike):
        raise WaygymError(f"data must be a name, a path, a networkx graph, Roads or Traffic, not {data!r}")
    options = ("route", str(data), split_days, simulate_days)
    if (path := Path(data).expanduser()).suffix.lower() == ".graphml":
        return shared(path.parent, lambda: with_speeds(read_graphml(path)), *options)
    folder, dataset = locate(data, "route")
    return shared(
        folder,
        lambda: with_speeds(read_roads(folder, dataset.name if dataset else str(data)), folder),
        *options,
    )
