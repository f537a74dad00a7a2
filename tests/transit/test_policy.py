from importlib.resources import files

import numpy as np
import pytest
import torch
from oracles import awkward_city

from waygym.agents.checkpoints import read_checkpoint
from waygym.agents.picking import pick
from waygym.agents.rollout import roll_out
from waygym.agents.transit.planner import shipped_policy
from waygym.envs.batch import Batch
from waygym.envs.transit import Scenario, TransitDynamics
from waygym.eval.transit import evaluate, run_solver
from waygym.problems.solving import Budget
from waygym.problems.transit import OBJECTIVES, City, CityGenerator, Limits, Problem, load_problem
from waygym.suite.methods import solver

LP, RANDOM = solver("transit", "lp"), solver("transit", "random")


def generated(objective, stops=30, seed=0):
    city = CityGenerator(stops)(np.random.default_rng(seed))
    return Problem(city, Limits(stops // 3, 3, 12), OBJECTIVES[objective])


@pytest.mark.parametrize(
    ("objective", "metric", "targets"),
    [("passenger", "att", (15.0, 23.0, 25.2, 27.9)), ("operator", "rtt", (120, 520, 1900, 2400))],
)
def test_the_greedy_policy_on_mumford(public_data, objective, metric, targets):
    for number, target in enumerate(targets):
        rows = evaluate([load_problem(f"mumford{number}", objective)], {"lp": LP, "random": RANDOM})
        learned, control = (row.as_dict() for row in rows)
        assert learned["feasible"]
        assert learned["candidates"] == 1
        assert learned[metric] <= target < learned["paper"][metric]
        assert learned[metric] < 0.95 * control[metric]


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("name", ["mandl", "mandl2", "rivera"])
def test_other_named_cities_get_feasible_networks(public_data, name, objective):
    assert run_solver(LP, load_problem(name, objective)).score.feasible


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_shipped_weights_are_small_and_saw_only_generated_cities(objective):
    path = files("waygym.agents.transit") / f"{objective}.pt"
    task = read_checkpoint(path)["config"]["task"]
    assert path.stat().st_size < 2e6
    assert (task["objective"], task["data"]) == (objective, None)


@pytest.mark.parametrize("method", [LP, RANDOM])
def test_best_of_k_is_seeded_and_beats_the_first_network(method):
    problem = generated("operator")
    first, best, again = (run_solver(method, problem, 1, Budget(iterations=k)) for k in (1, 200, 200))
    assert (first.result.candidates, best.result.candidates) == (1, 200)
    assert best.routes == again.routes
    assert best.score.cost < first.score.cost
    assert run_solver(method, problem, 1, Budget(seconds=1e-9)).routes == first.routes


def test_start_routes_are_kept():
    problem = generated("passenger")
    start = RANDOM(problem).solution[:3]
    assert LP(problem, start=start).solution[:3] == start


def test_the_design_does_not_depend_on_units():
    problem = generated("passenger")
    city = problem.city
    doubled = City(city.minutes * 2, city.demand * 8, city.xy[:, ::-1] + 9)
    assert LP(Problem(doubled, problem.limits, transfer_minutes=10)).solution == LP(problem).solution


@pytest.mark.parametrize("seed", range(20))
def test_awkward_cities_are_played_legally_and_alike_on_any_threads(seed):
    problem = Problem(awkward_city(seed, 2 + seed), Limits(6, 2, 9), seed % 3 / 2, transfer_minutes=seed % 4)
    batches = [Batch.of(TransitDynamics(problem), [Scenario(problem)] * 5, threads) for threads in (1, 3)]
    one, many = (roll_out(shipped_policy("operator"), b, np.random.default_rng(0), 3) for b in batches)
    assert np.array_equal(one.rewards, many.rewards)
    assert np.array_equal(one.decisions.features, many.decisions.features)
    assert np.abs(one.decisions.features).max() <= 8


def test_picks_follow_the_softmax():
    logits, counts = np.array([0, 1, -1, 5, 2, 2.5], np.float32), np.array([3, 0, 1, 2])
    assert pick(logits, counts, np.empty((4, 0)))[[0, 2, 3], 0].tolist() == [1, 3, 5]
    picks = pick(logits, counts, np.random.default_rng(0).random((4, 20_000)))[[0, 2, 3]]
    expected = torch.cat([part.softmax(0) for part in torch.tensor(logits).split([3, 1, 2])])
    assert np.bincount(picks.ravel()) / 20_000 == pytest.approx(expected.numpy(), abs=0.01)
