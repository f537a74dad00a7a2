import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from slow_routes import awkward_traffic, slow_arrivals, with_future

from waygym.problems.errors import WaygymError
from waygym.problems.route import Queries, Router, load_traffic
from waygym.problems.route.forecasts import FORECASTERS
from waygym.problems.route.heuristics import HEURISTICS


def make(**settings):
    return gym.make("waygym:FastestRoute-v0", on_invalid="raise", **settings).unwrapped


def play(env, choose, **reset):
    observation, _ = env.reset(**reset)
    observations, total, done = [observation], 0.0, False
    while not done:
        observation, reward, done, _, info = env.step(choose(observation))
        observations.append(observation)
        total += reward
    return observations, total, info


def at_random(seed):
    rng = np.random.default_rng(seed)
    return lambda observation: rng.integers(observation["action_mask"].sum())


@pytest.mark.parametrize("forecaster", FORECASTERS)
@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_the_first_row_plays_astar(forecaster, heuristic):
    env, traffic = make(forecaster=forecaster, heuristic=heuristic), load_traffic()
    for seed in range(10):
        info = play(env, lambda _: 0, seed=seed)[2]
        ((_, trips),) = Queries.one(traffic, **env.query).by_slot(traffic)
        routes = Router(FORECASTERS[forecaster], HEURISTICS[heuristic])(trips).solution
        assert info["path"] == traffic.roads.named(trips.sources[0], routes.links[0])
        assert info["expanded"] == routes.expanded[0]
        assert info["predicted_s"] == pytest.approx(routes.predicted_s[0], rel=1e-12)


def test_the_return_trades_expansions_against_the_real_excess():
    traffic = awkward_traffic(0)
    env, excesses = make(data=traffic, excess_weight=7, table=3), []
    for seed in range(20):
        observations, total, info = play(env, at_random(seed), seed=seed)
        source, target, clock, forecast, _ = env.scenario
        fastest = slow_arrivals(traffic.roads, traffic.speeds[len(forecast.past) :], 900, source, clock)[
            target
        ]
        excesses.append(info["real_s"] / fastest - 1)
        assert info["oracle_s"] == pytest.approx(fastest)
        assert (info["path"][0], info["path"][-1], info["expanded"]) == (
            source,
            target,
            len(observations) - 1,
        )
        assert total == pytest.approx(-info["expanded"] / 12**0.5 - 7 * min(excesses[-1], 1))
    assert max(excesses) > 0.1


def test_a_policy_can_do_what_astar_cannot():
    env = make()

    def nearest(observation):
        return np.where(observation["action_mask"], observation["open"][:, 2], np.inf).argmin()

    greedy, plain = (
        sum(play(env, choose, seed=seed)[2]["expanded"] for seed in range(20))
        for choose in (nearest, lambda _: 0)
    )
    assert greedy < 0.8 * plain


def test_the_table_is_in_order_and_names_its_nodes():
    env = make()
    observation, _ = env.reset(seed=0, options={"source": 0, "target": 143})
    assert env.open_nodes() == [0]
    for _ in range(30):
        taken = env.open_nodes()[-1]
        observation, *_ = env.step(len(env.open_nodes()) - 1)
        assert taken not in env.open_nodes()
        assert (np.diff(observation["open"][: len(env.open_nodes()), 0]) >= 0).all()


@pytest.mark.parametrize("forecaster", FORECASTERS)
def test_no_future_speed_reaches_an_observation(forecaster):
    traffic = awkward_traffic(0, nodes=30, links=150)
    options = {"departure": traffic.time(700 * 900 + 60)}
    for seed in range(5):
        ours, theirs = (
            play(
                make(data=data, forecaster=forecaster, heuristic="landmark"),
                at_random(0),
                seed=seed,
                options=options,
            )
            for data in (traffic, with_future(traffic, 700))
        )
        assert data_equivalence(tuple(ours[0]), tuple(theirs[0]), exact=True)
        assert ours[2]["real_s"] != theirs[2]["real_s"]


def test_the_spaces_do_not_grow_with_the_graph():
    small, large = make(data="town-16", simulate_days=3), make(data="town-900", simulate_days=3)
    assert (small.observation_space, small.action_space) == (large.observation_space, large.action_space)


def test_bad_settings_get_a_message(village):
    with pytest.raises(WaygymError, match="no road leads from A to E"):
        make(data=village).reset(options={"source": "A", "target": "E"})
    with pytest.raises(WaygymError, match="unknown reset option 'start'"):
        make().reset(options={"start": 1})
    with pytest.raises(WaygymError, match="unknown heuristic 'manhattan'"):
        make(heuristic="manhattan")
