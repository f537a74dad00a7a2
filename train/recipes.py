"""Between flat settings, as a command or a sweep gives them, and a task with its trainer's settings."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ..problems.errors import WaygymError, require_choice, require_count
from ..problems.imports import name_of, names_code
from .settings import ALGORITHMS, DEFAULTS, Settings

if TYPE_CHECKING:
    from .tasks import Task

TASKS = {"transit": "transit:TransitTask", "route": "route.expansion:RouteTask", "tour": "tour:TourTask"}
POLICY = "policy."
Config = dict[str, dict[str, Any]]
"""Plain values: under "task" those that set what a cost means, and under "training" the others."""


def build(problem: str, flat: Mapping[str, Any]) -> tuple["Task", Settings]:
    """`flat` holds `algo`, fields of the task and of the settings, and the policy's as `policy.layers`."""
    kind, algo = _task_kind(problem), flat.get("algo", "reinforce")
    known, of_any = setting_names(problem, [algo]), setting_names(problem, ALGORITHMS)
    for name in flat:
        if name in of_any and name not in known:
            raise WaygymError(f"{name} is not a setting of {algo}")
        require_choice("setting", name, known)
    policy = {name.removeprefix(POLICY): value for name, value in flat.items() if name.startswith(POLICY)}
    for name, value in policy.items():
        if isinstance(getattr(_policy_kind(kind), name), int):
            require_count(POLICY + name, value, least=0 if name == "layers" else 1)
    task = kind(**_among(flat, kind), policy=_policy_kind(kind)(**policy))
    return task, settings_for(problem, flat)


def settings_for(problem: str, flat: Mapping[str, Any]) -> Settings:
    algo = flat.get("algo", "reinforce")
    return ALGORITHMS[algo](**DEFAULTS.get((problem, algo), {}) | _among(flat, ALGORITHMS[algo]))


def setting_names(problem: str, algos: Iterable[str]) -> list[str]:
    kind, names = _task_kind(problem), ["algo"]
    for algo in algos:
        require_choice("algo", algo, ALGORITHMS)
        names += _names(ALGORITHMS[algo])
    names += [*_names(kind), *(POLICY + name for name in _names(_policy_kind(kind)))]
    return [name for name in dict.fromkeys(names) if name != "policy"]


def config_of(task: "Task", settings: Settings) -> Config:
    about = {name: getattr(task, name) for name in _names(task)}
    policy = about.pop("policy")
    training = {"algo": settings.algo, **{name: getattr(settings, name) for name in _names(settings)}}
    training |= {name: about.pop(name) for name in ("warm_up",) if name in about}
    training |= {POLICY + name: getattr(policy, name) for name in _names(policy)}
    return plain({"task": {"problem": task.problem, **about}, "training": training})


def resumed(config: Config, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given settings over a saved run's. Those that name code must be given: a file chooses no import."""
    saved = {
        name: value for name, value in (config["task"] | config["training"]).items() if name != "problem"
    }
    for name, value in saved.items():
        if names_code(value) and name not in given:
            raise WaygymError(f"the run had {name} {value!r}; give it again, as a checkpoint runs no code")
    return saved | dict(given)


def plain(value: Any) -> Any:
    """Only what a checkpoint can hold and a later run can compare. Objects go by their names."""
    return json.loads(json.dumps(value, default=_plain))


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if callable(value):
        return repr(value) if is_dataclass(value) and not isinstance(value, type) else name_of(value)
    return value.tolist() if hasattr(value, "tolist") else getattr(value, "name", type(value).__name__)


def _task_kind(problem: str) -> Any:
    require_choice("problem", problem, TASKS)
    return resolve_name(f"{__package__}.{TASKS[problem]}")


def _policy_kind(task: Any) -> Any:
    return task.__dataclass_fields__["policy"].default_factory


def _names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def _among(flat: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    return {name: flat[name] for name in _names(kind) if name in flat}
