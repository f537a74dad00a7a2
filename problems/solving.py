"""The one shape that every solver has."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from .errors import WaygymError, require_count

Instance = TypeVar("Instance", contravariant=True)
Solution = TypeVar("Solution")


@dataclass(frozen=True)
class Budget:
    """What a solver may use. It stops at the first limit reached; with neither, it does its default."""

    seconds: float | None = None
    iterations: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        require_count("threads", self.threads)
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise WaygymError(f"seconds must be above 0 and finite, not {self.seconds}")
        if self.iterations is not None:
            require_count("iterations", self.iterations)

    @property
    def limited(self) -> bool:
        return self.seconds is not None or self.iterations is not None

    def start_clock(self) -> Callable[[], bool]:
        """A function that says whether the time is up."""
        deadline = time.perf_counter() + (self.seconds or math.inf)
        return lambda: time.perf_counter() >= deadline


DEFAULT_BUDGET = Budget()


@dataclass(frozen=True)
class Result(Generic[Solution]):
    solution: Solution
    candidates: int = 1
    """How many solutions were judged to find it."""


class Solver(Protocol[Instance, Solution]):
    def __call__(
        self, problem: Instance, *, seed: int = 0, budget: Budget = ..., start: Solution | None = None
    ) -> Result[Solution]: ...
