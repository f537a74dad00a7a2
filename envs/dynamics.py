"""What a problem provides to become an environment, and the batch of episodes that every driver runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from gymnasium import spaces

from ..problems.errors import WaygymError
from ..problems.kernels import Part, in_threads

Observation = dict[str, np.ndarray]
Columns = dict[str, Sequence[Any]]
"""The `info` of several rows: for each key, one plain value per row."""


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


class Batch(Generic[State]):
    """Episodes side by side. With `strict`, a masked action raises and changes nothing."""

    def __init__(self, dynamics: Dynamics[State], rows: int, *, strict: bool, threads: int = 1) -> None:
        self.dynamics, self.strict, self.threads = dynamics, strict, threads
        self.state = dynamics.allocate(rows)
        self.scenarios: list[Any] = [None] * rows
        self.observation = dynamics.observe(self.state)

    @classmethod
    def of(cls, dynamics: Dynamics[State], scenarios: Sequence[Any], threads: int = 1) -> "Batch[State]":
        """A strict batch, started on these scenarios."""
        batch = cls(dynamics, len(scenarios), strict=True, threads=threads)
        batch.start(range(len(scenarios)), scenarios)
        return batch

    def __len__(self) -> int:
        return len(self.scenarios)

    def start(self, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        for row, scenario in zip(rows, scenarios, strict=True):
            self.scenarios[row] = scenario
        return self.dynamics.start_rows(self.state, rows, scenarios)

    def step(self, actions: np.ndarray) -> None:
        if self.strict:
            self._refuse_masked(actions)
        self.over_rows(lambda first, last: self.dynamics.step(self.state, actions, first, last))

    def over_rows(self, work: Callable[[int, int], Part]) -> list[Part]:
        """Call `work(first, last)` on one stretch of rows per thread."""
        return in_threads(work, len(self.scenarios), self.threads)

    def observe(self, rows: int | slice = slice(None)) -> Observation:
        return {key: array[rows].copy() for key, array in self.observation.items()}

    def report_rows(self, rows: Sequence[int]) -> Columns:
        return self.dynamics.report_rows(self.state, rows, [self.scenarios[row] for row in rows])

    def report(self, row: int) -> dict[str, Any]:
        return {key: value for key, (value,) in self.report_rows([row]).items()}

    def render(self, row: int) -> np.ndarray:
        return self.dynamics.render(self.state, row, self.scenarios[row])

    def _refuse_masked(self, actions: np.ndarray) -> None:
        legal = self.observation["action_mask"][np.arange(len(actions)), actions] | self.state.done
        if not legal.all():
            row = legal.argmin()
            where = f" in environment {row}" if len(actions) > 1 else ""
            raise WaygymError(f"action {actions[row]} is masked{where}; choose where action_mask is 1")
