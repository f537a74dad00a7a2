"""`sweep.json`: each trial's settings and how far it has come. A resume needs only it and the runs."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...problems.errors import WaygymError
from ...problems.files import read_json, write_json
from .config import Sweep

LEDGER = "sweep.json"
LONGEST_NAME = 80


@dataclass
class Trial:
    point: dict[str, Any]
    seeds: list[int]
    status: str = "running"
    """Or "done", "stopped" (early) or "failed"."""
    reports: list[list[float]] = field(default_factory=list)
    """The percentage of its episodes played, and the mean over its seeds of the best validation cost."""
    error: str | None = None
    """With its traceback, unless it is one of waygym's own."""

    @property
    def ended(self) -> bool:
        return self.status in ("done", "stopped")

    @property
    def cost(self) -> float | None:
        return self.reports[-1][1] if self.reports else None

    def folders(self, out: str | Path) -> list[Path]:
        """Of its runs. The checksum keeps apart settings whose names would be cut to the same."""
        name = re.sub(
            r"[^\w.=+-]", "_", "+".join(f"{key}={value}" for key, value in sorted(self.point.items()))
        )
        mark = zlib.crc32(json.dumps(self.point, sort_keys=True).encode())
        return [
            Path(out, f"{name[:LONGEST_NAME] or 'trial'}-{mark:08x}", f"seed-{seed}") for seed in self.seeds
        ]


class Ledger:
    def __init__(self, sweep: Sweep) -> None:
        self.path = Path(sweep.out, LEDGER)
        self.fixed = {"problem": sweep.problem, "settings": sweep.settings, "search": sweep.search}
        self.fixed["grid keys"] = sorted(sweep.grid)
        saved = read_json(self.path) if self.path.exists() else self.fixed | {"trials": []}
        for name, value in self.fixed.items():
            if saved.get(name) != value:
                raise WaygymError(f"{sweep.out} holds a sweep whose {name} differ; choose another out")
        self.trials = [Trial(**trial) for trial in saved["trials"]]

    def trial(self, point: dict[str, Any], seeds: list[int]) -> Trial:
        for trial in self.trials:
            if (trial.point, trial.seeds) == (point, seeds):
                return trial
        self.trials.append(Trial(point, seeds))
        return self.trials[-1]

    def save(self) -> None:
        write_json(self.path, self.fixed | {"trials": [*map(asdict, self.trials)]})
