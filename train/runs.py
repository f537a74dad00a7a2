"""A run's folder: `last.pt` to resume from, `best.pt` to use, and `run.json` to read."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..agents.checkpoints import read_checkpoint, write_checkpoint
from ..problems.errors import WaygymError
from ..problems.files import write_json

LAST, BEST, SUMMARY = "last.pt", "best.pt", "run.json"


@dataclass
class Progress:
    episodes: int = 0
    seconds: float = 0.0
    """Spent on rollouts and updates: not on start-up, compilation or validation."""
    history: list[dict[str, Any]] = field(default_factory=list)
    """One entry per validation."""

    @property
    def best(self) -> dict[str, Any]:
        return min(self.history, key=lambda entry: entry["validation_cost"])


class Run:
    def __init__(
        self, folder: str | os.PathLike[str], config: dict[str, dict[str, Any]], resume: bool
    ) -> None:
        # The round trip leaves only plain values, which a checkpoint can hold and a later run can compare.
        self.folder, self.config = Path(folder), json.loads(json.dumps(config, default=_plain))
        self.saved = read_run(folder) if resume else {}
        self.progress = Progress(**self.saved.get("progress", {}))
        self.best: dict[str, Any] = self.saved.get("best", {})
        if resume:
            self._refuse_changes(self.saved["config"])
            self._publish()
        elif any((self.folder / name).exists() for name in (LAST, BEST, SUMMARY)):
            raise WaygymError(f"{folder} already holds a run; resume it (--resume) or choose another folder")
        self.folder.mkdir(parents=True, exist_ok=True)

    def record(
        self, snapshot: dict[str, Any], validation_cost: float, training_cost: float | None = None
    ) -> None:
        progress = self.progress
        costs = {"training_cost": training_cost, "validation_cost": validation_cost}
        progress.history.append({"episodes": progress.episodes, "seconds": progress.seconds, **costs})
        if progress.best is progress.history[-1]:
            self.best = snapshot["policy"]
        write_checkpoint(self.folder / LAST, **self._summary(), **snapshot, best=self.best)
        self._publish()

    def _publish(self) -> None:
        """These files follow from `last.pt`, so resuming mends a kill between the writes."""
        write_checkpoint(
            self.folder / BEST, config=self.config, validation=self.progress.best, policy=self.best
        )
        write_json(self.folder / SUMMARY, self._summary())

    def _summary(self) -> dict[str, Any]:
        return {"config": self.config, "progress": asdict(self.progress)}

    def _refuse_changes(self, saved: dict[str, dict[str, Any]]) -> None:
        for section, settings in self.config.items():
            for name, value in settings.items():
                before = saved[section].get(name)
                if value != before and name != "episodes":
                    raise WaygymError(f"{self.folder} was trained with {name} {before!r}, not {value!r}")


def read_run(folder: str | os.PathLike[str]) -> dict[str, Any]:
    saved = read_checkpoint(Path(folder, LAST))
    if "optimiser" not in saved:
        raise WaygymError(f"{Path(folder, LAST)} holds only a policy, not a run to resume")
    return saved


def _plain(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value.item()
