import json
import signal
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from oracles import awkward_city, every_network, slow_score

from waygym.agents.transit.uniform import RandomPlanner
from waygym.baselines.transit.anneal import Annealer
from waygym.baselines.transit.bounds import att_bound, rtt_bound
from waygym.eval.transit import run_solver
from waygym.eval.transit.pareto import pareto_front
from waygym.problems import search
from waygym.problems.errors import WaygymError
from waygym.problems.solving import Budget, InfeasibleError
from waygym.problems.transit import City, CityGenerator, Limits, Problem, load_problem, score
from waygym.suite.methods import solver

ITERATIONS = {
    "random": 20,
    "lp": 20,
    "phh": 20_000,
    "nihh": 20_000,
    "pbco": 30,
    "nibco": 30,
    "nea": 3,
    "anneal": 20_000,
}
ANNEAL, ILP = solver("transit", "anneal"), solver("transit", "ilp")
RECORDS = sorted((Path(__file__).parents[2] / "records").glob("*.json"))


def town_of(stops=24, alpha=1.0):
    return Problem(CityGenerator(stops)(np.random.default_rng(3)), Limits(stops // 3, 3, 10), alpha)


@cache
def tiny(seed):
    problem = Problem(awkward_city(seed, 7), Limits(3, 2 + seed % 2, 4), transfer_minutes=2)
    return problem, every_network(problem)


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("method", ITERATIONS)
def test_every_solver_repeats_and_improves_on_its_start(method, alpha):
    problem, budget = town_of(alpha=alpha), Budget(iterations=ITERATIONS[method])
    start = RandomPlanner()(problem).solution
    first, again = (run_solver(solver("transit", method), problem, 5, budget, start) for _ in range(2))
    assert first.result == again.result
    assert slow_score(problem, first.routes)["feasible"]
    assert first.score.cost < score(problem, start).cost
    assert first.result.trace[-1][1] == pytest.approx(first.score.cost, abs=1e-3)


@pytest.mark.parametrize("method", ITERATIONS)
def test_no_solver_returns_worse_than_its_start(method):
    problem = town_of()
    start = ANNEAL(problem, budget=Budget(iterations=50_000)).solution
    outcome = run_solver(solver("transit", method), problem, 0, Budget(iterations=2), start)
    assert outcome.score.cost <= score(problem, start).cost + 1e-12


@pytest.mark.parametrize("method", ITERATIONS)
def test_ctrl_c_returns_the_best_so_far(method, monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    slices = search.Search.slices

    def interrupted_slices(self, *args, **options):
        for count in slices(self, *args, **options):
            yield count
            if self.budget.iterations == 10**15:
                signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(search.Search, "slices", interrupted_slices)
    problem = town_of()
    start = RandomPlanner()(problem).solution
    outcome = run_solver(solver("transit", method), problem, budget=Budget(60, 10**15), start=start)
    assert outcome.result.interrupted
    assert outcome.score.feasible
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("method", ITERATIONS)
def test_a_time_budget_ends_the_search(method):
    problem = town_of()
    start = RandomPlanner()(problem).solution
    assert run_solver(
        solver("transit", method), problem, budget=Budget(seconds=0.05), start=start
    ).score.feasible


@pytest.mark.parametrize("method", [*ITERATIONS, "ilp"])
def test_impossible_limits_are_named(method):
    star = np.full((6, 6), np.inf)
    star[0] = star[:, 0] = 1
    city = City(star, np.ones((6, 6)), np.zeros((6, 2)))
    for limits, message in [
        (Limits(2, 2, 6), "connect|no street joins"),
        (Limits(4, 4, 6), "4 to 6|min_stops"),
    ]:
        with pytest.raises(InfeasibleError, match=message):
            solver("transit", method)(Problem(city, limits, 0), budget=Budget(iterations=2))


@pytest.mark.parametrize("seed", range(12))
def test_tiny_cities_against_every_network(seed):
    problem, scores = tiny(seed)
    operator, budget = replace(problem, alpha=0), Budget()
    if not scores:
        for method in (ILP, ANNEAL):
            with pytest.raises(InfeasibleError):
                method(operator, budget=budget)
        return
    exact = run_solver(ILP, operator)
    assert exact.result.proved_optimal
    assert rtt_bound(problem) - 1e-9 <= exact.score.rtt == pytest.approx(min(s.rtt for s in scores))
    assert att_bound(problem) - 1e-9 <= min(s.att for s in scores)

    def rounded(result):
        return round(result.att, 7), round(result.rtt, 7)

    # Ties go to the network that is better on the other objective.
    assert rounded(run_solver(ANNEAL, problem, budget=budget).score) == min(map(rounded, scores))
    assert rounded(run_solver(ANNEAL, operator, budget=budget).score)[::-1] == min(
        rounded(s)[::-1] for s in scores
    )


@pytest.mark.parametrize("method", ["phh", "pbco", "anneal"])
@pytest.mark.parametrize("seed", range(10))
def test_awkward_cities_get_feasible_networks(method, seed):
    problem = Problem(awkward_city(seed, 2 + 3 * seed), Limits(4 + seed, 2, 12), seed % 3 / 2, seed % 4)
    budget = Budget(iterations=ITERATIONS[method] * (5 if method == "pbco" else 1), threads=1 + seed % 3)
    assert slow_score(problem, solver("transit", method)(problem, budget=budget).solution)["feasible"]


@pytest.mark.parametrize(("routes", "best_known"), [(4, 10.48), (6, 10.18), (7, 10.10), (8, 10.08)])
def test_mandl(public_data, routes, best_known):
    passenger, operator = (load_problem("mandl", name, routes=routes) for name in ("passenger", "operator"))
    assert run_solver(ANNEAL, passenger).score.att < best_known + 0.005
    assert (
        run_solver(ILP, operator).score.rtt
        == run_solver(ANNEAL, operator).score.rtt
        == rtt_bound(operator)
        == 63
    )


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_records_rescore(public_data, record):
    saved = json.loads(record.read_text())
    problem = load_problem(saved["data"], saved["objective"])
    result = score(problem, saved["routes"])
    assert result.feasible
    assert (result.att, result.rtt) == pytest.approx((saved["att"], saved["rtt"]))
    assert att_bound(problem) < result.att
    assert rtt_bound(problem) <= result.rtt
    assert f"--seed {saved['seed']}" in saved["command"]


def test_every_mumford_city_and_objective_has_a_record():
    assert len(RECORDS) == 8


@pytest.mark.parametrize("complete", [None, RandomPlanner().complete])
def test_kept_routes_stay(complete):
    problem = town_of(alpha=0)
    start = RandomPlanner()(problem).solution
    outcome = run_solver(
        Annealer(start[2:5], complete), problem, 0, Budget(iterations=50_000, threads=2), start
    )
    assert outcome.routes[:3] == start[2:5]
    assert outcome.score.rtt < score(problem, start).rtt
    assert Annealer(start)(problem).solution == start
    with pytest.raises(WaygymError, match="kept route 1 has 2 stops"):
        Annealer([start[0][:2]])(problem)


def test_threads_repeat_exactly():
    runs = [ANNEAL(town_of(), budget=Budget(iterations=200_000, threads=3)) for _ in range(2)]
    assert runs[0] == runs[1]


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_the_time_unit_does_not_matter(alpha):
    problem, budget = town_of(alpha=alpha), Budget(iterations=30_000)
    city = problem.city
    slow = Problem(City(city.minutes * 64, city.demand / 8, city.xy), problem.limits, alpha, 5 * 64)
    assert ANNEAL(slow, budget=budget).solution == ANNEAL(problem, budget=budget).solution


def test_the_front_spans_both_ends_and_nothing_on_it_is_beaten():
    problem, budget = town_of(), Budget(iterations=30_000)
    front = [outcome.score for outcome in pareto_front(ANNEAL, problem, 7, budget=budget)]
    assert len(front) >= 6
    assert np.all(np.diff([s.rtt for s in front]) > 0)
    assert np.all(np.diff([s.att for s in front]) < 0)
    assert front[0].rtt <= run_solver(ANNEAL, replace(problem, alpha=0), 0, budget).score.rtt
    assert front[-1].att <= run_solver(ANNEAL, problem, 1, budget).score.att


def test_the_ilp_refuses_what_it_cannot_do():
    with pytest.raises(WaygymError, match="route time only"):
        ILP(town_of())
    with pytest.raises(WaygymError, match="too large for ilp"):
        ILP(town_of(40, alpha=0))
