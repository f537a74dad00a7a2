"""What a sweep tries."""

import math
import os
import tomllib
from dataclasses import dataclass, field, fields
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any

from ...problems.errors import WaygymError, require_choice, require_count
from ...problems.files import read_text
from ..recipes import POLICY, plain, setting_names, settings_for
from ..settings import ALGORITHMS

MOST_RUNS = 100_000


@dataclass(frozen=True)
class Sweep:
    problem: str
    out: str
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that all trials share."""
    grid: dict[str, list[Any]] = field(default_factory=dict)
    """A trial for each combination of these values."""
    search: dict[str, Any] = field(default_factory=dict)
    """Or Optuna's choice: from a list, or from a table of `low`, `high` and perhaps `log`."""
    trials: int = 20
    """Of a search."""
    seeds: list[int] = field(default_factory=lambda: [0])
    early_stopping: bool = False
    threads: int = 1
    gpus: float = 0.0
    """For each trial, such as 0.25."""

    def __post_init__(self) -> None:
        for name, kind in {
            "out": str | os.PathLike,
            "seeds": list,
            "early_stopping": bool,
            "gpus": Real,
        }.items():
            if not isinstance(getattr(self, name), kind):
                raise WaygymError(f"{name} cannot be {getattr(self, name)!r}")
        for name in ("trials", "threads"):
            require_count(name, getattr(self, name))
        for seed in self.seeds or [None]:
            require_count("each of the seeds", seed, 0)
        if len(set(self.seeds)) < len(self.seeds) or not 0 <= self.gpus < math.inf:
            raise WaygymError("the seeds must all differ, and gpus must be 0 or more")
        if self.grid and self.search:
            raise WaygymError("give a grid or a search, not both; a search can choose from a list too")
        for name, value in (self.settings | self.varied).items():
            if plain(value) != value:
                raise WaygymError(f"{name} must be plain numbers, text or lists; name code as module:name")
        self._check_varied()
        known = setting_names(self.problem, self._algos)
        for name in (*self.settings, *self.varied):
            if name == "seed":
                raise WaygymError("list the seeds at the top, as seeds = [0, 1, 2]")
            require_choice("setting", name, known)
        if (self.trials if self.search else math.prod(map(len, self.grid.values()))) * len(
            self.seeds
        ) > MOST_RUNS:
            raise WaygymError(f"a sweep has at most {MOST_RUNS:,} runs; search instead of listing a grid")
        if not self.search:
            self._require_a_sound_point()

    @property
    def varied(self) -> dict[str, Any]:
        return self.grid or self.search

    @property
    def seed_groups(self) -> list[list[int]]:
        """A trial that is judged takes all the seeds, so that one unlucky seed cannot sink it."""
        return [self.seeds] if self.search or self.early_stopping else [[seed] for seed in self.seeds]

    def points(self) -> list[dict[str, Any]]:
        """Of the grid."""
        points = (dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values()))
        return [*{repr(point): point for point in map(self.that_apply, points)}.values()]

    def that_apply(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Less those that belong to another of the sweep's algorithms."""
        known = setting_names(self.problem, [(self.settings | settings).get("algo", "reinforce")])
        return {name: value for name, value in settings.items() if name in known}

    @property
    def _algos(self) -> list[str]:
        algos = self.varied.get("algo", [self.settings.get("algo", "reinforce")])
        return algos if isinstance(algos, list) else [*ALGORITHMS]

    def _require_a_sound_point(self) -> None:
        """A bad value that only some trials have fails just those."""
        faults = []
        for point in self.points():
            try:
                settings_for(self.problem, self.that_apply(self.settings | point))
                return
            except WaygymError as fault:
                faults.append(fault)
        raise faults[0]

    def _check_varied(self) -> None:
        for name, values in self.varied.items():
            if name in self.settings:
                raise WaygymError(f"{name} is both fixed in settings and varied; keep one")
            if self.search and isinstance(values, dict):
                for key in values:
                    require_choice(f"key of {name}", key, ("low", "high", "log"))
                low, high = values.get("low"), values.get("high")
                numbers = isinstance(low, int | float) and isinstance(high, int | float)
                if not (numbers and (0 if values.get("log") else -math.inf) < low < high < math.inf):  # pyright: ignore
                    raise WaygymError(
                        f"{name} needs numbers low and high that rise, and are above 0 with log"
                    )
            elif not (isinstance(values, list) and values):
                raise WaygymError(f"{name} needs a list of values, not {values!r}")


def read_sweep(path: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Sweep:
    """From TOML. Its folder is `out`, else the file's `out`, else `sweeps/` and the file's name."""
    path = Path(path)
    text = read_text(path)
    try:
        given = tomllib.loads(text)
        names = [each.name for each in fields(Sweep)]
        for key in (key for key in given if key not in names):
            if key != "seed" and key in setting_names(given.get("problem", "tour"), ALGORITHMS):
                raise WaygymError(f"{key} belongs under [settings], [grid] or [search]")
            require_choice("key", key, names)
        tables = {name: _flat(name, given.get(name, {})) for name in ("settings", "grid", "search")}
        folder = {"out": os.fspath(out) if out else given.get("out", f"sweeps/{path.stem}")}
        arguments: dict[str, Any] = {"problem": None} | given | tables | folder
        return Sweep(**arguments)
    except (tomllib.TOMLDecodeError, WaygymError) as error:
        raise WaygymError(f"{path}: {error}") from None


def _flat(name: str, table: Any) -> dict[str, Any]:
    """TOML reads `policy.layers` as a table within the table."""
    if not (isinstance(table, dict) and isinstance(policy := table.get("policy", {}), dict)):
        raise WaygymError(f"{name} must be a table, as must its policy")
    rest = {key: value for key, value in table.items() if key != "policy"}
    return rest | {POLICY + key: value for key, value in policy.items()}
