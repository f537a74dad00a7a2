"""`waygym bench`. Each part is a module with a function `measures(problem, options)`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from ...problems.errors import require_choice
from ...problems.solving import Budget
from .. import ENVS

if TYPE_CHECKING:
    from .timing import Measure

PARTS = ("environments", "solvers", "training", "memory", "commands")
SIZES = {
    "transit": ("generated-20", "generated-200"),
    "route": ("town-144", "town-1440"),
    "tour": ("generated-30-2000", "generated-300-20000"),
}
"""Each environment's default size, and ten times that."""


@dataclass(frozen=True)
class Options:
    seconds: float = 2.0
    """For each line, roughly."""
    threads: int = 1
    streets: str | None = None
    """A large street graph, on which traffic is simulated."""


def measures(parts: Sequence[str], problems: Sequence[str], options: Options) -> Iterator["Measure"]:
    Budget(options.seconds)  # Checks it.
    for kind, chosen, known in (("part", parts, PARTS), ("problem", problems, ENVS)):
        for name in chosen:
            require_choice(kind, name, known)
    for part in parts:
        for problem in problems:
            yield from import_module(f".{problem if part == 'solvers' else part}", __package__).measures(
                problem, options
            )
