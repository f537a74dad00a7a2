"""What a problem provides to become an environment, and the batch of episodes that every driver runs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from gymnasium import spaces

from ..problems.errors import WaygymError
from ..problems.kernels import Part, in_threads

Observation = dict[str, np.ndarray]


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

    def start(self, state: State, row: int, scenario: Any) -> None: ...

    def step(self, state: State, actions: np.ndarray, first: int, last: int) -> None:
        """Advance these rows. A finished row stays put with reward 0; a masked action forfeits its row."""
        ...

    def observe(self, state: State) -> Observation:
        """The state's own arrays, which later steps overwrite. A finished row keeps one action legal."""
        ...

    def introduce(self, scenario: Any) -> dict[str, Any]:
        """The `info` of a reset."""
        ...

    def report(self, state: State, row: int, scenario: Any) -> dict[str, Any]:
        """The `info` of a last step: the solution, its metrics and `invalid_action`."""
        ...

    def render(self, state: State, row: int, scenario: Any) -> np.ndarray: ...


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
        for row, scenario in enumerate(scenarios):
            batch.start(row, scenario)
        return batch

    def __len__(self) -> int:
        return len(self.scenarios)

    def start(self, row: int, scenario: Any) -> None:
        self.scenarios[row] = scenario
        self.dynamics.start(self.state, row, scenario)

    def reset(self, row: int, rng: np.random.Generator, options: Mapping[str, Any] | None) -> dict[str, Any]:
        self.start(row, self.dynamics.draw(rng, options or {}))
        return self.dynamics.introduce(self.scenarios[row])

    def step(self, actions: np.ndarray) -> None:
        if self.strict:
            self._refuse_masked(actions)
        self.over_rows(lambda first, last: self.dynamics.step(self.state, actions, first, last))

    def over_rows(self, work: Callable[[int, int], Part]) -> list[Part]:
        """Call `work(first, last)` on one stretch of rows per thread."""
        return in_threads(work, len(self.scenarios), self.threads)

    def observe(self, rows: int | slice = slice(None)) -> Observation:
        return {key: array[rows].copy() for key, array in self.observation.items()}

    def report(self, row: int) -> dict[str, Any]:
        return self.dynamics.report(self.state, row, self.scenarios[row])

    def render(self, row: int) -> np.ndarray:
        return self.dynamics.render(self.state, row, self.scenarios[row])

    def _refuse_masked(self, actions: np.ndarray) -> None:
        legal = self.observation["action_mask"][np.arange(len(actions)), actions] | self.state.done
        if not legal.all():
            row = legal.argmin()
            where = f" in environment {row}" if len(actions) > 1 else ""
            raise WaygymError(f"action {actions[row]} is masked{where}; choose where action_mask is 1")
