"""The contract that every registered environment keeps."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from waygym.problems.errors import WaygymError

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


def test_gymnasium_finds_nothing_to_warn_of(env_id, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(env_id, **options).unwrapped)


@pytest.mark.filterwarnings("ignore:Your observation .* has an unconventional shape")
def test_stable_baselines_checks_it_and_trains_on_it(env_id, options):
    sb3_check_env(gym.make(env_id, **options))
    env = gym.make(env_id, on_invalid="raise", **options)
    model = MaskablePPO("MultiInputPolicy", env, n_steps=128, n_epochs=1, seed=0, device="cpu").learn(128)
    assert model.ep_info_buffer


def test_whole_episodes_stay_in_the_spaces(env_id, options):
    env, rng = gym.make(env_id, on_invalid="raise", **options), np.random.default_rng(0)
    for seed in range(10):
        first, _ = env.reset(seed=seed)
        steps = play(env, first, rng)
        for observation in [first, *(step[0] for step in steps)]:
            assert observation in env.observation_space
            assert observation["action_mask"].dtype == np.int8
            assert observation["action_mask"].any()
        assert np.array_equal(env.unwrapped.action_masks(), steps[-1][0]["action_mask"])
        assert not steps[-1][4]["invalid_action"]


@pytest.mark.parametrize("mode", AutoresetMode)
def test_native_and_sync_vectors_are_identical(env_id, options, mode):
    native = gym.make_vec(env_id, 5, autoreset_mode=mode, **options)
    sync = gym.make_vec(env_id, 5, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] is mode
    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)
    rng, ended = np.random.default_rng(0), 0
    result = native.reset(seed=3)
    assert data_equivalence(result, sync.reset(seed=3), exact=True)
    for _ in range(300):
        assert np.array_equal(native.action_masks(), result[0]["action_mask"])
        actions = np.array([legal_action(mask, rng) for mask in result[0]["action_mask"]])
        actions = np.where(rng.random(5) < 0.01, rng.integers(native.single_action_space.n), actions)
        result = native.step(actions)
        assert data_equivalence(result, sync.step(actions), exact=True)
        done = result[2]
        ended += done.sum()
        if mode is AutoresetMode.DISABLED and done.any():
            with pytest.raises(ResetNeeded):
                native.step(actions)
            result = native.reset(options={"reset_mask": done})
            assert data_equivalence(result, sync.reset(options={"reset_mask": done}), exact=True)
    assert ended > 10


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


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_episode_and_the_generator(env_id, options, clone):
    env, rng = gym.make(env_id, **options), np.random.default_rng(0)
    observation, _ = env.reset(seed=0)
    observation, *_ = env.step(legal_action(observation["action_mask"], rng))
    twin = clone(env)
    futures = [(play(each, observation, np.random.default_rng(1)), each.reset()) for each in (env, twin)]
    assert data_equivalence(tuple(futures[0][0]), tuple(futures[1][0]), exact=True)
    assert data_equivalence(futures[0][1], futures[1][1], exact=True)


def test_a_masked_action_is_never_better_than_playing_on(env_id, options):
    env, rng = gym.make(env_id, **options), np.random.default_rng(0)
    for seed in range(5):
        observation, _ = env.reset(seed=seed)
        done = False
        while not done:
            for masked in rng.permutation(np.flatnonzero(observation["action_mask"] == 0))[:1]:
                _, forfeit, ended, _, info = copy.deepcopy(env).step(masked)
                assert ended
                assert info["invalid_action"]
                assert forfeit < sum(step[1] for step in play(copy.deepcopy(env), observation, rng))
            observation, _, done, _, _ = env.step(legal_action(observation["action_mask"], rng))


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
