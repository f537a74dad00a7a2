"""Seeded inputs at the edges of what is allowed: no solver may hang, overflow or give a wrong answer."""

from datetime import datetime

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from waygym.eval.route import Benchmark
from waygym.eval.transit import run_solver
from waygym.problems.route import Queries, Roads, Router, Traffic, euclidean, historical, landmark
from waygym.problems.route.sweeps import sweep
from waygym.problems.solving import Budget, InfeasibleError
from waygym.problems.tour import generate_city
from waygym.problems.transit import City, CityGenerator, Limits, Problem, score
from waygym.suite.methods import solver
from waygym.suite.tour.methods import NAMES

SCALES = {
    "as generated": lambda rng, shape: 1,
    "microseconds": lambda rng, shape: 1e-9,
    "years": lambda rng, shape: 2e4,
    "all sizes at once": lambda rng, shape: 10 ** rng.uniform(-8, 4, shape),
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("method", ["anneal", "phh", "pbco", "lp", "random"])
def test_transit_times_and_demand_of_any_size(method, scale):
    for seed, (stops, limits) in enumerate(
        [(2, Limits(1, 2, 2)), (3, Limits(9, 2, 10**6)), (14, Limits(5, 2, 9))]
    ):
        rng = np.random.default_rng(seed)
        plain = CityGenerator(stops, "mixed")(rng)
        minutes, demand = (
            values * SCALES[scale](rng, values.shape) for values in (plain.minutes, plain.demand)
        )
        for alpha, transfer_minutes in ((1, 0), (0, 5), (0.5, 1e6)):
            problem = Problem(City(minutes, demand**3), limits, alpha, transfer_minutes)
            budget = Budget(iterations={"anneal": 3000, "phh": 300}.get(method, 2))
            assert run_solver(solver("transit", method), problem, seed, budget).score.feasible


def test_annealing_improves_on_a_line_whose_trips_overflow_a_byte():
    stops = 300
    minutes = np.full((stops, stops), np.inf)
    minutes[np.abs(np.subtract.outer(range(stops), range(stops))) == 1] = 200
    problem = Problem(City(minutes, np.ones((stops, stops))), Limits(3, 2, stops))
    start = [range(101), range(100, 201), range(200, stops)]
    found = run_solver(solver("transit", "anneal"), problem, budget=Budget(iterations=3000), start=start)
    assert found.score.att < score(problem, start).att


@pytest.mark.parametrize("method", ["anneal", "lp", "random"])
def test_a_search_for_a_path_that_does_not_exist_ends(method):
    """Three cliques meet at one stop. No route can pass them all, but there are countless ways to try."""
    part = np.append(np.repeat([0, 1, 2], 12), -1)
    joined = (part == part[:, None]) | (part == -1) | (part[:, None] == -1)
    problem = Problem(City(np.where(joined, 1, np.inf), np.ones(joined.shape)), Limits(1, 37, 37))
    with pytest.raises(InfeasibleError):
        solver("transit", method)(problem, budget=Budget(iterations=3))


@pytest.mark.parametrize("seed", range(4))
def test_route_speeds_and_lengths_of_any_size(seed):
    rng, nodes = np.random.default_rng(seed), 9
    ends = np.hstack([[np.arange(nodes), (np.arange(nodes) + 1) % nodes], rng.integers(nodes, size=(2, 20))])
    places = rng.uniform(-80, 80, (2, nodes)) * (seed % 2)
    roads = Roads(*places, *ends, 10 ** rng.uniform(-2, 7, ends.shape[1]))
    traffic = Traffic(roads, 10 ** rng.uniform(-2.9, 4.9, (72, roads.links)), datetime(2024, 1, 1), 3600)
    queries = Queries(
        *rng.integers(nodes, size=(2, 30)), rng.uniform(86_400, 3 * 86_400, 30), np.zeros(30, int)
    )
    benchmark = Benchmark(traffic, queries)
    exact, *others = (
        benchmark.run(router)
        for router in (Router(historical), *(Router(historical, h) for h in (euclidean, landmark)))
    )
    assert (exact["real_s"] >= benchmark.oracle_s * (1 - 1e-9)).all()
    assert all(other["predicted_s"] == pytest.approx(exact["predicted_s"], rel=1e-4) for other in others)


@pytest.mark.parametrize("method", [name for name in NAMES if name not in ("perstour", "bayes-user")])
@pytest.mark.parametrize(("pois", "trajectories"), [(3, 9), (4, 30), (24, 5)])
def test_tours_of_the_least_and_the_greatest_length(method, pois, trajectories):
    city = generate_city(pois, trajectories)
    recommend = solver("tour", method, city=city)
    for end, length in ((1, 2), (0, 2), (1, pois), (0, pois + 1)):
        request = city.ask(0, end, length)
        tour = request.checked(recommend(request).solution)
        assert len(tour) == length
        assert method.endswith("markov") or len(set(tour)) == length - (end == 0)


@pytest.mark.parametrize("seed", range(12))
def test_sweeps_agree_with_scipy_on_any_graph(seed):
    rng, nodes = np.random.default_rng(seed), 60
    ends = np.unique(rng.integers(nodes, size=(2, 40 * (1 + seed))), axis=1)
    roads = Roads(np.zeros(nodes), np.zeros(nodes), *ends, 10 ** rng.uniform(-2, seed % 8, ends.shape[1]))
    matrix = csr_array((roads.graph.metres, (roads.graph.tail, roads.graph.head)), (nodes, nodes))
    for backward in (False, True):
        ours = sweep(roads, roads.graph.metres, np.arange(nodes), backward)
        assert np.allclose(ours, dijkstra(matrix.T if backward else matrix), rtol=1e-12)
