"""The trade-off between the passengers' time and the operator's."""

from dataclasses import replace
from itertools import pairwise

from ...problems.errors import require_count
from ...problems.solving import DEFAULT_BUDGET, Budget, Solver
from ...problems.transit import Network, Problem
from .harness import Outcome, run_solver


def pareto_front(
    solver: Solver[Problem, Network],
    problem: Problem,
    runs: int,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
) -> list[Outcome]:
    """The undominated networks of so many runs, by rising route time. Ctrl-C ends the runs early.

    The first two runs find the ends. Each later one takes the widest gap not yet tried, and weighs the
    objectives so that the networks on either side of it tie (Aneja and Nair's dichotomic search).
    """
    require_count("the number of runs", runs, least=2)
    front: list[Outcome] = []
    tried: set[tuple[Network, Network]] = set()
    for run in range(runs):
        alpha = run if run < 2 else _next_alpha(front, tried, problem.limits.routes)
        outcome = run_solver(solver, replace(problem, alpha=alpha), seed + run, budget)
        front = undominated([*front, outcome])
        if outcome.result.interrupted:
            break
    return front


def undominated(outcomes: list[Outcome]) -> list[Outcome]:
    front: list[Outcome] = []
    for outcome in sorted(outcomes, key=lambda outcome: (outcome.score.rtt, outcome.score.att)):
        if not front or outcome.score.att < front[-1].score.att:
            front.append(outcome)
    return front


def _next_alpha(front: list[Outcome], tried: set[tuple[Network, Network]], routes: int) -> float:
    gaps = {
        (a.routes, b.routes): (a.score.att - b.score.att, b.score.rtt - a.score.rtt)
        for a, b in pairwise(front)
    }
    if tried.issuperset(gaps):
        tried.clear()
    if not gaps:
        return 0.5
    widest = max((pair for pair in gaps if pair not in tried), key=lambda pair: gaps[pair][0] * gaps[pair][1])
    tried.add(widest)
    att, rtt = gaps[widest]
    return 2 * rtt / (2 * rtt + routes * att)
