"""Scoring what a user brings."""

import json

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image
from sb3_contrib import MaskablePPO, RecurrentPPO

from waygym.agents.agent import Agent
from waygym.envs.wrappers import LegalActions
from waygym.problems.errors import WaygymError
from waygym.problems.route import Router, static
from waygym.problems.transit import load_problem
from waygym.suite.comparing import compare
from waygym.suite.replay import replay


def first(observation):
    return observation["action_mask"].argmax()


def last(observation):
    return np.flatnonzero(observation["action_mask"])[-1]


def play(env, act, **options):
    (observation, _), done = env.reset(seed=0, options=options), False
    while not done:
        observation, _, done, _, info = env.step(act(observation))
    return info


def test_a_transit_function_is_scored_on_its_own_episode():
    problem = load_problem("generated-9")
    (row,) = compare(
        "transit", {"mine": Agent(last, look_ahead=True)}, problem.city, objective="passenger"
    ).rows
    info = play(gym.make("TransitDesign-v0", data=problem, look_ahead=True), last)
    assert (row["method"], row["routes"], row["att"]) == ("mine", info["routes"], pytest.approx(info["att"]))
    assert not compare("transit", [first], problem.city).rows[0]["feasible"]


def test_a_route_function_that_takes_the_first_row_is_a_star():
    methods = [
        "historical+euclidean",
        first,
        "static+landmark",
        Agent(first, forecaster="static", heuristic="landmark"),
    ]
    rows = compare("route", [*methods, Router(static), "static"], per_class=2).rows
    figures = [(row["fr2"], row["expanded"]) for row in rows if row["length_class"] == "all"]
    assert figures[::2] == figures[1::2]
    assert len(set(figures)) == 3


def test_a_tour_function_beside_a_solver_and_a_built_in_method():
    def lowest(request, *, seed, budget, start=None):
        return request.through(request.open_pois()[: request.length - 2])

    comparison = compare("tour", [first, lowest, "popularity"], limit=20)
    assert [row["n"] for row in comparison.rows] == [20] * 3
    assert comparison.rows[0]["pairs_f1"] == comparison.rows[1]["pairs_f1"] < comparison.rows[2]["pairs_f1"]
    assert "only with --subset test" in str(comparison)


def test_an_sb3_model_is_scored_only_on_tours_that_it_cannot_have_seen():
    model = MaskablePPO("MultiInputPolicy", gym.make("TourBuild-v0"), device="cpu")
    (row,) = compare("tour", [model]).rows
    assert row["n"] == len(gym.make("TourBuild-v0", split="test").unwrapped.dynamics.scenarios)


def test_a_recurrent_model_keeps_its_memory(tmp_path):
    env = LegalActions(gym.make("FastestRoute-v0"))
    model, memory = RecurrentPPO("MultiInputLstmPolicy", env, seed=0, device="cpu"), [None]

    def act(observation):
        action, memory[0] = model.predict(observation, memory[0], deterministic=True)
        return action

    by_hand = play(LegalActions(gym.make("FastestRoute-v0", data="town-16")), act)
    assert replay("route", tmp_path / "a.gif", model, data="town-16").items() <= by_hand.items()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (lambda observation: 0, "<lambda>: action 0 is masked"),
        (lambda observation: 1.5, "must return an action in Discrete"),
        (lambda observation: -1, "must return an action in Discrete"),
        (3, "a function or an SB3 model, not int"),
        ("aneal", "did you mean 'anneal'"),
        ("no_such_module:act", "cannot import no_such_module:act"),
        ("math:act", "cannot import math:act"),
        (Agent(first, table=3), "unknown option of a transit agent 'table'"),
    ],
)
def test_a_wrong_method_is_named(method, message):
    with pytest.raises(WaygymError, match=message):
        compare("transit", [method])


def test_the_commands_take_a_function_from_the_current_folder(waygym, own_module):
    own_module("def act(observation):\n    return observation['action_mask'].argmax()")
    rows = json.loads(waygym("eval", "tour", "--methods", "mine:act,random", "--limit", 9, "--json")[1])[
        "rows"
    ]
    assert [row["method"] for row in rows] == ["mine:act", "random"]
    solved = waygym(
        "solve", "tour", "--method", "mine:act", "--start", 5, "--end", 6, "--length", 4, "--json"
    )
    assert json.loads(solved[1])["tour"] == [5, 0, 1, 6]


@pytest.mark.parametrize(
    ("problem", "data"), [("transit", "generated-6"), ("route", "town-16"), ("tour", "generated")]
)
def test_an_episode_becomes_a_gif(waygym, tmp_path, problem, data):
    command = ("replay", problem, "--data", data, "--out", tmp_path / "episode.gif", "--json")
    assert not json.loads(waygym(*command)[1])["invalid_action"]
    with Image.open(tmp_path / "episode.gif") as gif:
        assert gif.n_frames >= 3
    assert "already exists" in waygym(*command)[2]
