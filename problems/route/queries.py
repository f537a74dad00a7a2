"""Who leaves when, from where to where."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

import numpy as np

from ..errors import WaygymError, require_count
from ..files import sha256_of
from .roads import Roads
from .routing import Trips
from .sweeps import sweep
from .traffic import Traffic

CLASSES = ("short", "medium", "long")
CLASS_KM = (2.0, 5.0, 10.0)
MOST_SOURCES, MOST_PAIRS = 256, 2**16


@dataclass(frozen=True, eq=False)
class Queries:
    """Nodes are positions in `roads.ids`."""

    sources: np.ndarray
    targets: np.ndarray
    departures: np.ndarray
    """Seconds from the first day's midnight."""
    classes: np.ndarray
    """Positions in `CLASSES`, or -1 for none."""

    def __len__(self) -> int:
        return len(self.sources)

    def __getitem__(self, rows: Any) -> "Queries":
        return Queries(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def one(
        cls, traffic: Traffic, source: Hashable, target: Hashable, departure: datetime | str
    ) -> "Queries":
        nodes = [np.array([traffic.roads.position(node)]) for node in (source, target)]
        return cls(nodes[0], nodes[1], np.array([departure_seconds(traffic, departure)]), np.array([-1]))

    @property
    def sha256(self) -> str:
        return sha256_of(self.sources, self.targets, self.departures, self.classes)

    def by_slot(self, traffic: Traffic) -> Iterator[tuple[np.ndarray, Trips]]:
        """The rows that leave in each slot, and what a solver gets of them."""
        slots, clocks = np.divmod(self.departures, float(traffic.slot_seconds))
        order = np.argsort(slots, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(slots[order])) + 1):
            past = traffic.before(int(slots[rows[0]]))
            yield rows, Trips(past, self.sources[rows], self.targets[rows], clocks[rows])


def departure_seconds(traffic: Traffic, departure: datetime | str) -> float:
    """Departures follow the training days, since the profile and every model have seen those whole."""
    try:
        moment = datetime.fromisoformat(str(departure).strip())
    except ValueError:
        raise WaygymError(f"departure {departure!r} is not a time such as 2014-09-22T08:00") from None
    if moment.tzinfo:
        raise WaygymError(f"departure {departure} has a time zone; give the local time of the speeds")
    first, end = (slot * traffic.slot_seconds for slot in (traffic.slots("train").stop, len(traffic)))
    seconds = (moment - traffic.midnight).total_seconds()
    if not first <= seconds < end:
        raise WaygymError(
            f"departure {moment} must lie after the training days (see --split-days) and within the speeds "
            f"of {traffic.name}: from {traffic.time(first)} until {traffic.time(end)}"
        )
    return seconds


def hourly_departures(traffic: Traffic, part: str) -> np.ndarray:
    slots = traffic.slots(part)
    first, end = (math.ceil(slot * traffic.slot_seconds / 3600) for slot in (slots.start, slots.stop))
    if first >= end:
        raise WaygymError(f"{traffic.name} has no {part} days; choose another split of the days")
    return 3600.0 * np.arange(first, end)


class Pairs:
    """Nodes with a road between them, in classes by its shortest length.

    `class_km` gives the classes' lower bounds. By default they are 2, 5 and 10 km, or less in a small town.
    In a large graph the pairs are a fixed sample.
    """

    def __init__(self, roads: Roads, class_km: Sequence[float] | None = None) -> None:
        rng = np.random.default_rng(0)
        sources = rng.permutation(len(roads))[: min(MOST_SOURCES, max(2**23 // len(roads), 16))]
        km = sweep(roads, roads.graph.metres / 1000, sources)
        longest = km[km < np.inf].max()
        self.roads = roads
        self.bounds = np.array(np.multiply(CLASS_KM, min(longest / 15, 1)) if class_km is None else class_km)
        if self.bounds.shape != (3,) or not 0 <= self.bounds[0] < self.bounds[1] < self.bounds[2]:
            raise WaygymError(f"class_km needs three rising distances, such as 2,5,10, not {class_km}")
        classes, self.by_class = self._classes(km), {}
        for index in np.unique(classes[classes >= 0]).tolist():
            rows, targets = np.nonzero(classes == index)
            chosen = rng.choice(len(rows), min(len(rows), MOST_PAIRS), replace=False)
            self.by_class[index] = np.column_stack([sources[rows[chosen]], targets[chosen]])
        if not self.by_class:
            raise WaygymError(f"class_km begins above the longest road in {roads.name}, {longest:.3g} km")

    def classify(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        km, metres = np.empty(len(sources)), self.roads.graph.metres
        for source in np.unique(sources):
            km[sources == source] = sweep(self.roads, metres / 1000, source[None])[
                0, targets[sources == source]
            ]
        return self._classes(km)

    def _classes(self, km: np.ndarray) -> np.ndarray:
        return np.where((km > 0) & (km < np.inf), np.searchsorted(self.bounds, km, side="right") - 1, -1)


def draw_queries(
    traffic: Traffic,
    part: str = "test",
    per_class: int = 60,
    class_km: Sequence[float] | None = None,
    seed: int = 0,
) -> Queries:
    """So many of each class at each hour of these days."""
    require_count("per_class", per_class)
    if part == "train":
        raise WaygymError("queries leave on the validation or the test days")
    rng, pairs = np.random.default_rng(seed), Pairs(traffic.roads, class_km).by_class
    departures = np.repeat(hourly_departures(traffic, part), per_class)
    sources, targets = np.concatenate([rng.choice(pool, len(departures)) for pool in pairs.values()]).T.copy()
    return Queries(sources, targets, np.tile(departures, len(pairs)), np.repeat([*pairs], len(departures)))
