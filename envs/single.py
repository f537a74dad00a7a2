"""The driver behind `gym.make`."""

import operator
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded

from ..problems.errors import WaygymError, require_choice
from .batch import Batch
from .dynamics import Dynamics, Observation

METADATA = {"render_modes": ["rgb_array"], "render_fps": 4}


def open_batch(dynamics: Dynamics, rows: int, on_invalid: str, render_mode: str | None) -> Batch:
    """Check the options that every environment takes."""
    require_choice("on_invalid", on_invalid, ["terminate", "raise"])
    if render_mode is not None:
        require_choice("render_mode", render_mode, METADATA["render_modes"])
    return Batch(dynamics, rows, strict=on_invalid == "raise")


class SingleEnv(gym.Env[Observation, Any]):
    metadata = METADATA
    rules: Callable[..., Any]
    """The problem's dynamics, which takes the data and the settings."""

    def __init__(
        self,
        data: Any = None,
        *,
        on_invalid: str = "terminate",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        dynamics = self.rules(data, **settings)
        self.batch = open_batch(dynamics, 1, on_invalid, render_mode)
        self.observation_space = dynamics.observation_space
        self.action_space = dynamics.action_space
        self.render_mode = render_mode
        self._action_count = int(dynamics.action_space.n)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        info = self.batch.start([0], [self.dynamics.draw(self.np_random, options or {})])
        return self.batch.observe(0), {key: value for key, (value,) in info.items()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        batch = self._started()
        if not 0 <= operator.index(action) < self._action_count:
            raise WaygymError(f"action {action} is outside the action space, {self.action_space}")
        batch.step(np.array([action], np.int64))
        done = bool(batch.state.done[0])
        return batch.observe(0), float(batch.state.reward[0]), done, False, batch.report(0) if done else {}

    def action_masks(self) -> np.ndarray:
        return self._started().observation["action_mask"][0].astype(bool)

    def render(self) -> np.ndarray | None:
        return self._started().render(0) if self.render_mode else None

    @property
    def dynamics(self) -> Any:
        return self.batch.dynamics

    @property
    def scenario(self) -> Any:
        """What this episode is played on."""
        return self._started().scenarios[0]

    def _started(self) -> Batch:
        if self.batch.scenarios[0] is None:
            raise ResetNeeded("call reset() first")
        return self.batch
