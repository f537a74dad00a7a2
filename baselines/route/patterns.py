"""The paper's two forecasters that go by history alone. Each is built from the training days."""

import numpy as np

from ...problems.route import Traffic


class TDrive:
    """After Yuan et al. 2010: a quantile of each link's travel times for that day type and time of day.

    T-Drive clusters the times of day; this takes the half hour either side. `caution` is its custom factor.
    """

    def __init__(self, training: Traffic, caution: float = 0.7) -> None:
        slow = training.daily_quantile(training.readings, 1800, 1 - caution)
        self.table = np.where(np.isnan(slow), training.profile, slow)

    def __call__(self, past: Traffic) -> np.ndarray:
        return past.usual(past.ahead(), self.table)


class SpeedPatterns:
    """IAFP (Kanoulas et al. 2006): for each link and day type, one of a few speed levels in each hour."""

    def __init__(self, training: Traffic, level_kmh: float = 10.0) -> None:
        hours = np.arange(training.day_slots) * training.slot_seconds // 3600
        by_hour = [1 / (1 / training.profile[:, hours == hour]).mean(axis=1) for hour in range(24)]
        levels = np.maximum(np.round(np.stack(by_hour, axis=1) / level_kmh), 0.5)
        self.table = level_kmh * levels[:, hours]

    def __call__(self, past: Traffic) -> np.ndarray:
        return past.usual(past.ahead(), self.table)
