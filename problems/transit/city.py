"""A city: stops, two-way streets and the demand for travel."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ..errors import WaygymError, require_choice, require_count
from ..files import sha256_of
from ..kernels import kernel, leaf
from .tables import tabulate

StopId = int | str
Network = tuple[tuple[StopId, ...], ...]
"""Routes, each a sequence of stop ids."""
NetworkLike = Iterable[Sequence[StopId]]

MOST_STOPS = 10_000
MOST_ROUTES = 10_000
MOST_ROUTE_STOPS = 1_000_000
MOST_MINUTES = 1_000_000
MOST_TRIPS = 1e100
MINUTES_PER_UNIT = {"seconds": 1 / 60, "minutes": 1.0, "hours": 60.0}
PIVOTS = 50
FAULTS = (
    "the time from stop {} to stop {} must be above 0, or inf for no street",
    f"the time from stop {{}} to stop {{}} is past the limit of {MOST_MINUTES:,} minutes; check its unit",
    "the demand from stop {} to stop {} must be finite and not negative",
)
CUT_OFF = "no streets lead from stop {} to stop {}; join them by two-way links, or leave one of the parts out"


@dataclass(frozen=True)
class Limits:
    """The paper's S, MIN and MAX."""

    routes: int
    min_stops: int
    max_stops: int

    def __post_init__(self) -> None:
        require_count("routes", self.routes)
        require_count("min_stops", self.min_stops, least=2)
        require_count(f"with min_stops {self.min_stops}, max_stops", self.max_stops, least=self.min_stops)
        if self.max_stops > MOST_ROUTE_STOPS:
            raise WaygymError(
                f"max_stops {self.max_stops} is past the limit of {MOST_ROUTE_STOPS:,}; lower it"
            )
        if self.routes > MOST_ROUTES:
            raise WaygymError(f"{self.routes} routes are past the limit of {MOST_ROUTES}")

    def but(self, routes: int | None, min_stops: int | None, max_stops: int | None) -> "Limits":
        """These limits, with those that are given in their place."""
        return Limits(
            self.routes if routes is None else routes,
            self.min_stops if min_stops is None else min_stops,
            self.max_stops if max_stops is None else max_stops,
        )

    def __str__(self) -> str:
        return f"{self.routes} routes of {self.min_stops} to {self.max_stops} stops"


def check_size(stops: int, source: object = "the city") -> None:
    require_count(f"{source}: the number of stops", stops, least=2)
    if stops > MOST_STOPS:
        raise WaygymError(
            f"{source}: {stops} stops are past the limit of {MOST_STOPS}; merge them into zones"
        )


class City:
    """Stops, streets and demand. The arrays are copied, and must not be changed afterwards.

    Args:
        minutes: (n, n) driving time along each street, `inf` where there is none. The two directions may
            differ. A link with no way back is left out, with a warning. The diagonal is ignored.
        demand: (n, n) trips from stop to stop. The diagonal is ignored: those trips need no bus.
        xy: (n, 2) positions, east and north. Without them, maps lay the stops out by their drives.
        degrees: Whether `xy` holds longitudes and latitudes, and not positions on a plane.
        terminal: (n,) whether a route may end at the stop. By default it may end anywhere.
        ids: The stops' names in routes. By default 0 to n - 1.
        name: Says in results where the city came from.
        limits: The limits that a benchmark city is published with.
        time_unit: That of the given times, which become minutes.
    """

    def __init__(
        self,
        minutes: ArrayLike,
        demand: ArrayLike,
        xy: ArrayLike | None = None,
        *,
        degrees: bool = False,
        terminal: ArrayLike | None = None,
        ids: Iterable[StopId] | None = None,
        name: str = "city",
        limits: Limits | None = None,
        time_unit: str = "minutes",
    ) -> None:
        n = next(iter(getattr(minutes, "shape", ())), 0) or (
            len(minutes) if isinstance(minutes, Sequence) else 1
        )
        check_size(n)
        require_choice("time unit", time_unit, MINUTES_PER_UNIT)
        self.name, self.limits, self.time_unit, self.degrees = name, limits, time_unit, degrees
        self.minutes = self._shaped("minutes", minutes, (n, n), float)
        self.minutes *= MINUTES_PER_UNIT[time_unit]
        self.demand = self._shaped("demand", demand, (n, n), float)
        self.places = None if xy is None else self._shaped("xy", xy, (n, 2), float)
        """The positions as they were given."""
        self.terminal = self._shaped("terminal", np.ones(n) if terminal is None else terminal, (n,), bool)
        self.ids: tuple[StopId, ...] = tuple(range(n) if ids is None else map(_plain_id, ids))
        if ids is not None and not len(self.ids) == len(self._position_of) == n:
            raise WaygymError(f"{name}: ids must be {n} different names")
        self.tables = tabulate(self.minutes, self.demand / self._checked_demand(), self.terminal)
        self.longest_drive = float(self.tables.drive.max())

    def __deepcopy__(self, _: object) -> "City":
        """It never changes, so copies of an environment can share it."""
        return self

    @cached_property
    def xy(self) -> np.ndarray:
        """The given positions, or else a layout in which distances follow the drives (pivot MDS)."""
        if self.places is not None:
            return self.places
        squares = self.tables.drive[:, :: -(-len(self) // PIVOTS)] ** 2
        centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
        axes, weights, _ = np.linalg.svd(centred, full_matrices=False)
        return np.ascontiguousarray(axes[:, :2] * np.sqrt(weights[:2]))

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"City({self.name!r}, {len(self)} stops, {self.tables.degree.sum() // 2} streets)"

    @cached_property
    def sha256(self) -> str:
        return sha256_of(self.minutes, self.demand, self.terminal)

    def positions(self, route: Sequence[StopId]) -> list[int]:
        """Where each of these stop ids stands in the city's arrays."""
        try:
            return [self._position_of[str(stop)] for stop in route]
        except KeyError as error:
            raise WaygymError(f"{self.name} has no stop {error.args[0]}; use the ids of its nodes") from None

    def named(self, routes: Iterable[Iterable[int]]) -> Network:
        """Routes of array positions, as routes of stop ids."""
        return tuple([tuple([self.ids[stop] for stop in route]) for route in routes])

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return {str(stop): position for position, stop in enumerate(self.ids)}

    def _shaped(self, what: str, values: ArrayLike, shape: tuple[int, ...], kind: type) -> np.ndarray:
        try:
            array = np.array(values, kind, order="C")
        except (TypeError, ValueError):
            raise WaygymError(f"{self.name}: {what} must be a dense array of numbers") from None
        if array.shape != shape:
            raise WaygymError(f"{self.name}: {what} must have the shape {shape}, not {array.shape}")
        return array

    def _checked_demand(self) -> float:
        """Checks all the arrays, and returns the trips in all."""
        fault, a, b, one_way, trips = _tidy(self.minutes, self.demand)
        if fault >= 0:
            self._refuse(FAULTS[fault], a, b)
        if not 0 < trips < np.inf:
            raise WaygymError(f"{self.name}: there is no demand between different stops; list some trips")
        if self.places is not None and not np.isfinite(self.places).all():
            raise WaygymError(f"{self.name}: every position in xy must be finite")
        if np.count_nonzero(self.terminal) < 2:
            raise WaygymError(f"{self.name}: at least two stops must be terminals")
        if one_way:
            warnings.warn(
                f"{self.name}: left out {one_way} one-way link(s); routes run both ways", stacklevel=3
            )
        if cut_off := _first_cut_off(self.minutes):
            self._refuse(CUT_OFF, 0, cut_off)
        return trips

    def _refuse(self, fault: str, a: int, b: int) -> None:
        raise WaygymError(f"{self.name}: {fault.format(self.ids[a], self.ids[b])}")


def _plain_id(stop: object) -> StopId:
    return int(stop) if isinstance(stop, Integral) else str(stop)


@leaf
def _tidy(minutes: np.ndarray, demand: np.ndarray) -> tuple[int, int, int, int, float]:
    """Clear the diagonals and the one-way links.

    Returns the first of `FAULTS` or -1, its two stops, the links cleared, and the trips in all.
    """
    one_way, trips = 0, 0.0
    for a in range(len(minutes)):
        minutes[a, a], demand[a, a] = np.inf, 0.0
        for b in range(len(minutes)):
            time = minutes[a, b]
            if not time > 0 or MOST_MINUTES < time < np.inf:
                return int(time > 0), a, b, 0, 0.0
            if not 0 <= demand[a, b] <= MOST_TRIPS:
                return 2, a, b, 0, 0.0
            if time < np.inf and minutes[b, a] == np.inf:
                minutes[a, b], one_way = np.inf, one_way + 1
            trips += demand[a, b]
    return -1, 0, 0, one_way, trips


@kernel
def _first_cut_off(minutes: np.ndarray) -> int:
    """A stop that no streets join to the first, or 0. The drives would show it too, but only after n³."""
    reached, waiting = np.zeros(len(minutes), np.bool_), np.zeros(len(minutes), np.int64)
    reached[0], count = True, 1
    while count:
        count -= 1
        stop = waiting[count]
        for other in range(len(minutes)):
            if minutes[stop, other] < np.inf and not reached[other]:
                reached[other], waiting[count] = True, other
                count += 1
    for stop in range(len(minutes)):
        if not reached[stop]:
            return stop
    return 0
