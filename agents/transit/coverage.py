"""Features that say how a move would connect the city, and what the route would then cost to run."""

from typing import NamedTuple

import numpy as np

from ...envs.transit.look_ahead import hops_to_another_part, joins_a_part
from ...envs.transit.state import Episode, current_route
from ...problems.kernels import inner, inner_leaf
from ...problems.transit.tables import Tables
from .line import follow, last_position, new_line, write
from .survey import Survey

COSTS = 5
COVERAGE_FEATURES = 2 * COSTS + 9
FRESH_STOP_PRIZE = 1.0  # In mean streets, as are all times here.
DEAD_END_PRICE = 3.0  # For each stop that a route stays short.


class Frontier(NamedTuple):
    """What is left to connect, per stop."""

    fresh: np.ndarray  # is it on no route?
    fresh_neighbours: np.ndarray
    tree_streets: np.ndarray  # streets of a minimum spanning tree that lead from it to another part
    hops: np.ndarray  # to another part


@inner
def find_frontier(episode: Episode, survey: Survey) -> Frontier:
    tables, part, network = episode.tables, episode.part, episode.network
    n = len(part)
    fresh, fresh_neighbours, tree_streets = np.ones(n, np.bool_), np.zeros(n), np.zeros(n)
    for index in range(len(network.lengths)):
        for stop in network.stops[index, : network.lengths[index]]:
            fresh[stop] = False
    for stop in range(n):
        for neighbour in tables.neighbours[stop, : tables.degree[stop]]:
            fresh_neighbours[stop] += fresh[neighbour]
            on_tree = survey.street[stop, neighbour] <= survey.bottleneck[stop, neighbour]
            tree_streets[stop] += on_tree and part[stop] != part[neighbour]
    return Frontier(
        fresh, fresh_neighbours, tree_streets, hops_to_another_part(tables, part, current_route(episode))
    )


@inner
def describe_coverage(
    episode: Episode, survey: Survey, frontier: Frontier, moves: np.ndarray, out: np.ndarray
) -> None:
    tables, tally, route = episode.tables, episode.tally, current_route(episode)
    size = episode.network.stops.shape[1]
    line = new_line(size)
    path, seen_by = line.stops[len(route) :], np.full(len(episode.part), -1)
    joins, saved, lonely = np.zeros(size + 1), np.zeros(size + 1), np.zeros(size + 1)
    for index in range(len(moves)):
        follow(line, survey.street, route, moves, index)
        length, last = moves[index].length, last_position(route, moves[index])
        far, other = line.stops[last], line.stops[0]
        if length:
            joined = joins_a_part(episode.part, other, path, length)
            joins[length] = joins[length - 1] + joined
            saved[length] = saved[length - 1] + (
                survey.bottleneck[line.stops[last - 1], far] if joined else 0
            )
            lonely[length] = lonely[length - 1] + frontier.fresh[far] / (1 + frontier.fresh_neighbours[far])
        streets = max(last - max(len(route) - 1, 0), 1)
        added = np.float64(line.clock[last] - line.clock[max(len(route) - 1, 0)])
        waste = added - saved[length]

        cheap = covering = found = 0.0
        if tally.alpha < 1 and last + 1 < tally.min_stops:
            stops = line.stops[: last + 1]
            cheap, _ = _finish(tables, survey, frontier, stops, tally.min_stops, 0.0, seen_by, 2 * index)
            covering = cheap
            if tally.parts > 1:
                prize = FRESH_STOP_PRIZE
                covering, found = _finish(
                    tables, survey, frontier, stops, tally.min_stops, prize, seen_by, 2 * index + 1
                )
        covering -= FRESH_STOP_PRIZE * (joins[length] + found)
        costs = (added / streets, waste / streets, waste / 2, (added + cheap) / 2, (added + covering) / 2)
        write(out[index], 0, costs)
        owed = tally.parts - joins[length] - tally.parts_due
        shape = (
            joins[length] / streets,
            np.sqrt(joins[length]) / 2,
            min(joins[length] + found, 16) / 8,
            1.0 * (owed <= 0),
            1.0 * (joins[length] == tally.parts - 1),
            1.0 * (tally.parts - joins[length] < tally.routes - tally.route),  # Some route will join nothing.
            min(lonely[length], 3.0),
            lonely[length] / streets,
            np.float64(survey.drive[other, far]) / line.clock[last] if last else 1.0,
        )
        write(out[index], 2 * COSTS, shape)
    _rescale(out)


@inner_leaf
def _finish(
    tables: Tables,
    survey: Survey,
    frontier: Frontier,
    stops: np.ndarray,
    min_stops: int,
    prize: float,
    seen_by: np.ndarray,
    search: int,
) -> tuple[float, float]:
    """The time and the fresh stops added by growing the route to `min_stops`, cheapest street first."""
    for stop in stops:
        seen_by[stop] = search
    head, tail, time, found = stops[0], stops[-1], 0.0, 0.0
    for missing in range(min_stops - len(stops), 0, -1):
        best, start, end = np.inf, -1, -1
        for tip in (tail, head):
            for slot in range(tables.degree[tip]):
                neighbour = tables.neighbours[tip, slot]
                if survey.street[tip, neighbour] - prize >= best:
                    break
                price = survey.street[tip, neighbour] - prize * frontier.fresh[neighbour]
                if seen_by[neighbour] != search and price < best:
                    best, start, end = price, tip, neighbour
        if end < 0:
            return time + DEAD_END_PRICE * missing, found
        seen_by[end], time, found = search, time + survey.street[start, end], found + frontier.fresh[end]
        head, tail = (head, end) if start == tail else (end, tail)
    return time, found


@inner
def _rescale(out: np.ndarray) -> None:
    """Give each cost twice: as it is, and by how close it comes to the best move's."""
    best = np.full(COSTS, np.inf, np.float32)
    for index in range(len(out)):
        for column in range(COSTS):
            best[column] = min(best[column], out[index, column])
    for index in range(len(out)):
        for column in range(COSTS):
            cost = out[index, column]
            out[index, column] = min(max(cost, -8), 8)
            out[index, COSTS + column] = 2 / (1 + 4 * (cost - best[column]))
