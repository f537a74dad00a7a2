"""The tours that people really made."""

import zlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..errors import WaygymError, require_choice, require_count
from ..files import sha256_of
from .sights import Sights

Derived = TypeVar("Derived")
SPLITS = {"train": range(8), "validation": range(8, 9), "test": range(9, 10), "all": range(10)}
"""By the last digit of the trajectory's lot."""
_LOCKS: WeakKeyDictionary[Any, dict[Any, Any]] = (
    WeakKeyDictionary()
)  # Kept apart, as locks cannot be pickled.


class Visits(NamedTuple):
    """One trajectory after another, each in its order and with no POI twice."""

    first: np.ndarray  # (trajectories + 1,) where each begins
    user: np.ndarray  # (trajectories,) positions in `user_ids`
    poi: np.ndarray  # (visits,)
    seconds: np.ndarray  # (visits,) whole ones, from the first photo there to the last
    photos: np.ndarray  # (visits,)


@dataclass(frozen=True, eq=False)
class Trajectories:
    sights: Sights
    visits: Visits
    ids: np.ndarray
    user_ids: Sequence[Hashable]
    simulated: bool = False
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> np.ndarray:
        return self.visits.poi[self.visits.first[index] : self.visits.first[index + 1]]

    def __deepcopy__(self, _: Any) -> "Trajectories":
        """They never change, so copies of an environment can share them."""
        return self

    @property
    def name(self) -> str:
        return f"{self.sights.name} (simulated)" if self.simulated else self.sights.name

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.visits.first)

    @cached_property
    def long(self) -> np.ndarray:
        """Those with a POI between their ends. Only they make a query."""
        return np.flatnonzero(self.lengths >= 3)

    @cached_property
    def lots(self) -> np.ndarray:
        """A random-looking number for each, which follows from its id alone."""
        return np.array([zlib.crc32(str(name).encode()) for name in self.ids.tolist()], np.int64)

    @cached_property
    def sha256(self) -> str:
        return sha256_of(*self.visits, self.sights.lat, self.sights.lon, self.sights.category)

    def in_split(self, split: str) -> np.ndarray:
        """80% train, 10% validate and 10% test."""
        require_choice("split", split, SPLITS)
        return np.isin(self.lots % 10, SPLITS[split])

    @cached_property
    def training(self) -> "Trajectories":
        return self.only(self.in_split("train"))

    def only(self, kept: np.ndarray) -> "Trajectories":
        """Those under this mask."""
        visits, rows = self.visits, np.repeat(kept, self.lengths)
        first = np.append(0, self.lengths[kept].cumsum())
        chosen = Visits(first, visits.user[kept], visits.poi[rows], visits.seconds[rows], visits.photos[rows])
        return Trajectories(self.sights, chosen, self.ids[kept], self.user_ids, self.simulated)

    def derived(self, derive: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """`derive(self, *arguments)`, worked out once. So methods that share a model fit it once per fold."""
        key = (derive, *arguments)
        if key not in self._derived:
            with _LOCKS.setdefault(self, {}).setdefault(key, Lock()):  # Threads wait rather than repeat it.
                if key not in self._derived:
                    self._derived[key] = derive(self, *arguments)
        return self._derived[key]

    def ask(self, start: Hashable, end: Hashable, length: int, user: Hashable | None = None) -> "Request":
        """By ids. The length counts both ends, also when they are the same POI."""
        require_count("length", length, 2)
        ends, users = [self.sights.position(poi) for poi in (start, end)], [*map(str, self.user_ids)]
        if length - 2 > len(self.sights) - len(set(ends)):
            raise WaygymError(
                f"{self.name} has {len(self.sights)} POIs, too few for a tour of {length}; ask for fewer"
            )
        if user is not None and str(user) not in users:
            raise WaygymError(f"{self.name} has no user {str(user)!r}")
        return Request(self, ends[0], ends[1], int(length), -1 if user is None else users.index(str(user)))

    def hold_out(self, index: int) -> "Request":
        """This trajectory's query, with all the others to learn from."""
        stops, others = self[index].tolist(), self.only(np.arange(len(self)) != index)
        return Request(others, stops[0], stops[-1], len(stops), int(self.visits.user[index]), int(index))


@dataclass(frozen=True, eq=False)
class Request:
    """What a solver gets. It answers with a `Tour`."""

    history: Trajectories
    start: int
    end: int
    length: int
    user: int = -1
    """A position in `user_ids`, or -1 for a stranger."""
    held_out: int | None = None
    """The position in the whole data of the trajectory that asks."""

    def open_pois(self) -> np.ndarray:
        """Those that may lie between the ends."""
        return np.setdiff1d(np.arange(len(self.history.sights)), (self.start, self.end), assume_unique=True)

    def checked(self, answer: Any) -> "Tour":
        tour = np.array(answer)
        known = (
            tour.dtype.kind in "iu"
            and tour.ndim == 1
            and np.isin(tour, range(len(self.history.sights))).all()
        )
        if not (known and len(tour) >= 2 and (tour[0], tour[-1]) == (self.start, self.end)):
            raise WaygymError(f"a tour must be POI positions from {self.start} to {self.end}, not {answer}")
        return tuple(tour.tolist())

    def through(self, inner: Any) -> "Tour":
        return (self.start, *np.asarray(inner, int).tolist(), self.end)


Tour = tuple[int, ...]
"""Positions of POIs, both ends included."""
