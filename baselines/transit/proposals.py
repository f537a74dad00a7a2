"""From the one or two routes in focus to a neighbouring candidate."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, kernel
from ...problems.transit.cost import Routes, route_at
from ..dice import below, uniform, weighted
from . import edits
from .drafts import Draft, follow, new_draft, push
from .edits import Guide
from .judging import copy_route, same_route

SHIFT, DETOUR, UNCROSS, NEW_TAIL, NEW_ROUTE, SPLICE, COPY, EXCHANGE = range(8)
MOVE_WEIGHTS = np.array([25.0, 40.0, 5.0, 5.0, 1.0, 20.0, 1.0])
EXCHANGE_SHARE = 0.5  # Of the moves, when two routes are in focus.
LIBRARY_SHARE = 0.5  # Of the borrowed stretches; the rest come from the replica's own network.
FREE_SIZE_SHARE = 0.75  # Of the edits; the rest are fitted to the route's old count of stops.
SEEDING_TRIES = 20_000


class Drafts(NamedTuple):
    main: Draft
    spare: Draft


def new_drafts(stops: int) -> Drafts:
    return Drafts(new_draft(stops), new_draft(stops))


@inner_leaf
def propose(guide: Guide, drafts: Drafts, network: Routes, library: Routes, old: Routes, new: Routes) -> bool:
    """Write a neighbour of `old` into `new`. Says whether it is legal in shape and differs."""
    dice, count = guide.dice, len(old.lengths)
    for slot in range(count):  # The moves work on a route's back end, so either end must get to be that.
        route = route_at(old, slot)
        for place in range(len(route) // 2 * below(dice, 2)):
            route[place], route[len(route) - 1 - place] = route[len(route) - 1 - place], route[place]
    exchange = count == 2 and uniform(dice) < EXCHANGE_SHARE
    move, edited = EXCHANGE if exchange else weighted(dice, MOVE_WEIGHTS), below(dice, count)
    source = library if uniform(dice) < LIBRARY_SHARE else network
    other = route_at(old, 1) if exchange else route_at(source, below(dice, len(source.lengths)))
    meeting = edits.NO_MEETING
    if move in (SPLICE, EXCHANGE):
        meeting = edits.meet(dice, route_at(old, 0 if exchange else edited), other, drafts.spare)
        if meeting.mine < 0:
            return False

    for slot in range(count):
        route = route_at(old, slot)
        if slot != edited and not exchange:
            copy_route(old, slot, new, slot)
            continue
        if exchange and slot == 1:
            length = edits.splice(
                drafts.main, route, route_at(old, 0), edits.seen_from_other(meeting, old.lengths[0])
            )
        else:
            length = _edit(move, guide, drafts.main, route, other, meeting)
        if length:
            length = edits.fit(guide, drafts.main, length, _size(move, guide, len(route), length))
        if not _keep_if_legal(guide, drafts.main, length, new, slot):
            return False
    unchanged = same_route(new, 0, old, 0) and same_route(new, count - 1, old, count - 1)
    return not (unchanged or (exchange and same_route(new, 0, old, 1) and same_route(new, 1, old, 0)))


@inner_leaf
def find_partner(network: Routes, first: int, kept: int, spare: Draft, dice: np.ndarray) -> int:
    """A changeable route that meets the first, or -1 if a few tries find none."""
    for _ in range(8):
        second = kept + below(dice, len(network.lengths) - kept)
        if (
            second != first
            and edits.meet(dice, route_at(network, first), route_at(network, second), spare).mine >= 0
        ):
            return second
    return -1


@kernel
def seed_routes(guide: Guide, draft: Draft, network: Routes, first: int) -> bool:
    """Fill the routes from `first` on with legal random walks. Says whether there is any legal route."""
    filled, length = first, 0
    for _ in range(SEEDING_TRIES + len(network.lengths)):
        if filled == len(network.lengths):
            break
        if length == 0:
            length = push(draft, 0, below(guide.dice, len(guide.part)))
        length = edits.fit(guide, draft, length, guide.terms.min_stops)
        if _keep_if_legal(guide, draft, length, network, filled):
            filled, length = filled + 1, 0
        else:  # Back out of the dead end, now and then all the way.
            length -= 1 + min(below(guide.dice, length), below(guide.dice, length))
    for index in range(filled, len(network.lengths) if filled else 0):
        copy_route(network, below(guide.dice, filled), network, index)
    return filled > 0


@inner_leaf
def _edit(
    move: int, guide: Guide, draft: Draft, route: np.ndarray, other: np.ndarray, meeting: edits.Meeting
) -> int:
    if move == SHIFT:
        return edits.shift(guide, draft, route)
    if move == DETOUR:
        return edits.detour(guide, draft, route)
    if move == UNCROSS:
        return edits.uncross(guide, draft, route)
    if move == NEW_TAIL:
        return edits.new_tail(guide, draft, route)
    if move == NEW_ROUTE:
        return edits.new_route(guide, draft, len(route))
    if move == COPY:
        return follow(draft, 0, other, 0, len(other) - 1)
    return edits.splice(draft, route, other, meeting)


@inner_leaf
def _size(move: int, guide: Guide, before: int, edited: int) -> int:
    """How many stops the edited route is fitted to."""
    if move == SHIFT:
        return before + (below(guide.dice, 3) - 1) * below(guide.dice, 2)
    return edited if move == COPY or uniform(guide.dice) < FREE_SIZE_SHARE else before


@inner_leaf
def _keep_if_legal(guide: Guide, draft: Draft, length: int, network: Routes, index: int) -> bool:
    terminal = guide.tables.terminal
    if length < guide.terms.min_stops or not (terminal[draft.stops[0]] and terminal[draft.stops[length - 1]]):
        return False
    network.lengths[index] = length
    for place in range(length):
        network.stops[index, place] = draft.stops[place]
    return True
