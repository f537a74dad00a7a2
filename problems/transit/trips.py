"""Quickest trips through a network.

A trip matrix holds, for each pair of stops, the trip's time in ticks with one transfer penalty per leg,
plus its count of legs. A microsecond is `LEG_ROOM` ticks, so the legs sit in the low digits and one minimum
finds the quickest trip and, among equally quick ones, that with the fewest transfers. The values are whole
numbers in float64, which every CPU can vectorise.
"""

from typing import Any

import numpy as np

from ..kernels import inner, inner_leaf, leaf

LEG_ROOM = 2**14
MICROSECONDS_PER_MINUTE = 60e6
MINUTES_PER_TICK = 1 / (MICROSECONDS_PER_MINUTE * LEG_ROOM)
NO_PATH = 1e30


@leaf
def to_ticks(minutes: Any) -> float:
    return np.rint(minutes * MICROSECONDS_PER_MINUTE) * LEG_ROOM


@inner_leaf
def trip_minutes(trip: float, transfer_minutes: float) -> float:
    return trip * MINUTES_PER_TICK - transfer_minutes


@inner_leaf
def clear_trips(trips: np.ndarray) -> None:
    for i in range(len(trips)):
        for j in range(len(trips)):
            trips[i, j] = 0.0 if i == j else NO_PATH


@inner_leaf
def add_rides(trips: np.ndarray, route: np.ndarray, minutes: np.ndarray, transfer_minutes: float) -> None:
    """Offer one leg, each way, between every two stops of the route. `relax` then finds the transfers."""
    boarding = to_ticks(transfer_minutes) + 1
    for last in range(1, len(route)):
        b = route[last]
        out = back = boarding
        for first in range(last - 1, -1, -1):
            a, after = route[first], route[first + 1]
            out += to_ticks(minutes[a, after])
            back += to_ticks(minutes[after, a])
            trips[a, b] = min(trips[a, b], out)
            trips[b, a] = min(trips[b, a], back)


@inner
def relax(matrix: np.ndarray, via: int) -> None:
    """One round of Floyd-Warshall: let every pair go by way of `via`."""
    onward = matrix[via].copy()  # A view could overlap the row being written, and LLVM would not vectorise.
    for i in range(len(matrix)):
        to_via = matrix[i, via]
        if to_via < NO_PATH:
            for j in range(len(matrix)):
                matrix[i, j] = min(matrix[i, j], to_via + onward[j])


@inner
def relax_extension(trips: np.ndarray, old: np.ndarray, new: np.ndarray) -> None:
    """Make the trips quickest again, after a route over the `old` stops has been given rides to `new` ones.

    Each such ride has a new stop at one end. So once the trips to and from the new stops allow for a
    transfer at an old one, only the new stops need a round of `relax`.
    """
    for i in range(len(trips)):
        for stop in new:
            quickest = trips[i, stop]
            for via in old:
                quickest = min(quickest, trips[i, via] + trips[via, stop])
            trips[i, stop] = quickest
    for stop in new:
        for via in old:
            ride = trips[stop, via]
            for j in range(len(trips)):
                trips[stop, j] = min(trips[stop, j], ride + trips[via, j])
    for stop in new:
        relax(trips, np.int64(stop))  # pyright: ignore[reportArgumentType]


@leaf
def transfer_percentages(trips: np.ndarray, demand: np.ndarray) -> tuple[float, float, float, float]:
    """The demand that makes no transfer, one, two, and more or has no path."""
    d0 = d1 = d2 = dun = 0.0
    for i in range(len(trips)):
        for j in range(len(trips)):
            trip, riders = trips[i, j], demand[i, j]
            legs = trip - np.floor(trip / LEG_ROOM) * LEG_ROOM if trip < NO_PATH else 4.0
            d0 += riders * (legs <= 1)
            d1 += riders * (legs == 2)
            d2 += riders * (legs == 3)
            dun += riders * (legs > 3)
    total = d0 + d1 + d2 + dun
    return 100 * (d0 / total), 100 * (d1 / total), 100 * (d2 / total), 100 * (dun / total)
