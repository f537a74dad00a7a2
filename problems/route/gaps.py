"""The usual speeds of a link, and the rule that fills the gaps between its readings."""

import numpy as np

from ..errors import WaygymError
from ..kernels import kernel

DAY_SECONDS = 86_400
HOLD_SECONDS = 1800
"""Holding a reading for ever would keep one slow car's for hours, and reverse the ranking of methods."""
WINDOW_SECONDS = 900
FEWEST_READINGS = 3


def daily_quantile(days: np.ndarray, weekend: np.ndarray, seconds: int, quantile: float = 0.5) -> np.ndarray:
    """(day type, slot, link), from the readings within `seconds` of that time of day, wrapping at midnight.

    `days` is (day, slot, link). Where there are too few readings, the link's whole history stands in.
    """
    _, slots, links = days.shape
    window = np.arange(-(reach := seconds * slots // DAY_SECONDS), reach + 1)
    result = np.empty((2, slots, links), np.float32)
    for first in range(0, links, 512):  # A block of links stays in the cache.
        block = np.ascontiguousarray(days[..., first : first + 512].T)
        overall = _quantile(block, quantile, 1)
        for kind in (0, 1):
            alike = np.ascontiguousarray(block[..., weekend == kind])
            for slot in range(slots):
                near = _quantile(alike.take(slot + window, axis=1, mode="wrap"), quantile, FEWEST_READINGS)
                result[kind, slot, first : first + 512] = np.where(np.isnan(near), overall, near)
    return result


def fill_by_category(profile: np.ndarray, category: np.ndarray) -> np.ndarray:
    """Give each link with no profile the median speed of its category, or else of all links."""
    medians = np.median(profile, axis=(0, 1))
    known = ~np.isnan(medians)
    if not known.any():
        raise WaygymError(
            "the training days hold no speed reading; check the speeds, or choose other --split-days"
        )
    for name in np.unique(category[~known]):
        peers = known & (category == name)
        profile[..., ~known & (category == name)] = np.median(medians[peers if peers.any() else known])
    return profile


@kernel
def fill_gaps(readings: np.ndarray, profile: np.ndarray, weekend: np.ndarray, hold: int) -> np.ndarray:
    """Hold each reading for `hold` more slots, then follow the profile."""
    speeds, age, slots = np.empty_like(readings), np.full(readings.shape[1], hold), profile.shape[1]
    for slot in range(len(readings)):
        usual = profile[int(weekend[slot // slots]), slot % slots]
        for link in range(len(age)):
            age[link] = age[link] + 1 if np.isnan(readings[slot, link]) else 0
            speeds[slot, link] = readings[slot - age[link], link] if age[link] <= hold else usual[link]
    return speeds


def _quantile(values: np.ndarray, quantile: float, fewest: int) -> np.ndarray:
    """Of each row's numbers. `np.nanquantile` would take the rows one by one."""
    if not values.size:
        return np.full(len(values), np.nan)
    ordered = np.sort(values.reshape(len(values), -1))  # NaN sorts last.
    count, rows = ordered.shape[1] - np.isnan(ordered).sum(axis=1), np.arange(len(values))
    rank = quantile * np.maximum(count - 1, 0)
    low, high = ordered[rows, rank.astype(int)], ordered[rows, np.ceil(rank).astype(int)]
    return np.where(count >= fewest, low + (high - low) * (rank % 1), np.nan)
