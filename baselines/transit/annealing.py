"""One replica's Metropolis walk. It keeps to one or two routes for a spell, as that is quick to score."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, kernel
from ...problems.transit import Problem
from ...problems.transit.cost import Routes, route_at, route_minutes
from ..dice import below, uniform
from .edits import Guide
from .judging import copy_network, copy_route
from .parts import count_joins, label_parts
from .proposals import Drafts, find_partner, new_drafts, propose
from .quick_trips import Ticks, Trips, board, leave_out, new_trips, time_saved

PAIR_SHARE = 0.1  # Of the spells, those on two routes that meet.
# The trips that begin on a route are far quicker to time than all trips. If this share of the loss on them
# would be enough, a candidate is turned down at once. That may miss a good move; scores stay exact.
GLIMPSE_TRUST = 0.4
SMALL_CITY = 32  # Stops. Up to here, the glimpse saves little time and hides narrow optima.


class Walker(NamedTuple):
    """What one thread needs to walk."""

    trips: Trips
    part: np.ndarray
    met_by: np.ndarray
    old: Routes  # the routes in focus
    new: Routes
    drafts: Drafts


class Climate(NamedTuple):
    temperature: float
    kept: int  # how many routes at the front of the network never change
    spell: int  # attempts per focus


def new_walker(problem: Problem, ticks: Ticks) -> Walker:
    n = len(problem.city)
    old, new = (Routes(np.zeros((2, n), np.int16), np.zeros(2, np.int64)) for _ in range(2))
    return Walker(new_trips(ticks), np.zeros(n, np.int64), np.zeros(n, np.int8), old, new, new_drafts(n))


@kernel
def walk(
    guide: Guide,
    walker: Walker,
    climate: Climate,
    network: Routes,
    library: Routes,
    best: Routes,
    energies: np.ndarray,
    attempts: int,
) -> int:
    """Change `network`, with stretches borrowed also from `library`, and return the candidates judged.

    `energies` holds the network's and that of `best`, and follows both.
    """
    candidates, dice = 0, guide.dice
    for done in range(0, attempts, climate.spell):
        first, second = climate.kept + below(dice, len(network.lengths) - climate.kept), -1
        if uniform(dice) < PAIR_SHARE:
            second = find_partner(network, first, climate.kept, walker.drafts.spare, dice)
        spell = min(climate.spell, attempts - done)
        judged, rise = _spell(guide, walker, network, library, first, second, climate.temperature, spell)
        candidates, energies[0] = candidates + judged, energies[0] + rise
        if energies[0] < energies[1]:
            energies[1] = energies[0]
            copy_network(network, best)
    return candidates


@inner_leaf
def _spell(
    guide: Guide,
    walker: Walker,
    network: Routes,
    library: Routes,
    first: int,
    second: int,
    temperature: float,
    attempts: int,
) -> tuple[int, float]:
    prices, count = guide.prices, 1 if second < 0 else 2
    old = Routes(walker.old.stops[:count], walker.old.lengths[:count])
    new = Routes(walker.new.stops[:count], walker.new.lengths[:count])
    for slot in range(count):
        copy_route(network, second if slot else first, old, slot)
    parts = label_parts(walker.part, network, first, second)
    if prices.att:
        leave_out(walker.trips, guide.ticks, network, first, second)
    rtt, joins = _minutes_and_joins(guide, walker, old, parts)
    stops, glimpse = board(walker.trips, guide.ticks, old) if prices.att else (0, 0.0)
    saved = time_saved(walker.trips, guide.ticks, stops) if prices.att else 0.0

    candidates, total_rise = 0, 0.0
    for _ in range(attempts):
        if not propose(guide, walker.drafts, network, library, old, new):
            continue
        candidates += 1
        new_rtt, new_joins = _minutes_and_joins(guide, walker, new, parts)
        rise = prices.rtt * (new_rtt - rtt) - prices.part * (new_joins - joins)
        allowed = -temperature * np.log(uniform(guide.dice))
        if rise - prices.att * guide.ticks.horizon > allowed:  # No saving could make up for it.
            continue
        stops, new_glimpse = board(walker.trips, guide.ticks, new) if prices.att else (0, 0.0)
        likely_loss = GLIMPSE_TRUST * prices.att * (glimpse - new_glimpse)
        if len(walker.part) > SMALL_CITY and likely_loss > 0 and rise + likely_loss > allowed + temperature:
            continue
        new_saved = time_saved(walker.trips, guide.ticks, stops) if prices.att else 0.0
        rise -= prices.att * (new_saved - saved)
        if rise <= allowed:
            rtt, joins, saved, total_rise = new_rtt, new_joins, new_saved, total_rise + rise
            glimpse = new_glimpse
            copy_network(new, old)
    for slot in range(count):
        copy_route(old, slot, network, second if slot else first)
    return candidates, total_rise


@inner_leaf
def _minutes_and_joins(guide: Guide, walker: Walker, focus: Routes, parts: int) -> tuple[float, int]:
    minutes = 0.0
    for slot in range(len(focus.lengths)):
        minutes += route_minutes(guide.tables, route_at(focus, slot))
    return minutes, count_joins(walker.part, focus, walker.met_by) if parts > 1 else 0
