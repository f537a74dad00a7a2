"""The batch of episodes that every driver runs."""

import copy
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, Generic

import numpy as np

from ..problems.errors import WaygymError
from ..problems.kernels import Part, in_threads
from .dynamics import MOST_REWARD, Columns, Dynamics, Observation, Scorer, State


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

    def __deepcopy__(self, _: Any) -> "Batch[State]":
        """Rules and scenarios never change, so a copy shares them. That keeps a tree search cheap."""
        twin = copy.copy(self)
        twin.state, twin.scenarios = copy.deepcopy(self.state), [*self.scenarios]
        twin.observation = self.dynamics.observe(twin.state)
        return twin

    def start(self, rows: Sequence[int], scenarios: Sequence[Any]) -> Columns:
        for row, scenario in zip(rows, scenarios, strict=True):
            self.scenarios[row] = scenario
        return self.dynamics.start_rows(self.state, rows, scenarios)

    def step(self, actions: np.ndarray) -> None:
        if self.strict:
            self._refuse_masked(actions)
        scorer = self.dynamics.scorer
        playing = scorer and ~self.state.done
        self.over_rows(lambda first, last: self.dynamics.step(self.state, actions, first, last))
        if scorer:
            self._pay(scorer, np.flatnonzero(playing & self.state.done).tolist())

    def over_rows(self, work: Callable[[int, int], Part]) -> list[Part]:
        """Call `work(first, last)` on one stretch of rows per thread."""
        return in_threads(work, len(self.scenarios), self.threads)

    def observe(self, rows: int | slice | np.ndarray = slice(None)) -> Observation:
        return {key: array[rows].copy() for key, array in self.observation.items()}

    def report_rows(self, rows: Sequence[int]) -> Columns:
        return self.dynamics.report_rows(self.state, rows, [self.scenarios[row] for row in rows])

    def reports(self, rows: Sequence[int]) -> list[dict[str, Any]]:
        return by_row(self.report_rows(rows)) if rows else []

    def report(self, row: int) -> dict[str, Any]:
        return {key: value for key, (value,) in self.report_rows([row]).items()}

    def render(self, row: int) -> np.ndarray:
        return self.dynamics.render(self.state, row, self.scenarios[row])

    def _pay(self, scorer: Scorer, ended: list[int]) -> None:
        self.state.reward[:] = 0
        for row, info in zip(ended, self.reports(ended), strict=True):
            reward = -MOST_REWARD if info["invalid_action"] else scorer(info)
            if not (isinstance(reward, Real) and abs(float(reward)) <= MOST_REWARD):
                raise WaygymError(f"a reward function must give a number within a million of 0, not {reward}")
            self.state.reward[row] = reward

    def _refuse_masked(self, actions: np.ndarray) -> None:
        legal = self.observation["action_mask"][np.arange(len(actions)), actions] | self.state.done
        if not legal.all():
            row = legal.argmin()
            where = f" in environment {row}" if len(actions) > 1 else ""
            raise WaygymError(f"action {actions[row]} is masked{where}; choose where action_mask is 1")


def by_row(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
