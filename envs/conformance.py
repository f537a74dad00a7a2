"""The contract that waygym's environments keep, as a check that you can run on a variant of your own."""

import copy
import pickle
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from ..problems.errors import WaygymError
from .playing import random_legal

Make = Callable[[], gym.Env]
EPISODES, VECTOR_ROWS, VECTOR_STEPS, MOST_STEPS = 5, 5, 300, 10**6


class ConformanceError(WaygymError):
    """An environment breaks the contract."""


def check(env: str | Callable[..., gym.Env], **options: Any) -> None:
    """Check an id, or a function that builds an environment, under these options.

    An id with a native vector environment also has that compared with Gymnasium's, in each autoreset mode.
    """
    if isinstance(env, gym.Env):
        raise WaygymError("check needs many new environments; give an id, or a function that builds one")
    make = partial(gym.make, env, **options) if isinstance(env, str) else partial(env, **options)
    for part in (_check_episodes, _check_gymnasium, _check_copies, _check_masked_actions):
        part(make)
    spec = make().spec
    if isinstance(env, str) and spec and spec.vector_entry_point:
        for mode in AutoresetMode:
            _check_vector(partial(gym.make_vec, env, VECTOR_ROWS, **options), mode)


def _check_episodes(make: Make) -> None:
    env, rng = make(), np.random.default_rng(0)
    for seed in range(2 * EPISODES):
        observation, _ = env.reset(seed=seed)
        steps = _play_on(env, observation, rng)
        for seen in [observation, *(step[0] for step in steps)]:
            _require(seen in env.observation_space, "an observation lies outside the observation space")
        _require(np.isfinite([step[1] for step in steps]).all(), "a reward is not finite")
        flag = steps[-1][4].get("invalid_action")
        _require(
            flag is not None and not flag, "a legal episode must end with invalid_action False in its info"
        )
        _mask(env, steps[-1][0])


def _check_gymnasium(make: Make) -> None:
    env = make().unwrapped
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        try:
            check_env(env, skip_render_check=env.spec is None)  # It can build other modes only from a spec.
        except (AssertionError, UserWarning) as error:
            raise ConformanceError(f"Gymnasium's checker objects: {error}") from error


def _check_copies(make: Make) -> None:
    """Tree search copies an environment, and subprocess workers pickle it."""
    from cloudpickle import dumps

    for name, clone in (("deepcopy", copy.deepcopy), ("pickle", lambda env: pickle.loads(dumps(env)))):
        env = make()
        observation, _ = env.reset(seed=0)
        observation, _, ended, cut, _ = env.step(_any_legal(env, observation, np.random.default_rng(0)))
        observation = env.reset()[0] if ended or cut else observation
        futures = [
            (*_play_on(each, observation, np.random.default_rng(1)), each.reset())
            for each in (env, clone(env))
        ]
        _require(_same(*futures), f"a {name} of the environment plays on differently from the original")


def _check_masked_actions(make: Make) -> None:
    env, rng = make(), np.random.default_rng(0)
    for seed in range(EPISODES):
        (observation, _), done = env.reset(seed=seed), False
        while not done:
            for masked in rng.permutation(np.flatnonzero(observation["action_mask"] == 0))[:1]:
                _, forfeit, ended, _, info = copy.deepcopy(env).step(masked)
                if not info.get("substituted"):
                    _require(
                        ended and info.get("invalid_action"),
                        "a masked action must end the episode and set invalid_action",
                    )
                    onward = sum(step[1] for step in _play_on(copy.deepcopy(env), observation, rng))
                    _require(float(forfeit) < onward, "a masked action pays no less than playing on")
            observation, _, ended, cut, _ = env.step(_any_legal(env, observation, rng))
            done = ended or cut


def _check_vector(make_vec: Callable[..., Any], mode: AutoresetMode) -> None:
    native, sync = make_vec(autoreset_mode=mode), make_vec("sync", {"autoreset_mode": mode})
    fault = f"in the mode {mode.name}, the native vector environment differs from SyncVectorEnv"
    _require(native.metadata["autoreset_mode"] is mode, fault)
    _require(
        (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space), fault
    )
    rng, result = np.random.default_rng(0), native.reset(seed=3)
    _require(_same(result, sync.reset(seed=3)), fault)
    for _ in range(VECTOR_STEPS):
        masks = result[0]["action_mask"]
        _require(
            np.array_equal(native.action_masks(), masks), "action_masks() differs from the observation's"
        )
        actions = np.where(
            rng.random(len(masks)) < 0.01, rng.integers(masks.shape[1]), random_legal(masks, rng)
        )
        result = native.step(actions)
        _require(_same(result, sync.step(actions)), fault)
        if mode is AutoresetMode.DISABLED and (done := result[2]).any():
            try:
                native.step(actions)
            except ResetNeeded:
                result = native.reset(options={"reset_mask": done})
                _require(_same(result, sync.reset(options={"reset_mask": done})), fault)
            else:
                raise ConformanceError("with autoreset disabled, stepping a finished row must raise")


def _play_on(env: gym.Env, observation: Any, rng: np.random.Generator) -> list[tuple[Any, ...]]:
    steps = []
    while len(steps) < MOST_STEPS:
        steps.append(env.step(_any_legal(env, observation, rng)))
        observation, _, ended, cut, _ = steps[-1]
        if ended or cut:
            return steps
    raise ConformanceError(f"an episode of legal actions did not end within {MOST_STEPS:,} steps")


def _any_legal(env: gym.Env, observation: Any, rng: np.random.Generator) -> int:
    return int(random_legal(_mask(env, observation)[None], rng)[0])


def _mask(env: gym.Env, observation: Any) -> np.ndarray:
    _require(isinstance(observation, dict) and "action_mask" in observation, "there is no action_mask")
    mask = observation["action_mask"]
    _require(mask.dtype == np.int8, "action_mask must be int8, as `action_space.sample` needs")
    _require(mask.any(), "each observation, the last one too, must keep one action legal")
    _require(env.has_wrapper_attr("action_masks"), "MaskablePPO needs a method action_masks()")
    same = np.array_equal(env.get_wrapper_attr("action_masks")(), mask)
    _require(same, "action_masks() differs from the observation's")
    return mask


def _same(a: Any, b: Any) -> bool:
    """Exactly, except that NaN equals NaN."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if type(a) is type(b) and isinstance(a, float | np.ndarray) and (kind := np.result_type(a)).kind == "f":
        return kind == np.result_type(b) and np.array_equal(a, b, equal_nan=True)
    return data_equivalence(a, b, exact=True)


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise ConformanceError(fault)
