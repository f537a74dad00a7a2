"""The one shape that every solver has."""

import math
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from .errors import WaygymError, require_count

Instance = TypeVar("Instance", contravariant=True)
Solution = TypeVar("Solution")


@dataclass(frozen=True)
class Budget:
    """What a solver may use. It stops at the first limit reached; with neither, it does its default."""

    seconds: float | None = None
    """Of wall time, apart from compiling or loading kernels."""
    iterations: int | None = None
    threads: int = 1
    show_progress: bool = False

    def __post_init__(self) -> None:
        require_count("threads", self.threads)
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise WaygymError(f"seconds must be above 0 and finite, not {self.seconds}")
        if self.iterations is not None:
            require_count("iterations", self.iterations)

    @property
    def limited(self) -> bool:
        return self.seconds is not None or self.iterations is not None


DEFAULT_BUDGET = Budget()


@dataclass(frozen=True)
class Result(Generic[Solution]):
    solution: Solution
    candidates: int = 1
    """How many solutions were judged to find it."""
    trace: tuple[tuple[float, float], ...] = ()
    """The share of the budget used and the cost, each time the best so far fell."""
    interrupted: bool = False
    proved_optimal: bool | None = None
    """None from a solver that tries no proof."""


class InfeasibleError(WaygymError):
    """The solver found nothing that keeps every rule. `result` holds its best attempt."""

    def __init__(self, message: str, result: Result[Any] | None = None) -> None:
        super().__init__(message)
        self.result = result


class Solver(Protocol[Instance, Solution]):
    def __call__(
        self, problem: Instance, *, seed: int = 0, budget: Budget = ..., start: Solution | None = None
    ) -> Result[Solution]: ...
