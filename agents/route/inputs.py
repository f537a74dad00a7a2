"""What NASF reads of the past. A delay is a link's time over its time at the profile's speed."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import kernel
from ...problems.route import Traffic
from ...problems.route.traffic import MOST_DELAY

RECENT_SLOTS = 12
OLDER_STEPS, OLDER_STEP_SECONDS = 64, 1800
EARLIER_DAYS, DAILY_FADE, OTHER_DAY_TYPE = 28, 0.93, 0.2
WINDOW_SECONDS = (900, 3600)
HELD, SHORT_TERM, LONG_TERM = 0, slice(0, 2), slice(2, 8)
AHEAD_FEATURES, CONTEXT_FEATURES = 11, 7


class Inputs(NamedTuple):
    recent: np.ndarray  # (links, RECENT_SLOTS, 2) the log delay, and 1 if it was observed
    older: np.ndarray  # (links, OLDER_STEPS, 2) the same, pooled
    ahead: np.ndarray  # (links, leads, AHEAD_FEATURES) what is known already of each slot to come
    context: np.ndarray  # (links, CONTEXT_FEATURES) the time, and the city as a whole


class Past(NamedTuple):
    readings: np.ndarray
    speeds: np.ndarray
    profile: np.ndarray
    weekend: np.ndarray  # (days,) 0 or 1, into the future


def read_inputs(past: Traffic, leads: np.ndarray) -> Inputs:
    """Lead 0 is the first unseen slot."""
    now, links = len(past), past.roads.links
    weekend = past.weekend(np.arange(0, now + 2 * past.day_slots, past.day_slots)).astype(np.int64)
    arrays = Past(past.readings, past.speeds, past.profile, weekend)
    recent = _pooled(arrays, RECENT_SLOTS, 1)
    older = _pooled(arrays, OLDER_STEPS, max(OLDER_STEP_SECONDS // past.slot_seconds, 1))
    for series in (recent, older):
        np.log(series[0], out=series[0])

    ahead, usual = np.empty((AHEAD_FEATURES, len(leads), links), np.float32), past.usual(now + leads)
    observed = ~np.isnan(past.readings[: -past.hold - 2 : -1])
    stands_for = np.where(observed.any(axis=0), past.hold - observed.argmax(axis=0), 0)
    ahead[1] = stands = leads[:, None] < stands_for
    ahead[HELD] = np.log(np.where(stands, usual / past.speeds[-1], 1))
    reaches = np.array(WINDOW_SECONDS) // past.slot_seconds
    sums = _earlier_days(arrays, leads.max() + 1, reaches[-1])
    for place, reach in zip((2, 5), reaches, strict=True):
        delay, seen, weight = sums[:, leads + reaches[-1] + reach + 1] - sums[:, leads + reaches[-1] - reach]
        ahead[place : place + 3] = np.log((delay + 3) / (seen + 3)), seen / (weight + 0.1), np.log1p(seen) / 3
    ahead[8], ahead[9], ahead[10] = (
        np.log(past.typical / usual),
        np.log1p(leads)[:, None],
        (leads == 0)[:, None],
    )

    turn = 2 * np.pi * now / past.day_slots * np.array([1, 2])
    context = [*np.sin(turn), *np.cos(turn), weekend[now // past.day_slots], *recent[:, -1].mean(axis=1)]
    return Inputs(
        recent.T, older.T, ahead.T, np.broadcast_to(np.array(context, np.float32), (links, len(context)))
    )


@kernel
def _pooled(past: Past, steps: int, slots: int) -> np.ndarray:
    """(2, step, link): the mean delay and the observed share of the last steps, each of so many slots."""
    (now, links), day_slots = past.speeds.shape, past.profile.shape[1]
    series, share = np.zeros((2, steps, links), np.float32), np.float32(1 / slots)
    for step in range(steps):
        delays, seen = series[0, step], series[1, step]
        for slot in range(now - (steps - step) * slots, now - (steps - step - 1) * slots):
            slot = max(slot, 0)
            usual = past.profile[past.weekend[slot // day_slots], slot % day_slots]
            speeds, readings = past.speeds[slot], past.readings[slot]
            for link in range(links):
                delays[link] += share * min(usual[link] / speeds[link], np.float32(MOST_DELAY))
                seen[link] += share if readings[link] > 0 else np.float32(0)
    return series


@kernel
def _earlier_days(past: Past, leads: int, reach: int) -> np.ndarray:
    """(3, slot, link): running sums, over the times of day round the forecast, of earlier days' readings.

    They add up the observed delays, the observations, and the weights of the days, which fade with age.
    """
    (now, links), day_slots = past.speeds.shape, past.profile.shape[1]
    sums = np.zeros((3, leads + 2 * reach + 1, links), np.float32)
    for row in range(1, sums.shape[1]):
        slot = now + row - 1 - reach
        delays, seen, total = sums[0, row], sums[1, row], 0.0
        for days in range(1, min(EARLIER_DAYS, slot // day_slots) + 1):
            earlier = slot - days * day_slots
            if earlier < now:
                kind = past.weekend[earlier // day_slots]
                alike = 1.0 if kind == past.weekend[slot // day_slots] else OTHER_DAY_TYPE
                weight, total = np.float32(alike * DAILY_FADE**days), total + alike * DAILY_FADE**days
                usual, readings = past.profile[kind, slot % day_slots], past.readings[earlier]
                for link in range(links):
                    delay = min(usual[link] / readings[link], np.float32(MOST_DELAY))
                    delays[link] += weight * delay if readings[link] > 0 else np.float32(0)
                    seen[link] += weight if readings[link] > 0 else np.float32(0)
        for link in range(links):
            delays[link] += sums[0, row - 1, link]
            seen[link] += sums[1, row - 1, link]
            sums[2, row, link] = sums[2, row - 1, link] + total
    return sums
