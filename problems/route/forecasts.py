"""What a forecaster is, and the plain ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import WaygymError
from .astar import Speeds
from .traffic import Traffic

Forecaster = Callable[[Traffic], np.ndarray]
"""From the past to km/h by (slot, link), from the first unseen slot on. The last row lasts for ever."""


@dataclass(frozen=True, eq=False)
class Forecast:
    past: Traffic
    speeds: Speeds

    @classmethod
    def of(cls, forecaster: Forecaster, past: Traffic, most_slots: int | None = None) -> "Forecast":
        kmh = np.require(np.atleast_2d(forecaster(past))[:most_slots], np.float32, ["C", "W"])
        if kmh.shape[1:] != (past.roads.links,) or not len(kmh):
            raise WaygymError(f"a forecast needs the shape (slots, {past.roads.links}), not {kmh.shape}")
        if not 0 < kmh.min() <= kmh.max() < np.inf:
            raise WaygymError("a forecast's speeds must be finite and above 0")
        return cls(past, Speeds(kmh, float(past.slot_seconds)))

    @cached_property
    def least_seconds(self) -> np.ndarray:
        """No car crosses a link faster under this forecast."""
        return 3.6 * self.past.roads.graph.metres / self.speeds.kmh.max(axis=0)

    @cached_property
    def early_seconds(self) -> np.ndarray:
        """Each link's time at its mean speed over the first quarter of an hour."""
        early = self.speeds.kmh[: max(900 // self.past.slot_seconds, 1)]
        return 3.6 * self.past.roads.graph.metres / early.mean(axis=0)


def static(past: Traffic) -> np.ndarray:
    """The paper's STATIC: the speeds of the last slot stay."""
    return past.speeds[-1:]


def historical(past: Traffic) -> np.ndarray:
    return past.usual(past.ahead())


@dataclass(frozen=True)
class Oracle:
    """The one forecaster that is given the future."""

    traffic: Traffic

    def __call__(self, past: Traffic) -> np.ndarray:
        return self.traffic.speeds[len(past) : len(past) + past.day_slots + past.horizon]


FORECASTERS: dict[str, Forecaster] = {"static": static, "historical": historical}
