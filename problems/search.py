"""What every search needs round its kernel: the budget in slices, a progress bar, a trace and Ctrl-C."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Self

from tqdm import tqdm

from .kernels import working_clock
from .solving import Budget, Result, Solution

SLICE_SECONDS = 0.1
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Search:
    """A context in which the first Ctrl-C only ends the slices, so that the best so far is returned."""

    def __init__(self, name: str, budget: Budget, default_iterations: int) -> None:
        self.name, self.budget = name, budget
        self.iterations = budget.iterations or (math.inf if budget.seconds else default_iterations)
        self.deadline = working_clock() + (budget.seconds or math.inf)
        self.done, self.share, self.interrupted = 0, 0.0, False
        self._trace: list[tuple[float, float]] = []

    def __enter__(self) -> Self:
        self._exits = ExitStack()
        bar = tqdm(
            desc=self.name, total=1, bar_format=BAR, leave=False, disable=not self.budget.show_progress
        )
        self._bar = self._exits.enter_context(bar)
        main = threading.current_thread() is threading.main_thread()
        if main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
            self._exits.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @property
    def stopped(self) -> bool:
        return self.interrupted or working_clock() >= self.deadline

    def slices(self, fewest: int, most: int, steps: int = 200) -> Iterator[int]:
        """Counts of iterations, about `steps` or more of them. With no time limit, time plays no part."""
        began = working_clock()
        span, count = self.deadline - began, fewest
        while self.done < self.iterations and not self.stopped:
            planned = (
                self.iterations / steps
                if self.budget.seconds is None
                else min(count, self.iterations / steps)
            )
            count = int(min(max(planned, fewest), most, self.iterations - self.done))
            sliced_at = working_clock()
            yield count
            now = working_clock()
            self.done += count
            self.share = min(max(self.done / self.iterations, (now - began) / span), 1.0)
            self._bar.update(self.share - self._bar.n)
            seconds = min(span / steps, SLICE_SECONDS, self.deadline - now)
            count *= min(seconds / max(now - sliced_at, 1e-9), 4)

    def note(self, cost: float) -> None:
        """Record the cost of the best so far."""
        if not self._trace or cost < self._trace[-1][1]:
            self._trace.append((self.share, float(cost)))
            self._bar.set_postfix_str(f"cost {cost:.5f}", refresh=False)

    def result(
        self, solution: Solution, candidates: int, proved_optimal: bool | None = None
    ) -> Result[Solution]:
        return Result(solution, int(candidates), tuple(self._trace), self.interrupted, proved_optimal)

    def _interrupt(self, *_: Any) -> None:
        self.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
