"""Method `phh`: Ahmed et al.'s sequence-based hyper-heuristic with great deluge acceptance (SS-GD)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, kernel
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem
from ...problems.transit.answers import checked_start, feasible
from ...problems.transit.cost import Routes
from ...problems.transit.scoring import pack, unpack
from ..dice import new_dice, uniform, weighted
from .judging import Judge, copy_network, judge_cost, new_judge, same_route
from .repair import MOVES, Bench, apply_move, construct, new_bench, repair, settle, touched_violations

PAPER_ITERATIONS = {30: 5_000_000, 70: 3_000_000, 110: 524_000, 127: 365_000}  # By the city's stops.
GO_ON, END = 0, 1


class Learning(NamedTuple):
    follows: np.ndarray  # (move, move) how often the second came after the first in a sequence that won
    ends: np.ndarray  # (move, 2) how often such a sequence went on after the move, and ended with it
    sequence: np.ndarray  # the moves drawn and not yet applied
    cursor: np.ndarray  # how many those are, and the last move drawn
    costs: np.ndarray  # of the current network and of the best


@dataclass(frozen=True)
class HyperHeuristic:
    """A solver. An iteration draws one move; by default it makes the paper's count for the city's size."""

    floor: float = 0.0
    """The cost to which the water level falls from the start's: the paper's f0."""

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        city, limits, start = problem.city, problem.limits, checked_start(problem, start)
        with Search("hyper-heuristic", budget, paper_iterations(len(city))) as search:
            judge = new_judge(problem)
            network, best = (pack(city, start, limits.routes, len(city) + 1) for _ in range(2))
            construct(judge, network, len(start))
            bench = new_bench(network, new_dice(np.random.default_rng(seed)))
            repair(judge, bench, search)
            copy_network(network, best)
            feasible(problem, search.result(unpack(city, best), 0))

            top, _ = judge_cost(judge, network, np.inf)
            counts = (1 - np.eye(MOVES), np.ones((MOVES, 2)))
            learning = Learning(*counts, np.zeros(256, int), np.zeros(2, int), np.full(2, top))
            candidates = 0
            search.note(top)
            for count in search.slices(1, max(2 * 10**10 // len(city) ** 3, 1), steps=1000):
                level = self.floor + (top - self.floor) * (1 - search.share)
                candidates += _flood(judge, bench, best, learning, level, count)
                search.note(learning.costs[1])
        return search.result(unpack(city, best), candidates)


def paper_iterations(stops: int) -> int:
    """The paper's on its four cities, interpolated between, and falling with a score's n^3 work beyond."""
    sizes, counts = zip(*PAPER_ITERATIONS.items(), strict=True)
    return max(round(np.interp(stops, sizes, counts) * min(sizes[-1] / stops, 1) ** 3), 1000)


@kernel
def _flood(
    judge: Judge, bench: Bench, best: Routes, learning: Learning, level: float, iterations: int
) -> int:
    cursor, costs, candidates = learning.cursor, learning.costs, 0
    for _ in range(iterations):
        move = cursor[1] = learning.sequence[cursor[0]] = weighted(bench.dice, learning.follows[cursor[1]])
        cursor[0] += 1
        ends = learning.ends[move]
        if uniform(bench.dice) * (ends[GO_ON] + ends[END]) > ends[END] and cursor[0] < len(learning.sequence):
            continue
        length, cursor[0] = cursor[0], 0
        for index in range(length):
            apply_move(bench, learning.sequence[index], len(judge.trips))
        accept = False
        if touched_violations(judge, bench.trial, bench.touched) == 0 and _differs(bench):
            candidates += 1
            cost, is_feasible = judge_cost(judge, bench.trial, max(level, costs[0]))
            accept = is_feasible and cost <= max(level, costs[0])
            if accept:
                costs[0] = cost
            if accept and cost < costs[1]:
                costs[1] = cost
                copy_network(bench.trial, best)
                _reward(learning, length)
        settle(bench, accept)
    return candidates


@inner_leaf
def _reward(learning: Learning, length: int) -> None:
    sequence = learning.sequence
    for index in range(length - 1):
        learning.follows[sequence[index], sequence[index + 1]] += 1
        learning.ends[sequence[index], GO_ON] += 1
    learning.ends[sequence[length - 1], END] += 1


@inner_leaf
def _differs(bench: Bench) -> bool:
    for index in range(len(bench.touched)):
        if bench.touched[index] and not same_route(bench.trial, index, bench.network, index):
            return True
    return False
