import copy
from dataclasses import asdict
from itertools import combinations

import gymnasium as gym
import numpy as np
import pytest
from oracles import algorithm_1, awkward_city, can_finish
from scipy.sparse.csgraph import shortest_path

from waygym.envs.transit import FRONT, HALT
from waygym.problems.errors import WaygymError
from waygym.problems.transit import CityGenerator, Limits, Problem, load_problem, score


def make(data=None, **options):
    return gym.make("TransitDesign-v0", data=data, on_invalid="raise", **options).unwrapped


def episode(env, seed, **options):
    """Yields each observation with the reward and info that came with it, halting half the time."""
    rng, reward, done = np.random.default_rng(seed), 0.0, False
    observation, info = env.reset(seed=seed, options=options)
    while not done:
        yield observation, reward, info
        mask = observation["action_mask"]
        action = HALT if mask[HALT] and rng.random() < 0.5 else rng.choice(np.flatnonzero(mask))
        observation, reward, done, _, info = env.step(action)
    yield observation, reward, info


def route_in(observation):
    places = observation["route"]
    return tuple(np.argsort(places)[np.count_nonzero(places == 0) :].tolist())


def reachable(env, observation):
    """What each legal extension makes of the route."""
    city, route, grown = env.scenario.problem.city, route_in(observation), {}
    for action in np.flatnonzero(observation["action_mask"][1:]) + 1:
        path = tuple(city.positions(env.path_of(action)))
        grown[action] = path[::-1] + route if (action - 1) // len(city) ** 2 == FRONT else route + path
    return grown


@pytest.mark.parametrize("seed", range(12))
def test_the_mask_is_algorithm_1(seed):
    city = awkward_city(seed)
    env = make(city, routes=3, min_stops=3, max_stops=6)
    for observation, _, info in episode(env, seed):
        if "routes" in info:
            break
        route, grown = route_in(observation), reachable(env, observation)
        assert set(grown.values()) == algorithm_1(city, route, 6)
        complete = len(route) >= 3 and city.terminal[route[0]] and city.terminal[route[-1]]
        assert observation["action_mask"][HALT] == (complete or not grown)
        for action in [*grown][::7]:
            assert route_in(copy.deepcopy(env).step(action)[0]) == grown[action]


@pytest.mark.parametrize("seed", range(12))
def test_look_ahead_allows_just_the_routes_that_can_be_finished(seed):
    city, limits = awkward_city(seed), Limits(24, 5, 7)
    env, compared = make(Problem(city, limits), look_ahead=True), 0
    for observation, _, info in episode(env, seed):
        if "routes" in info:
            break
        allowed = set(reachable(env, observation).values())
        finishable = {r for r in algorithm_1(city, route_in(observation), 7) if can_finish(city, r, limits)}
        assert allowed <= finishable
        if observation["progress"][4] == 0:  # The city is connected, so nothing else narrows the choice.
            assert allowed == finishable
            compared += 1
    assert bool(compared) == (seed != 8)  # That city has a stop that no route of five can reach.


def test_look_ahead_makes_random_play_feasible():
    def feasible_share(look_ahead):
        env = make(stops=40, routes=12, min_stops=6, max_stops=14, look_ahead=look_ahead)
        return np.mean([[*episode(env, seed)][-1][2]["feasible"] for seed in range(50)])

    assert feasible_share(False) < 0.2
    assert feasible_share(True) > 0.6


@pytest.mark.parametrize("reward", ["final", "step"])
@pytest.mark.parametrize("seed", range(15))
def test_the_return_is_minus_the_harness_cost(reward, seed):
    data = awkward_city(seed) if seed % 3 else None
    env = make(data, alpha=(0, 1), reward=reward, look_ahead=seed % 2, transfer_minutes=seed / 4)
    observations, rewards, infos = zip(*episode(env, seed), strict=True)
    problem, last = env.scenario.problem, infos[-1]
    expected = asdict(score(problem, last.pop("routes")))
    del expected["violations"]
    assert sum(rewards) == pytest.approx(-expected["cost"], abs=1e-9)
    assert last == pytest.approx({**expected, "invalid_action": False})
    assert any(rewards[:-1]) == (reward == "step")
    if last["feasible"]:
        trips = observations[-1]["trip_time"] * problem.city.longest_drive
        assert np.average(trips, weights=problem.city.demand) == pytest.approx(last["att"], rel=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_each_step_shows_the_quickest_trips(seed):
    city, penalty = awkward_city(seed, stops=14), seed / 4
    env, rides = make(city, routes=5, max_stops=9, transfer_minutes=penalty), np.full((14, 14), np.inf)
    for observation, _, _ in episode(env, seed):
        for route in (route_in(observation), route_in(observation)[::-1]):
            for first, last in combinations(range(len(route)), 2):
                ride = penalty + city.minutes[route[first:last], route[first + 1 : last + 1]].sum()
                rides[route[first], route[last]] = min(rides[route[first], route[last]], ride)
        expected = np.nan_to_num(shortest_path(rides) - penalty, posinf=0).clip(0)
        assert observation["trip_time"] * city.longest_drive == pytest.approx(expected, abs=1e-4)


def test_alpha_is_fixed_drawn_or_set_at_reset():
    def alphas(env, **options):
        return {env.reset(seed=seed, options=options)[1]["alpha"] for seed in range(9)}

    assert alphas(make(alpha=1)) == {1}
    assert alphas(make(alpha=(0, 1)), alpha=0.25) == {0.25}
    drawn = alphas(make(alpha=(0.2, 0.4)))
    assert len(drawn) == 9
    assert 0.2 <= min(drawn) < max(drawn) <= 0.4


def test_an_episode_starts_from_given_routes(town):
    start = (tuple("ABCD"), tuple("BD"))
    for env, options in ((make(town, routes=3, start=start), {}), (make(town, routes=3), {"start": start})):
        observations, rewards, infos = zip(*episode(env, 0, **options), strict=True)
        assert observations[0]["trip_time"][0, 2] * env.scenario.problem.city.longest_drive == pytest.approx(
            5.5
        )
        assert infos[-1]["routes"][:2] == start
        assert len(infos[-1]["routes"]) == 3
        assert sum(rewards) == pytest.approx(-score(env.scenario.problem, infos[-1]["routes"]).cost)


def test_a_named_city_brings_its_limits_and_its_name(public_data):
    env = make("mumford3")
    *_, (_, reward, info) = episode(env, 0)
    assert env.scenario.problem.limits == Limits(60, 12, 25)
    assert env.reset()[1]["data"] == "mumford3"
    assert reward == pytest.approx(-score(env.scenario.problem, info["routes"]).cost)
    assert make(load_problem("mandl", "operator", routes=4)).reset()[1]["alpha"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"routes": 1, "max_stops": 5}, "can connect at most 5 of the 20 stops"),
        ({"min_stops": 21, "max_stops": 30}, "too few for min_stops 21"),
        ({"alpha": (0, 2)}, "alpha must be from 0 to 1"),
        ({"alpha": "random"}, "a number or a pair"),
        ({"reward": "dense"}, "choose from final, step"),
        ({"data": CityGenerator(), "stops": 5}, "cannot go with data"),
        ({"start": [[0, 0]]}, "start route 1 visits a stop twice"),
        ({"start": [[0, 1]] * 10}, "leave none"),
    ],
)
def test_bad_settings_fail_at_once(options, message):
    with pytest.raises(WaygymError, match=message):
        make(**options)


def test_bad_resets_are_named():
    with pytest.raises(WaygymError, match="unknown reset option 'beta'"):
        make().reset(options={"beta": 1})
    with pytest.raises(WaygymError, match="keep one size"):
        make(lambda rng: CityGenerator(int(rng.integers(5, 99)))(rng), routes=20).reset(seed=1)
