"""The transit solvers. Each uses one core unless it says otherwise."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy.sparse.csgraph import floyd_warshall

from ...eval.transit import run_solver
from ...problems.errors import WaygymError
from ...problems.solving import Budget
from ...problems.transit import (
    OBJECTIVES,
    City,
    CityGenerator,
    Limits,
    Network,
    Problem,
    load_city,
    load_problem,
    score,
)
from ..methods import solver
from . import Options
from .timing import Measure, median_seconds


def measures(_: str, options: Options) -> Iterator[Measure]:
    city, seconds = large_city(), options.seconds
    assert city.limits
    for objective, alpha in OBJECTIVES.items():
        yield _rollout(f"greedy {objective} rollout, {city.name}", Problem(city, city.limits, alpha), seconds)
    yield _scoring(Problem(city, city.limits), seconds)
    yield from _annealing(city, seconds)


def large_city() -> City:
    """Mumford3, or where it cannot be had a generated city of its size, under another name."""
    try:
        return load_city("mumford3")
    except WaygymError as error:
        warnings.warn(f"timing a generated city in place of mumford3: {error}", stacklevel=2)
    city = CityGenerator(127, side_km=40)(np.random.default_rng(0))
    return City(city.minutes, city.demand, city.xy, name="127 generated stops", limits=Limits(60, 12, 25))


def _rollout(name: str, problem: Problem, seconds: float) -> Measure:
    planner = solver("transit", "lp")
    return Measure(name, median_seconds(lambda: planner(problem), seconds), "s")


def _annealing(city: City, seconds: float) -> Iterator[Measure]:
    def rate(city: City, threads: int) -> float:
        problem, annealer = load_problem(city), solver("transit", "anneal")
        outcome = run_solver(annealer, problem, budget=Budget(2 * seconds, threads=threads))
        return outcome.result.candidates / outcome.seconds

    jitter = np.triu(np.random.default_rng(0).uniform(-0.3, 0.3, city.minutes.shape), 1)
    fractional = City(city.minutes + jitter + jitter.T, city.demand, city.xy, limits=city.limits)
    # Taking turns, and the best of three, keeps a busy spell of the machine out of the ratios.
    runs = [(city, 1), (fractional, 1), (city, 2)]
    plain, with_fractions, threaded = np.max(
        [[rate(*run) for run in runs] for _ in range(3)], axis=0
    ).tolist()
    name, unit = f"anneal, {city.name}", "candidates/s"
    yield Measure(name, plain, unit)
    yield Measure(f"{name}, fractional times", with_fractions, unit, "whole minutes", plain)
    yield Measure(f"{name}, 2 threads", threaded, unit, "1 thread", plain)


def _scoring(problem: Problem, seconds: float) -> Measure:
    network = solver("transit", "lp")(problem).solution
    assert np.isclose(score(problem, network).att, _att_by_scipy(problem, network))
    ours = 1 / median_seconds(lambda: score(problem, network), seconds)
    peer = 1 / median_seconds(lambda: _att_by_scipy(problem, network), seconds)
    return Measure(f"score, {problem.city.name}", ours, "networks/s", "NumPy and SciPy, ATT only", peer)


def _att_by_scipy(problem: Problem, network: Network) -> float:
    city, penalty = problem.city, problem.transfer_minutes
    legs = np.full_like(city.minutes, np.inf)
    for route in map(city.positions, network):
        clock = np.concatenate([[0], city.minutes[route[:-1], route[1:]].cumsum()])
        pairs = np.ix_(route, route)
        legs[pairs] = np.minimum(legs[pairs], np.abs(clock - clock[:, None]) + penalty)
    return float((floyd_warshall(legs) * city.tables.demand).sum() - penalty)
