"""A method of the user's: a function, an SB3 model, a solver, a checkpoint, a run or `module:name`."""

import inspect
import json
import os
import warnings
import zlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..eval.run_logs import LOG, cut_short_at, read_log
from ..problems.errors import WaygymError, require_choice
from ..problems.imports import imported, names_code
from ..problems.solving import Result

OWN = "a checkpoint, a run's folder or module:function"
ENV_OPTIONS = {"transit": ("look_ahead",), "route": ("table", "forecaster", "heuristic"), "tour": ()}
Methods = Mapping[str, Any] | Iterable[Any]
"""Under the names that they are to have in the table, or else under their own."""


def named(methods: Methods, built_in: Collection[str]) -> dict[str, Any]:
    """A folder of runs, such as a sweep's, stands for all the finished ones."""
    found: dict[str, Any] = {}
    listed = [methods] if isinstance(methods, str) or not isinstance(methods, Iterable) else methods
    for name, method in methods.items() if isinstance(methods, Mapping) else (("", each) for each in listed):
        if not isinstance(method, str | os.PathLike):
            name = name or getattr(method, "__name__", type(method).__name__)
            found[f"{name} {len(found) + 1}" if name in found else name] = method
        elif str(method) in built_in or Path(method, "best.pt").exists() or not Path(method).is_dir():
            found[name or str(method)] = method
        else:
            found |= {
                str(Path(name or method, run.relative_to(method))): run for run in _finished(Path(method))
            }
    if not found:
        raise WaygymError("there is no method to compare")
    return found


def _finished(folder: Path) -> list[Path]:
    """The runs under this folder that played all their episodes."""
    logs = {path.parent: read_log(path) for path in sorted(folder.rglob(LOG))}
    runs = [
        run
        for run, (about, lines) in logs.items()
        if not cut_short_at(about["config"], lines[-1]["episodes"])
    ]
    if not runs:
        raise WaygymError(f"{folder} holds no finished run; give a checkpoint or a run's folder")
    if len(runs) < len(logs):
        warnings.warn(f"{folder}: left out {len(logs) - len(runs)} run(s) that were cut short", stacklevel=2)
    return runs


def own_method(problem: str, method: Any, built_in: Collection[str], network: Any = None) -> Any:
    """A `Player`, or a solver. A solver is told by its argument `budget`."""
    from ..agents.agent import Agent
    from ..envs.playing import Player

    if is_checkpoint(method) or isinstance(method, os.PathLike):
        from ..agents.loading import load_policy

        return load_policy(method, problem, network)
    if isinstance(method, str) and not names_code(method):
        require_choice(f"{problem} method", method, [*built_in, f"or give {OWN}"])
    method = imported(method)
    if isinstance(method, Player):
        for option in method.options:
            require_choice(f"option of a {problem} agent", option, ENV_OPTIONS[problem])
        return method
    if callable(method) and _takes_a_budget(method):
        return _BareSolver(method)
    return Agent(method)


def is_checkpoint(method: Any) -> bool:
    return isinstance(method, str | os.PathLike) and Path(method).exists()


def provenance(method: Any) -> dict[str, Any]:
    """Of a checkpoint: its seed, and a mark that runs share if they differ in nothing else."""
    from ..agents.checkpoints import policy_file, read_checkpoint

    path = policy_file(method)
    if "seed" not in (saved := read_checkpoint(path)):
        return {}
    config = saved["config"]
    recipe = [config["task"], config["training"] | {"seed": 0, "test": False}, saved["data"]]
    recipe += [
        cut_short_at(config, saved["episodes"]),
        "optimiser" in saved,
        path.with_name("nasf.pt").exists(),
    ]
    return {"recipe": f"{zlib.crc32(json.dumps(recipe).encode()):08x}", "seed": saved["seed"]}


def _takes_a_budget(method: Any) -> bool:
    return "budget" in inspect.signature(getattr(method, "forward", method)).parameters


class _BareSolver:
    """One that may return the solution itself."""

    def __init__(self, solver: Any) -> None:
        self.solver = solver

    def __call__(self, problem: Any, **options: Any) -> Result[Any]:
        result = self.solver(problem, **options)
        return result if isinstance(result, Result) else Result(result)
