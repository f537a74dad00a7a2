"""What a problem provides to become an environment."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from gymnasium import spaces

from ..problems.errors import require_choice

Observation = dict[str, np.ndarray]
Columns = dict[str, Sequence[Any]]
"""The `info` of several rows: for each key, one plain value per row."""
Scorer = Callable[[dict[str, Any]], float]
"""A reward of your own: from the last step's `info` to the episode's whole return, which that step pays.

It must lie within a million of 0. An episode that a masked action ends is paid minus a million instead.
"""
MOST_REWARD = 1e6
DrawQuery = Callable[[np.random.Generator], Mapping[str, Any]]
"""A generator of your own: it draws each episode's query, in the form that `reset` takes as options."""


def scorer_among(reward: str | Scorer, names: Collection[str]) -> Scorer | None:
    """The reward if it is a function, or None if it is one of the problem's own."""
    if callable(reward):
        return reward
    require_choice("reward", reward, names)
    return None


class EpisodeState(Protocol):
    """Arrays with one row per episode."""

    @property
    def reward(self) -> np.ndarray: ...
    @property
    def done(self) -> np.ndarray: ...


State = TypeVar("State", bound=EpisodeState)


class Dynamics(Protocol[State]):
    """A problem's rules. It holds settings only; all that changes lives in the state."""

    observation_space: spaces.Dict
    action_space: spaces.Discrete
    scorer: Scorer | None

    def draw(self, rng: np.random.Generator, options: Mapping[str, Any]) -> Any:
        """The scenario of one episode. This is the only source of randomness."""
        ...

    def allocate(self, rows: int) -> State: ...

    def start_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        """Returns the `info` of their resets."""
        ...

    def step(self, state: State, actions: np.ndarray, first: int, last: int) -> None:
        """Advance these rows. A finished row stays put with reward 0; a masked action forfeits its row."""
        ...

    def observe(self, state: State) -> Observation:
        """The state's own arrays, which later steps overwrite. A finished row keeps one action legal."""
        ...

    def report_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        """The `info` of their last steps: the solution, its metrics and `invalid_action`."""
        ...

    def render(self, state: State, row: int, scenario: Any) -> np.ndarray: ...


class RowByRow(ABC, Generic[State]):
    """For a dynamics whose episodes are long enough to be started and reported one at a time."""

    @abstractmethod
    def start(self, state: State, row: int, scenario: Any) -> dict[str, Any]: ...

    @abstractmethod
    def report(self, state: State, row: int, scenario: Any) -> dict[str, Any]: ...

    def start_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        return _columns([self.start(state, *each) for each in zip(rows, scenarios, strict=True)])

    def report_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        return _columns([self.report(state, *each) for each in zip(rows, scenarios, strict=True)])


def _columns(infos: Sequence[dict[str, Any]]) -> Columns:
    return {key: [info[key] for info in infos] for key in infos[0]}
