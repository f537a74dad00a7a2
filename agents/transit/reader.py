"""The policy's inputs. A choice's features describe the state, its shape, its coverage and its savings."""

import numpy as np

from ...envs.batch import Batch
from ...envs.transit.look_ahead import other_end
from ...envs.transit.state import BACK, HALT, MOVE, Episode, State, action_of, current_route, episode_at
from ...problems.kernels import inner, kernel
from ...problems.transit.cost import route_minutes
from ..policy import Choices, Graph
from .coverage import COVERAGE_FEATURES, Frontier, describe_coverage, find_frontier
from .line import write
from .riders import RIDER_FEATURES, describe_savings, expect_trips
from .survey import Survey, survey_at, survey_city

CONTEXT = 17
HALTS = CONTEXT  # The column that is 1 for a halt.
END_FEATURES = 5
COVERAGE_START = CONTEXT + 6 + 2 * END_FEATURES
RIDERS_START = COVERAGE_START + COVERAGE_FEATURES
FEATURES = RIDERS_START + RIDER_FEATURES


class TransitReader:
    """Offers the halt and the legal paths of at most `reach` stops (`opening_reach` for an empty route)."""

    def __init__(self, batch: Batch[State], opening_reach: int, reach: int) -> None:
        self.state, self.reaches = batch.state, (opening_reach, reach)
        # Rollouts of one city share its survey and its embeddings.
        cities = [scenario.problem.city for scenario in batch.scenarios]
        numbers = {city: number for number, city in enumerate(dict.fromkeys(cities))}
        self.city_of = np.array([numbers[city] for city in cities])
        units, surveys, graphs = zip(*(survey_city(city.tables) for city in numbers), strict=True)
        self.units, self.surveys = np.array(units), Survey(*map(np.stack, zip(*surveys, strict=True)))
        self.graph = Graph(
            np.concatenate([graph.nodes for graph in graphs]),
            np.hstack([graph.links + number * len(graph.nodes) for number, graph in enumerate(graphs)]),
            np.concatenate([graph.link_features for graph in graphs]),
        )

    def choices(self, first: int, last: int) -> Choices:
        episodes, done = self.state.episodes, self.state.done
        return Choices(
            *_choices(episodes, done, self.surveys, self.units, self.city_of, self.reaches, first, last)
        )


@kernel
def _choices(
    episodes: Episode,
    done: np.ndarray,
    surveys: Survey,
    units: np.ndarray,
    city_of: np.ndarray,
    reaches: tuple[int, int],
    first: int,
    last: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    most = 0
    for row in range(first, last):
        most += episodes.tally[row].moves + 1
    moves, counts, total = np.empty(most, MOVE), np.zeros(last - first, np.int64), 0
    for row in range(first, last):
        if not done[row]:
            counts[row - first] = _shortlist(episode_at(episodes, row), reaches, moves[total:])
            total += counts[row - first]

    actions, nodes = np.empty(total, np.int64), np.empty((total, 2), np.int32)
    features, end = np.zeros((total, FEATURES), np.float32), 0
    for row in range(first, last):
        start, end = end, end + counts[row - first]
        episode, city = episode_at(episodes, row), city_of[row]
        route, n = current_route(episode), len(episode.part)
        for index in range(start, end):
            move = moves[index]
            actions[index] = action_of(move.end, move.near, move.far, n) if move.length else HALT
            # Each stop has two embeddings: as the growing end of a route, and as its other end.
            nodes[index, 0] = 2 * (city * n + move.far)
            nodes[index, 1] = 2 * (city * n + other_end(route, move)) + 1
        if end - start > 1:
            _describe(
                episode, survey_at(surveys, city), float(units[city]), moves[start:end], features[start:end]
            )
    return counts, actions, nodes, features


@inner
def _shortlist(episode: Episode, reaches: tuple[int, int], out: np.ndarray) -> int:
    """The halt comes first, as a move that adds nothing at the back."""
    route, count = current_route(episode), 0
    if episode.tally.can_halt:
        halt, count = out[0], 1
        halt.end, halt.near, halt.far, halt.length = BACK, route[-1], route[-1], 0
    reach = reaches[1] if len(route) else reaches[0]
    for index in range(episode.tally.moves):
        if episode.moves[index].length <= reach:
            out[count] = episode.moves[index]
            count += 1
    return count


@inner
def _describe(episode: Episode, survey: Survey, unit: float, moves: np.ndarray, out: np.ndarray) -> None:
    tally, route = episode.tally, current_route(episode)
    frontier, delay = find_frontier(episode, survey), np.zeros(len(episode.part))
    describe_coverage(episode, survey, frontier, moves, out[:, COVERAGE_START:RIDERS_START])
    if tally.alpha > 0:
        expected, delay = expect_trips(episode, survey, unit)
        describe_savings(episode, survey, unit, expected, moves, out[:, RIDERS_START:])
    context, ends = _context(episode, unit, delay.mean()), _end_features(episode, frontier, delay)
    for index in range(len(moves)):
        move, row = moves[index], out[index]
        size = len(route) + move.length
        shape = (
            1.0 * (move.length == 0),
            move.length / 4,
            1 / max(move.length, 1),
            size / tally.max_stops,
            1 / (1 + tally.max_stops - size),
            min(max(size - tally.min_stops, -4), 4) / 2,
        )
        write(row, 0, context)
        write(row, CONTEXT, shape)
        far, other, first = move.far, other_end(route, move), CONTEXT + len(shape)
        for column in range(END_FEATURES):
            row[first + column], row[first + END_FEATURES + column] = ends[far, column], ends[other, column]


@inner
def _context(episode: Episode, unit: float, delay: float) -> tuple[float, ...]:
    tally, route, n = episode.tally, current_route(episode), len(episode.part)
    left, minutes = tally.routes - tally.route, route_minutes(episode.tables, route)
    return (
        tally.alpha,
        tally.route / tally.routes,
        1 / left,
        1.0 * (len(route) == 0),
        len(route) / tally.max_stops,
        max(tally.min_stops - len(route), 0) / tally.min_stops,
        2 / tally.min_stops,
        min(tally.max_stops, 40) / 20,
        min(tally.transfer_minutes / unit, 4.0),
        min(tally.longest_drive / unit, 20.0) / 10,
        min(np.sqrt(left) * tally.max_stops / n, 4.0)
        / 2,  # How much of the city the rest can serve directly.
        (tally.parts - 1) / (n - 1),
        min((tally.parts - 1) / left, 8.0) / 4,
        min((tally.parts - 1) / (left * (tally.min_stops - 1)), 2.0),
        delay,
        min(minutes / unit / max(len(route) - 1, 1), 4.0),
        min((tally.rtt + minutes) / (tally.routes * tally.longest_drive), 4.0),
    )


@inner
def _end_features(episode: Episode, frontier: Frontier, delay: np.ndarray) -> np.ndarray:
    ends, usual_delay = np.empty((len(delay), END_FEATURES), np.float32), delay.mean() + 1e-9
    for stop in range(len(delay)):
        features = (
            min(frontier.fresh_neighbours[stop], 6.0) / 3,
            min(frontier.tree_streets[stop], 4.0) / 2,
            1 / frontier.hops[stop],
            min(delay[stop] / usual_delay, 4.0),
            1.0 - episode.tables.terminal[stop],
        )
        write(ends[stop], 0, features)
    return ends
