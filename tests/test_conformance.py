"""The contract that every registered environment keeps."""

import tracemalloc

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from waygym.envs.conformance import check
from waygym.envs.vector import NativeVectorEnv
from waygym.problems.errors import WaygymError
from waygym.suite.bench.memory import growth

IDS = [name for name, spec in gym.registry.items() if str(spec.entry_point).startswith("waygym.")]
OPTIONS = {
    "TransitDesign-v0": [{"stops": 9, "alpha": (0, 1), "reward": "step", "look_ahead": True}],
    "TourBuild-v0": [{"data": "generated-12-300", "split": "all", "reward": "f1"}],
    "FastestRoute-v0": [{"forecaster": "static", "heuristic": "landmark", "table": 20, "days": "test"}],
}

pytestmark = pytest.mark.parametrize(
    ("env_id", "options"), [(name, options) for name in IDS for options in [{}, *OPTIONS[name]]]
)


def legal_action(mask, rng):
    return rng.choice(np.flatnonzero(mask))


def play(env, observation, rng):
    steps = []
    while not (steps and steps[-1][2]):
        steps.append(env.step(legal_action(observation["action_mask"], rng)))
        observation = steps[-1][0]
    return steps


def test_it_conforms(env_id, options, monkeypatch):
    ended, step = dict.fromkeys(AutoresetMode, 0), NativeVectorEnv.step

    def counting(envs, actions):
        result = step(envs, actions)
        ended[envs.autoreset_mode] += result[2].sum()
        return result

    monkeypatch.setattr(NativeVectorEnv, "step", counting)
    check(env_id, **options)
    assert min(ended.values()) > 10  # So the vectors were compared across resets too.


def test_a_row_of_the_vector_is_a_single_environment(env_id, options):
    single, vector = gym.make(env_id, **options), gym.make_vec(env_id, 3, **options)
    (observation, _), (observations, _) = single.reset(seed=12), vector.reset(seed=10)
    rng, done = np.random.default_rng(0), False
    while not done:
        actions = [legal_action(mask, rng) for mask in observations["action_mask"]]
        observations, rewards, ended, _, _ = vector.step(actions)
        observation, reward, done, _, _ = single.step(actions[2])
        assert (reward, done) == (rewards[2], ended[2])
        assert all(np.array_equal(observation[key], observations[key][2]) for key in observation)


def test_stepping_does_not_grow_the_process(env_id, options):
    env = gym.make(env_id, **options)
    growth(env, 0)
    tracemalloc.start()
    growth(env, 2000)
    settled = tracemalloc.get_traced_memory()[0]
    growth(env, 2000)
    grown = tracemalloc.get_traced_memory()[0] - settled
    tracemalloc.stop()
    assert grown < 3000 * 20


def test_strict_mode_raises_and_changes_nothing(env_id, options):
    env, rng = gym.make(env_id, on_invalid="raise", **options), np.random.default_rng(0)
    observation, _ = env.reset(seed=0)
    with pytest.raises(WaygymError, match="is masked"):
        env.step(legal_action(observation["action_mask"] == 0, rng))
    assert not play(env, observation, rng)[-1][4]["invalid_action"]


def test_misuse_gets_a_message(env_id, options):
    single, vector = gym.make(env_id, **options).unwrapped, gym.make_vec(env_id, 2, **options)
    for env, action in ((single, 0), (vector, [0, 0])):
        with pytest.raises(ResetNeeded):
            env.step(action)
        env.reset(seed=0)
        for outside in (-1, single.action_space.n):
            with pytest.raises(WaygymError, match="outside the action space"):
                env.step(np.add(action, outside))
    with pytest.raises(WaygymError, match="2 whole numbers"):
        vector.step([0.5, 1])


def test_frames_follow_the_episode(env_id, options):
    env = gym.make(env_id, render_mode="rgb_array", **options)
    observation, _ = env.reset(seed=0)
    before = env.render()
    play(env, observation, np.random.default_rng(0))
    after = env.render()
    assert (before.dtype, before.shape[2], before.shape) == (np.uint8, 3, after.shape)
    assert (before != after).mean() > 0.005
