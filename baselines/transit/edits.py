"""The annealer's moves. Each writes a draft from the old route; `fit` then gives it a legal shape."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, leaf
from ...problems.transit.cost import Terms
from ...problems.transit.tables import Tables, two_way
from ..dice import below
from .drafts import Draft, any_neighbour, drive_to, follow, free_neighbour, holds, place_of, push, reverse
from .quick_trips import Ticks


class Prices(NamedTuple):
    att: float  # per minute; at 0, trips are not worked out
    rtt: float  # per minute
    part: float  # per connected part of the network


class Guide(NamedTuple):
    """What the moves know of the city, and of the network without the routes in focus."""

    tables: Tables
    terms: Terms
    ticks: Ticks
    outward: np.ndarray  # its trips, if they have a price
    part: np.ndarray  # its connected parts
    prices: Prices
    dice: np.ndarray


class Meeting(NamedTuple):
    """The places, on my route and on theirs, where I change to theirs and where I change back."""

    mine: int  # -1 if the routes do not meet
    theirs: int
    mine_later: int  # -1 if I stay on theirs, and `theirs_later` is one of its ends
    theirs_later: int
    backward: bool  # do I run my route from its last stop?


NO_MEETING = Meeting(-1, -1, -1, -1, False)


@inner_leaf
def shift(guide: Guide, draft: Draft, old: np.ndarray) -> int:
    """Drop a few stops at the ends."""
    first = min(max(below(guide.dice, 5) - 2, 0), len(old) - 1)
    return follow(draft, 0, old, first, max(len(old) - 1 - below(guide.dice, 4), first))


@inner_leaf
def detour(guide: Guide, draft: Draft, old: np.ndarray) -> int:
    """Replace a few streets by a short random walk and the way back to the route."""
    tables, dice, last = guide.tables, guide.dice, len(old) - 1
    leave = below(dice, last)
    rejoin = min(leave + 1 + min(below(dice, 5), below(dice, 5)), last)
    length = follow(draft, 0, old, 0, leave)
    for _ in range((below(dice, 5) + 1) // 2):
        stop = free_neighbour(draft, length, tables, dice)
        length = push(draft, length, stop) if stop >= 0 else length
    return _rejoin(tables, draft, length, old, rejoin)


@inner_leaf
def uncross(guide: Guide, draft: Draft, old: np.ndarray) -> int:
    """Take a street to a later stop of the route, run the stretch between backwards, and go on (2-opt)."""
    tables, last = guide.tables, len(old) - 1
    leave = below(guide.dice, last)
    length = follow(draft, 0, old, 0, last)
    stop = any_neighbour(tables, guide.dice, old[leave])
    turn = place_of(draft, stop)
    if not holds(draft, length, stop) or turn <= leave + 1:
        return 0
    reverse(draft, leave + 1, turn + 1)
    return length if turn == last else _rejoin(tables, draft, turn + 1, old, turn + 1)


@inner_leaf
def new_tail(guide: Guide, draft: Draft, old: np.ndarray) -> int:
    """Cut the route anywhere, and head for a stop that the kept part's passengers reach slowly."""
    length = follow(draft, 0, old, 0, below(guide.dice, len(old)))
    return _head_for_demand(guide, draft, length, len(old))


@inner_leaf
def new_route(guide: Guide, draft: Draft, size: int) -> int:
    return _head_for_demand(guide, draft, push(draft, 0, below(guide.dice, len(guide.part))), size)


@inner_leaf
def meet(dice: np.ndarray, old: np.ndarray, other: np.ndarray, spare: Draft) -> Meeting:
    """At a random shared stop and, half the time, at one a little further on."""
    length, start = follow(spare, 0, other, 0, len(other) - 1), below(dice, len(old))
    for offset in range(len(old)):
        mine = start + offset if start + offset < len(old) else start + offset - len(old)
        if holds(spare, length, old[mine]):
            theirs = place_of(spare, old[mine])
            for later in range(mine + 2 + below(dice, 4), len(old) * below(dice, 2)):
                if holds(spare, length, old[later]):
                    return Meeting(mine, theirs, later, place_of(spare, old[later]), False)
            return Meeting(mine, theirs, -1, below(dice, 2) * (length - 1), False)
    return NO_MEETING


@inner_leaf
def seen_from_other(meeting: Meeting, my_length: int) -> Meeting:
    """The splice that gives the other route what mine gave up."""
    mine, theirs, mine_later, theirs_later, _ = meeting
    backward = theirs_later < theirs or theirs_later == 0
    if mine_later < 0:
        return Meeting(theirs, mine, -1, my_length - 1, backward)
    return Meeting(theirs, mine, theirs_later, mine_later, backward)


@inner_leaf
def splice(draft: Draft, old: np.ndarray, other: np.ndarray, meeting: Meeting) -> int:
    start, end = (len(old) - 1, 0) if meeting.backward else (0, len(old) - 1)
    length = follow(draft, 0, old, start, meeting.mine)
    length = follow(draft, length, other, meeting.theirs, meeting.theirs_later)
    return length if meeting.mine_later < 0 else follow(draft, length, old, meeting.mine_later, end)


@leaf
def fit(guide: Guide, draft: Draft, length: int, size: int) -> int:
    """Trim or grow the ends to about `size` stops, within the limits and to terminals, if it can."""
    terms, terminal, dice = guide.terms, guide.tables.terminal, guide.dice
    size = min(max(size, terms.min_stops), terms.max_stops)
    change = size - length
    at_back = change * below(dice, 2) if below(dice, 4) else change * below(dice, 9) // 8
    for goal in (length + at_back, size):
        length = min(length, goal)
        while length < goal or (length < terms.max_stops and not terminal[draft.stops[length - 1]]):
            stop = _promising_neighbour(guide, draft, length)
            if stop < 0:
                break
            length = push(draft, length, stop)
        while length > 1 and not terminal[draft.stops[length - 1]]:
            length -= 1
        reverse(draft, 0, length)
    return length


@inner_leaf
def _rejoin(tables: Tables, draft: Draft, length: int, old: np.ndarray, place: int) -> int:
    if tables.minutes[draft.stops[length - 1], old[place]] == np.inf:
        length = drive_to(draft, length, tables, old[place])
    return follow(draft, length, old, place, len(old) - 1)


@inner_leaf
def _head_for_demand(guide: Guide, draft: Draft, length: int, size: int) -> int:
    origin, best, most = draft.stops[below(guide.dice, length)], 0, -np.inf
    for _ in range(4):
        target = below(guide.dice, len(guide.part))
        need = 1.0 * (guide.part[target] != guide.part[origin])
        if guide.prices.att:
            need = _saving(guide, origin, target, guide.ticks.drive[origin, target])
        if need > most:
            best, most = target, need
    return min(drive_to(draft, length, guide.tables, best), max(size, length + 1))


@inner_leaf
def _promising_neighbour(guide: Guide, draft: Draft, length: int) -> int:
    """The best of one to three random ones, by the direct trips and the new parts that it brings."""
    tip, best, most, rivals = draft.stops[length - 1], -1, -np.inf, 1 + below(guide.dice, 3)
    saving_price = 2 * guide.prices.att * guide.ticks.minutes  # Both ways.
    for _ in range(rivals):
        stop = free_neighbour(draft, length, guide.tables, guide.dice)
        if stop < 0 or rivals == 1:
            return stop
        worth = -guide.prices.rtt * two_way(guide.tables.minutes, tip, stop)
        if guide.prices.att:
            ride, after = 0, stop
            for place in range(length - 1, max(length - 13, -1), -1):
                ride += guide.ticks.street[np.uint32(after), np.uint32(draft.stops[place])]
                after = draft.stops[place]
                worth += saving_price * _saving(guide, stop, after, ride)
        elif guide.part[stop] != guide.part[tip]:
            worth /= 4
        if worth > most:
            best, most = stop, worth
    return best


@inner_leaf
def _saving(guide: Guide, origin: int, target: int, ride: int) -> float:
    a, b = np.uint32(origin), np.uint32(target)
    return guide.ticks.arrivals[b, a] * max(np.int64(guide.outward[a, b]) - ride - guide.ticks.boarding, 0)
