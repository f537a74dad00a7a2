"""A road network's speeds over time."""

import copy
import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Self

import numpy as np

from ..errors import WaygymError, require_choice, require_count
from ..files import sha256_of
from .astar import Speeds
from .gaps import DAY_SECONDS, HOLD_SECONDS, WINDOW_SECONDS, daily_quantile, fill_by_category, fill_gaps
from .roads import Roads
from .sweeps import sweep

PARTS = ("train", "validation", "test")
MOST_DELAY = 12.0
MOST_READINGS, SHORTEST_SLOT = 10**9, 30
KMH_RANGE = (1e-3, 1e5)
"""Wide enough for faulty sensors, and narrow enough that no time overflows a float32."""


class Traffic:
    """Slots count from the first day's midnight, and speeds are in km/h.

    Args:
        readings: (slots, links), in the order of `roads.link_ids`, with NaN for a gap.
        start: The local time at which the first row begins.
        split_days: How many calendar days train, validate and test. By default 70%, 10% and 20%.
        expected: Like `readings`: what to assume of a link that never reports on the training days.
    """

    def __init__(
        self,
        roads: Roads,
        readings: np.ndarray,
        start: datetime,
        slot_seconds: int,
        *,
        split_days: Sequence[int] | None = None,
        expected: np.ndarray | None = None,
        simulated: bool = False,
    ) -> None:
        require_count("the seconds of a slot", slot_seconds, SHORTEST_SLOT)
        if np.size(readings) > MOST_READINGS:
            raise WaygymError(f"{roads.name} has more than {MOST_READINGS:,} readings; use fewer days")
        self.roads, self.slot_seconds, self.simulated = roads, slot_seconds, simulated
        self.name = f"{roads.name} (simulated)" if simulated else roads.name
        self.midnight = datetime(start.year, start.month, start.day)
        self.first_slot, late = divmod(int((start - self.midnight).total_seconds()), slot_seconds)
        self.day_slots, spare = divmod(DAY_SECONDS, slot_seconds)
        if late or spare:
            raise WaygymError(f"slots of {slot_seconds} s from {start} do not begin anew at each midnight")
        self._readings = self._speeds = self._from_midnight(readings)
        self._known = len(self._readings)
        self.split_days = _split(math.ceil(len(self.readings) / self.day_slots), split_days)
        self.hold = HOLD_SECONDS // slot_seconds
        """For how many more slots a reading stands."""
        self.profile = _read_only(self._profile(None if expected is None else self._from_midnight(expected)))
        """(weekday or weekend, slot of the day, link): the median speed on the training days."""
        self.typical = _read_only(np.median(self.profile, axis=(0, 1)))
        """Each link's usual speed."""
        if np.isnan(self.readings.sum()):
            weekend = self.weekend(np.arange(0, len(self), self.day_slots))
            self._speeds = fill_gaps(self._readings, self.profile, weekend, self.hold)
        self.horizon = self._horizon()
        """How many slots a forecast covers: twice a drive across the network, and at least an hour."""

    def __len__(self) -> int:
        return self._known

    @property
    def readings(self) -> np.ndarray:
        """(slots, links), with NaN for a gap."""
        return _read_only(self._readings[: self._known])

    @property
    def speeds(self) -> np.ndarray:
        """The readings with their gaps filled. Cars drive at these."""
        return _read_only(self._speeds[: self._known])

    def __deepcopy__(self, _: Any) -> Self:
        """It never changes, so copies of an environment can share it."""
        return self

    @property
    def sha256(self) -> str:
        return sha256_of(self.roads.graph.tail, self.roads.graph.head, self.roads.graph.metres, self.readings)

    @property
    def extent(self) -> list[int]:
        """A mark of the roads, and the second at which the validation days end."""
        end = self.time(self.slots("validation").stop * self.slot_seconds) - datetime.min
        return [2 * self.roads.checksum + self.simulated, int(end.total_seconds())]

    def before(self, slot: int) -> Self:
        """All that a planner may know at the start of this slot."""
        past = copy.copy(self)
        past._known = min(int(slot), self._known)  # Slices would each be pickled whole.
        return past

    def slots(self, part: str) -> range:
        require_choice("part of the days", part, PARTS)
        first, last = np.cumsum([0, *self.split_days])[PARTS.index(part) :][:2] * self.day_slots
        return range(max(first, self.first_slot), min(last, len(self)))

    @property
    def training(self) -> Self:
        """All that a model may be fitted on."""
        return self.before(self.slots("train").stop)

    def weekend(self, slots: Any) -> Any:
        return (self.midnight.weekday() + slots // self.day_slots) % 7 >= 5

    def usual(self, slots: np.ndarray, table: np.ndarray | None = None) -> np.ndarray:
        """The rows for these slots of the profile, or of a table shaped like it."""
        return (self.profile if table is None else table)[self.weekend(slots) * 1, slots % self.day_slots]

    def delays(self, slots: np.ndarray) -> np.ndarray:
        """Each link's time over its time at the profile's speed. A cap keeps a crawl from swamping a fit."""
        return np.minimum(self.usual(slots) / self.speeds[slots], MOST_DELAY)

    def learnable(self) -> range:
        """The slots at which a forecast has a past to go by and its whole horizon to be checked against."""
        slots = range(self.first_slot + 1, len(self) - self.horizon + 1)
        if not slots:
            raise WaygymError(f"the training days of {self.name} are too short to fit a forecaster on")
        return slots

    def ahead(self) -> np.ndarray:
        """The slots that a forecast made now covers."""
        return np.arange(len(self), len(self) + self.horizon)

    def truth(self, slot: int = 0) -> Speeds:
        return Speeds(self._speeds[slot : self._known], float(self.slot_seconds))

    def time(self, seconds: float) -> datetime:
        return self.midnight + timedelta(seconds=float(seconds))

    def daily_quantile(self, readings: np.ndarray, seconds: int, quantile: float = 0.5) -> np.ndarray:
        """A table like the profile, from the training days of `readings`."""
        slots = self.split_days[0] * self.day_slots
        if len(readings) < slots:
            readings = np.pad(readings, ((0, slots - len(readings)), (0, 0)), constant_values=np.nan)
        days = readings[:slots].reshape(-1, self.day_slots, self.roads.links)
        return daily_quantile(days, self.weekend(np.arange(0, slots, self.day_slots)), seconds, quantile)

    def _from_midnight(self, readings: np.ndarray) -> np.ndarray:
        readings = np.require(readings, np.float32, ["C", "W"])
        if readings.ndim != 2 or readings.shape[1] != self.roads.links or not len(readings):
            raise WaygymError(f"speeds need the shape (slots, {self.roads.links}), not {readings.shape}")
        if (
            np.fmin.reduce(readings, axis=None) < KMH_RANGE[0]
            or np.fmax.reduce(readings, axis=None) > KMH_RANGE[1]
        ):
            raise WaygymError(
                "speeds must be finite and above 0 ({:g} to {:g} km/h), or NaN for a gap".format(*KMH_RANGE)
            )
        if not self.first_slot:
            return readings
        return np.pad(readings, ((self.first_slot, 0), (0, 0)), constant_values=np.nan)

    def _profile(self, expected: np.ndarray | None) -> np.ndarray:
        profile = self.daily_quantile(self.readings, WINDOW_SECONDS)
        if expected is not None:
            np.copyto(profile, self.daily_quantile(expected, WINDOW_SECONDS), where=np.isnan(profile))
        np.copyto(profile, self.roads.expected_kmh, where=np.isnan(profile))
        return fill_by_category(profile, self.roads.category)

    def _horizon(self) -> int:
        corners = np.concatenate([self.roads.graph.xy.argmin(axis=1), self.roads.graph.xy.argmax(axis=1)])
        seconds = sweep(self.roads, 3.6 * self.roads.graph.metres / self.typical, corners)
        span = np.clip(2 * seconds[seconds < np.inf].max(), 3600, DAY_SECONDS / 2)
        return math.ceil(span / self.slot_seconds)


def _read_only(array: np.ndarray) -> np.ndarray:
    """A forecaster that works in place must not change the truth."""
    array.flags.writeable = False
    return array


def _split(days: int, chosen: Sequence[int] | None) -> tuple[int, ...]:
    if chosen is None:
        train = max(min(round(0.7 * days), days - 2), 1)
        validation = min(max(round(0.8 * days) - train, 1), days - train - 1)
        chosen = (train, max(validation, 0), days - train - max(validation, 0))
    if days < 2 or len(chosen) != 3 or sum(chosen) > days:
        raise WaygymError(
            f"the speeds cover {days} calendar day(s), which cannot be split into training, validation and "
            f"test days as {','.join(map(str, chosen))}"
        )
    for part, count, least in zip(PARTS, chosen, (1, 0, 1), strict=True):
        require_count(f"the {part} days", count, least)
    return tuple(chosen)
