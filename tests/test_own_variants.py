"""A user's reward, generator and variant of an environment."""

import pickle

import gymnasium as gym
import numpy as np
import pytest

from waygym.envs.conformance import ConformanceError, check
from waygym.envs.playing import random_legal
from waygym.envs.tour import TourBuildEnv
from waygym.envs.wrappers import FlattenKeys, LegalActions, next_legal
from waygym.problems.errors import WaygymError
from waygym.problems.transit import CityGenerator

OWN = {
    "TransitDesign-v0": ("rtt", {"data": CityGenerator(8, "grid")}),
    "FastestRoute-v0": (
        "expanded",
        {"queries": lambda rng: {"source": 0, "target": int(rng.integers(20, 30))}},
    ),
    "TourBuild-v0": (
        "invalid_action",
        {"queries": lambda rng: {"start": 2, "end": 3, "length": rng.integers(3, 6)}},
    ),
}


def episode(env, seed=0):
    (observation, _), rng, rewards, done = env.reset(seed=seed), np.random.default_rng(0), [], False
    while not done:
        observation, reward, done, _, info = env.step(random_legal(observation["action_mask"][None], rng)[0])
        rewards.append(reward)
    return rewards, info


@pytest.mark.parametrize("env_id", OWN)
def test_a_reward_and_a_generator_of_ones_own(env_id):
    metric, options = OWN[env_id]
    options = options | {"reward": lambda info: 7.0 - info[metric]}
    rewards, info = episode(gym.make(env_id, **options))
    assert rewards == [0] * (len(rewards) - 1) + [7 - info[metric]]
    check(env_id, **options)
    with pytest.raises(WaygymError, match="within a million of 0, not nan"):
        episode(gym.make(env_id, **options | {"reward": lambda info: np.nan}))


def test_the_generators_choose_the_instances():
    paths = [
        episode(gym.make("FastestRoute-v0", **OWN["FastestRoute-v0"][1]), seed)[1]["path"]
        for seed in range(4)
    ]
    assert all(path[0] == 0 and 20 <= path[-1] < 30 for path in paths)
    assert len({path[-1] for path in paths}) > 1
    tour = episode(gym.make("TourBuild-v0", reward=lambda info: 0, **OWN["TourBuild-v0"][1]))[1]["tour"]
    assert (tour[0], tour[-1]) == (2, 3)
    with pytest.raises(WaygymError, match="must return a City, not int"):
        gym.make("TransitDesign-v0", data=lambda rng: 3)


@pytest.mark.parametrize("env_id", OWN)
def test_the_wrappers_conform(env_id):
    check(lambda: FlattenKeys(LegalActions(gym.make(env_id))))


def test_the_next_legal_action_goes_round():
    assert [next_legal(np.array([0, 1, 0, 1, 0]), action) for action in range(5)] == [1, 1, 3, 3, 1]


def test_random_legal_actions_are_uniform():
    masks = np.tile(np.array([[1, 0, 1, 1], [0, 1, 0, 0]], np.int8), (3000, 1))
    actions = random_legal(masks, np.random.default_rng(0))
    assert set(actions[1::2]) == {1}
    assert np.bincount(actions[::2]) == pytest.approx([1000, 0, 1000, 1000], abs=90)


class QuittingPays(TourBuildEnv):
    def step(self, action):
        observation, reward, done, cut, info = super().step(action)
        return observation, reward - 2 * (reward > 0), done, cut, info


class StaleMask(TourBuildEnv):
    def action_masks(self):
        return np.ones(self.action_space.n, bool)


class Unseeded(TourBuildEnv):
    def reset(self, *, seed=None, options=None):
        return super().reset()


class Forgetful(TourBuildEnv):
    def __deepcopy__(self, _):
        twin = pickle.loads(pickle.dumps(self))
        twin.np_random = np.random.default_rng(1)
        return twin


@pytest.mark.parametrize(
    ("variant", "fault"),
    [
        (QuittingPays, "pays no less than playing on"),
        (StaleMask, r"action_masks\(\) differs"),
        (Unseeded, "Gymnasium's checker objects"),
        (Forgetful, "a deepcopy of the environment plays on differently"),
    ],
)
def test_the_check_finds_a_faulty_variant(variant, fault):
    with pytest.raises(ConformanceError, match=fault):
        check(variant)
