"""One call that scores any methods under a paper's protocol."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ..eval.cells import CELLS, NO_CELLS, Cells
from ..eval.comparison import RESULTS, Comparison
from ..problems.errors import WaygymError, require_choice
from ..problems.files import claim, hold, write_json
from ..train.recipes import plain
from . import ENVS
from .own import Methods, is_checkpoint, provenance


def compare(problem: str, methods: Methods, data: Any = None, **options: Any) -> Comparison:
    """Score methods side by side, as `waygym eval` does. Print the result, or read its `rows`.

    Args:
        methods: A list, or a mapping from their names in the table. Each is a built-in method's name, a
            function from an observation to an action, an SB3 model, an `Agent`, a solver, a checkpoint,
            a run's folder or `module:name`.
        data: One data set or a list, each as the problem's environment takes it.
        options: The command's, such as `seed` and `out`. See `compare` in `waygym.suite.PROBLEM.comparing`.
    """
    require_choice("problem", problem, ENVS)
    return resolve_name(f"{__package__}.{problem}.comparing:compare")(methods, data, **options)


def listed(data: Any) -> list[Any]:
    return [*data] if isinstance(data, list | tuple) else [data]


def numbered(files: Sequence[str], count: int) -> list[list[str]]:
    """The names for each of so many data sets: `map.png` for one, and `map-1.png` and so on for more."""
    return [
        [file.replace(".", f"-{number + 1}." if count > 1 else ".") for file in files]
        for number in range(count)
    ]


@dataclass(frozen=True)
class Record:
    """What a comparison was made of, and where it goes."""

    problem: str
    protocol: Mapping[str, Any]
    """The options that bear on the figures."""
    data: Mapping[str, str]
    """The checksum of each data set."""
    own: Mapping[str, Any]
    """The methods that are not built in."""
    out: str | os.PathLike[str] | None

    @contextmanager
    def cells(self, files: Collection[str], resumable: bool, *scope: Any) -> Iterator[Cells]:
        """Claim these files in `out`. A resumable comparison keeps its finished cells there.

        `scope` says what else must stay the same, lest a narrower table replace a full one.
        """
        if not (resumable and self.out):
            claim(Path(self.out) if self.out else None, RESULTS, *files)
            yield NO_CELLS
            return
        if self.own:
            raise WaygymError(f"{next(iter(self.own))} may change between two attempts; score it with eval")
        out = Path(self.out)
        if not (out / CELLS).exists():
            claim(out, RESULTS, *files, *(path.name for path in out.glob(f"{self.problem}*.*")))
        with hold(out):
            yield Cells(out / CELLS, self._about | {"scope": plain(scope)})

    def finish(self, result: dict[str, Any], text: str, resumable: bool) -> Comparison:
        runs = {name: provenance(method) for name, method in self.own.items() if is_checkpoint(method)}
        result = {**self._about, "runs": runs, **result}
        if self.out:
            write_json(Path(self.out, RESULTS), result)
        if self.out and resumable:
            from ..eval.reports import report

            report([Path(self.out, RESULTS)], self.out, replace=True)
        return Comparison(result, text)

    @property
    def _about(self) -> dict[str, Any]:
        about = {"problem": self.problem, "version": version("waygym"), "protocol": self.protocol}
        return plain({**about, "data": self.data})
