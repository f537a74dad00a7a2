"""Features that estimate how much trip time each move would save."""

import numpy as np

from ...envs.transit.state import Episode, current_route
from ...problems.kernels import inner, inner_leaf
from ...problems.transit.trips import trip_minutes
from .line import Line, follow, last_position, new_line, write
from .survey import Survey

MEASURES = 7
RIDER_FEATURES = 2 * MEASURES
ZERO = np.float32(0)


@inner
def expect_trips(episode: Episode, survey: Survey, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Trip times, and each stop's demand-weighted delay over driving in units of `slack`.

    Later routes will serve most pairs within two transfers, so no trip is expected to take longer than that.
    """
    n, transfer_minutes = len(episode.part), episode.tally.transfer_minutes
    expected, delay = np.empty((n, n), np.float32), np.empty(n)
    allowance = np.float32(2 * slack(transfer_minutes / unit))
    for i in range(n):
        total = ZERO
        for j in range(n):
            trip = np.float32(trip_minutes(episode.trips[i, j], transfer_minutes) * (1 / unit))
            expected[i, j] = max(min(trip, survey.drive[i, j] + allowance), survey.drive[i, j])
            total += survey.demand[i, j] * (expected[i, j] - survey.drive[i, j])
        delay[i] = 2 * total / (n * allowance)
    return expected, delay


@inner_leaf
def slack(transfer: float) -> float:
    """What a transfer costs a trip. Even a free one usually means a detour."""
    return max(transfer, 0.25)


@inner
def describe_savings(
    episode: Episode, survey: Survey, unit: float, expected: np.ndarray, moves: np.ndarray, out: np.ndarray
) -> None:
    route, size = current_route(episode), episode.network.stops.shape[1]
    transfer = np.float32(episode.tally.transfer_minutes / unit)
    one_transfer = np.float32(slack(episode.tally.transfer_minutes / unit))
    line = new_line(size)
    aboard, riding = np.zeros((size, len(expected)), np.float32), np.empty(len(expected), np.float32)
    sums = np.zeros((size + 1, 4), np.float32)
    for index in range(len(moves)):
        if follow(line, survey.street, route, moves, index):
            for position in range(len(route)):
                _ride_back(line, position, aboard, riding, survey, expected, transfer)
        length, last = moves[index].length, last_position(route, moves[index])
        if length == 0:
            continue
        back = _ride_back(line, last, aboard, riding, survey, expected, transfer)
        direct, sure, onward, ahead = _ride_out(line, last, survey, expected, transfer, one_transfer)
        for column, gain in enumerate((direct, sure, back - direct, onward)):
            sums[length, column] = sums[length - 1, column] + max(gain, ZERO)
        direct, sure, back, onward = sums[length, 0], sums[length, 1], sums[length, 2], sums[length, 3]
        total, per_stop = direct + back + onward, np.float32(1 / length)
        per_pair = np.float32(4 / max(length * (len(route) + last) / 2, 1))
        measures = (direct * per_stop, sure * per_stop, back * per_stop, onward * per_stop, total * per_stop)
        write(out[index], 0, (*measures, sure * per_pair, ahead))
    _rescale(out, one_transfer)


@inner_leaf
def _ride_back(
    line: Line,
    position: int,
    aboard: np.ndarray,
    riding: np.ndarray,
    survey: Survey,
    expected: np.ndarray,
    transfer: np.float32,
) -> np.float32:
    """The saving for trips that board at this stop and ride back along the line, perhaps to a transfer.

    Fills `aboard[position]`: the time to each stop for somebody who is on the bus here, heading back.
    """
    stop, saving = line.stops[position], ZERO
    street = line.clock[position] - line.clock[position - 1] if position else np.float32(np.inf)
    before = max(position - 1, 0)
    for target in range(len(expected)):
        riding[target] = aboard[before, target] + street
    for target in range(len(expected)):
        saving += survey.demand[stop, target] * max(expected[stop, target] - riding[target], ZERO)
        aboard[position, target] = min(riding[target], transfer + expected[stop, target])
    aboard[position, stop] = ZERO
    return saving


@inner_leaf
def _ride_out(
    line: Line,
    position: int,
    survey: Survey,
    expected: np.ndarray,
    transfer: np.float32,
    one_transfer: np.float32,
) -> tuple[np.float32, np.float32, np.float32, np.float32]:
    """Savings for trips that board earlier on the line and ride to this stop.

    They are: for those that end here; the part of that which no later one-transfer trip can take away;
    for those that transfer here; and what could be saved if the line went on to every stop.
    """
    stop = line.stops[position]
    direct = sure = onward = ahead = ZERO
    for boarded in range(position):
        origin, ride = line.stops[boarded], line.clock[position] - line.clock[boarded]
        saving = expected[origin, stop] - ride
        if saving <= 0:
            continue
        direct += survey.demand[origin, stop] * saving
        margin = min(saving, survey.drive[origin, stop] + one_transfer - ride)
        sure += survey.demand[origin, stop] * max(margin, ZERO)
        before = line.stops[position - 1]
        change_before, change_here = (
            line.clock[position - 1] - line.clock[boarded] + transfer,
            ride + transfer,
        )
        for target in range(len(expected)):
            riders, known = survey.demand[origin, target], expected[origin, target]
            best = min(known, change_before + expected[before, target])
            onward += riders * max(best - change_here - expected[stop, target], ZERO)
            ahead += riders * max(known - ride - survey.drive[stop, target], ZERO)
    return direct, sure, onward, (ahead - direct) * np.float32(8 / len(expected))


@inner
def _rescale(out: np.ndarray, one_transfer: np.float32) -> None:
    """Give each measure twice: compressed, and as a share of the best move's."""
    best = np.full(MEASURES, 1e-6, np.float32)
    for index in range(len(out)):
        for column in range(MEASURES):
            best[column] = max(best[column], out[index, column])
    for index in range(len(out)):
        for column in range(MEASURES):
            saving = max(out[index, column], ZERO)
            out[index, column] = min(np.sqrt(saving / one_transfer) * np.float32(0.3), np.float32(4))
            out[index, MEASURES + column] = np.float32(2) * saving / best[column]
