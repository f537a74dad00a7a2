"""Wrappers for algorithms that expect flat arrays, or that cannot read a mask."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs

from .dynamics import Observation


class FlattenKeys(gym.ObservationWrapper, RecordConstructorArgs):
    """Makes each array of the observation a vector. The keys stay, and so does the mask."""

    def __init__(self, env: gym.Env) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        assert isinstance(env.observation_space, spaces.Dict)
        self.observation_space = spaces.Dict(
            {
                key: spaces.flatten_space(space) if isinstance(space, spaces.Box) else space
                for key, space in env.observation_space.items()
            }
        )

    def observation(self, observation: Observation) -> Observation:
        return {key: array.ravel() for key, array in observation.items()}


class LegalActions(gym.Wrapper, RecordConstructorArgs):
    """Plays `next_legal` in place of a masked action, and sets `info["substituted"]`."""

    def __init__(self, env: gym.Env) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        mask = self.env.get_wrapper_attr("action_masks")()
        played = next_legal(mask, action) if 0 <= action < len(mask) else action
        observation, reward, terminated, truncated, info = self.env.step(played)
        return observation, reward, terminated, truncated, {**info, "substituted": bool(played != action)}


def next_legal(mask: np.ndarray, action: int) -> int:
    """The first legal action from this one on, going round from the last to the first."""
    legal = np.flatnonzero(mask)
    return int(legal[np.searchsorted(legal, action) % len(legal)])
