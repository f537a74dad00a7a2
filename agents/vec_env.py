"""The adapter from the native vector environment to SB3's `VecEnv`."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ..envs.batch import by_row
from ..envs.dynamics import Observation
from ..envs.vector import NativeVectorEnv
from ..envs.wrappers import next_legal
from ..problems.errors import WaygymError


class NativeVecEnv(VecEnv):
    """It plays as a `DummyVecEnv` of monitored environments does, only faster.

    Args:
        envs: What `gym.make_vec` returns. SB3's own way of resetting replaces its autoreset mode.
        substitute: Treat masked actions as `LegalActions` does, for an algorithm that cannot read a mask.
    """

    def __init__(self, envs: gym.vector.VectorEnv, substitute: bool = False) -> None:
        if not isinstance(envs, NativeVectorEnv):
            raise WaygymError("NativeVecEnv takes a waygym environment from gym.make_vec, with no wrappers")
        self.envs, self.substitute = envs, substitute
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._actions: Any = None
        self._began = time.time()

    def reset(self) -> Observation:
        self.envs.seed_rows(range(self.num_envs), self._seeds)
        for row, options in enumerate(self._options):
            self._restart([row], options)
        self._reset_seeds()
        self._reset_options()
        return self.envs.batch.observe()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        batch = self.envs.started()
        actions = self.envs.checked(self._actions, batch.state.done)
        if self.substitute:
            actions = np.array([*map(next_legal, batch.observation["action_mask"], actions)])
        batch.step(actions)
        rewards, ended = batch.state.reward.astype(np.float32), batch.state.done.copy()
        self._returns += batch.state.reward
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in self.reset_infos]
        if rows := ended.nonzero()[0].tolist():
            seconds, last = time.time() - self._began, by_row(batch.observe(np.array(rows)))
            totals = zip(self._returns[ended].tolist(), self._lengths[ended].tolist(), strict=True)
            for row, info, seen, (paid, steps) in zip(rows, batch.reports(rows), last, totals, strict=True):
                infos[row].update(
                    info, terminal_observation=seen, episode={"r": paid, "l": steps, "t": seconds}
                )
            self._restart(rows, {})
        return batch.observe(), rewards, ended, infos

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **options: Any
    ) -> list[Any]:
        """For the methods that answer once for each environment."""
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"NativeVecEnv can call action_masks and render, not {method_name}")
        answers = getattr(self.envs, method_name)(*args, **options)
        answers = [None] * self.num_envs if answers is None else [*answers]
        return answers if indices is None else [answers[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        name = f"single_{attr_name}" if attr_name in ("observation_space", "action_space") else attr_name
        return [getattr(self.envs, name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise WaygymError("the environments of a NativeVecEnv share their attributes; set them for all")
        setattr(self.envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type[gym.Wrapper], indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[np.ndarray | None]:
        return self.env_method("render")

    def close(self) -> None:
        self.envs.close()

    def _restart(self, rows: list[int], options: dict[str, Any]) -> None:
        for row, info in zip(rows, by_row(self.envs.restart(rows, options)), strict=True):
            self.reset_infos[row], self._returns[row], self._lengths[row] = info, 0.0, 0
