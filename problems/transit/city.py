"""A city: stops, two-way streets and the demand for travel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..errors import WaygymError, require_count
from .tables import tabulate

StopId = int | str
Network = tuple[tuple[StopId, ...], ...]
"""Routes, each a sequence of stop ids."""
NetworkLike = Iterable[Sequence[StopId]]

MOST_STOPS = 10_000
MOST_ROUTES = 10_000
MOST_MINUTES = 1_000_000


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


def check_size(stops: int) -> None:
    require_count("the number of stops", stops, least=2)
    if stops > MOST_STOPS:
        raise WaygymError(f"{stops} stops are past the limit of {MOST_STOPS}")


class City:
    """Stops, streets and demand. The arrays are copied, and must not be changed afterwards.

    Args:
        minutes: (n, n) driving time along each street, `inf` where there is none. Each street runs both
            ways, though not necessarily in the same time. The diagonal is ignored.
        demand: (n, n) trips from stop to stop. The diagonal is ignored: those trips need no bus.
        xy: (n, 2) positions, for maps and observations.
        terminal: (n,) whether a route may end at the stop. By default it may end anywhere.
        ids: The stops' names in routes. By default 0 to n - 1.
        name: Says in results where the city came from.
        limits: The limits that a benchmark city is published with.
    """

    def __init__(
        self,
        minutes: ArrayLike,
        demand: ArrayLike,
        xy: ArrayLike,
        *,
        terminal: ArrayLike | None = None,
        ids: Iterable[StopId] | None = None,
        name: str = "city",
        limits: Limits | None = None,
    ) -> None:
        n = len(np.atleast_1d(minutes))
        check_size(n)
        self.name, self.limits = name, limits
        self.minutes = self._shaped("minutes", minutes, (n, n), float)
        self.demand = self._shaped("demand", demand, (n, n), float)
        self.xy = self._shaped("xy", xy, (n, 2), float)
        self.terminal = self._shaped("terminal", np.ones(n) if terminal is None else terminal, (n,), bool)
        self.ids: tuple[StopId, ...] = tuple(range(n) if ids is None else np.array([*ids], object).tolist())
        self.minutes.flat[:: n + 1] = np.inf
        self.demand.flat[:: n + 1] = 0
        self._check()
        self.tables = tabulate(self.minutes, self.demand / self.demand.sum(), self.terminal)
        self.longest_drive = float(self.tables.drive.max())
        if self.longest_drive == np.inf:
            self._require(self.tables.drive < np.inf, "no streets lead from stop {} to stop {}")

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"City({self.name!r}, {len(self)} stops, {self.tables.degree.sum() // 2} streets)"

    def positions(self, route: Sequence[StopId]) -> list[int]:
        """Where each of these stop ids stands in the city's arrays."""
        try:
            return [self._position_of[str(stop)] for stop in route]
        except KeyError as error:
            raise WaygymError(f"{self.name} has no stop {error.args[0]}") from None

    def named(self, routes: Iterable[Iterable[int]]) -> Network:
        """Routes of array positions, as routes of stop ids."""
        return tuple([tuple([self.ids[stop] for stop in route]) for route in routes])

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return {str(stop): position for position, stop in enumerate(self.ids)}

    def _shaped(self, what: str, values: ArrayLike, shape: tuple[int, ...], kind: type) -> np.ndarray:
        array = np.array(values, kind, order="C")
        if array.shape != shape:
            raise WaygymError(f"{self.name}: {what} must have the shape {shape}, not {array.shape}")
        return array

    def _check(self) -> None:
        if not len(self.ids) == len(set(self.ids)) == len(self.minutes):
            raise WaygymError(f"{self.name}: ids must be {len(self.minutes)} different names")
        self._require(self.minutes > 0, "the time from stop {} to stop {} must be above 0 (inf: no street)")
        street = self.minutes < np.inf
        too_long = f"the time from stop {{}} to stop {{}} is past the limit of {MOST_MINUTES:,} minutes"
        self._require((self.minutes <= MOST_MINUTES) == street, too_long)
        self._require(street <= street.T, "the street from stop {} to stop {} has no way back")
        usable = (self.demand >= 0) & (self.demand < np.inf)
        self._require(usable, "the demand from stop {} to stop {} must be finite and not negative")
        if not self.demand.any():
            raise WaygymError(f"{self.name}: there is no demand between different stops")
        if not np.isfinite(self.xy).all():
            raise WaygymError(f"{self.name}: every position in xy must be finite")
        if np.count_nonzero(self.terminal) < 2:
            raise WaygymError(f"{self.name}: at least two stops must be terminals")

    def _require(self, holds: np.ndarray, message: str) -> None:
        if not holds.all():
            a, b = np.argwhere(~holds)[0]
            raise WaygymError(f"{self.name}: {message.format(self.ids[a], self.ids[b])}")
