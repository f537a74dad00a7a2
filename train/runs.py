"""A run's folder: `last.pt` to resume from, `best.pt` to use, and its record to read."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from ..agents.checkpoints import read_checkpoint, write_checkpoint
from ..eval.run_logs import LOG, versions, write_log
from ..problems.errors import WaygymError
from ..problems.files import hold
from .recipes import Config

LAST, BEST, BOARD = "last.pt", "best.pt", "tensorboard"
MAY_CHANGE = ("episodes", "test")


@dataclass
class Progress:
    episodes: int = 0
    seconds: float = 0.0
    """Spent on rollouts and updates: not on start-up, compilation or validation."""
    history: list[dict[str, Any]] = field(default_factory=list)
    """One entry per validation."""
    random_cost: float | None = None
    """Of the masked random policy, on the validation instances."""
    test: dict[str, float] = field(default_factory=dict)

    @property
    def best(self) -> dict[str, Any]:
        return min(self.history, key=lambda entry: entry["validation_cost"])


class Run:
    def __init__(
        self,
        folder: str | os.PathLike[str],
        config: Config,
        data: dict[str, str],
        machine: dict[str, Any],
        resume: bool | None,
    ) -> None:
        self.folder, self.resume, self.progress = Path(folder), resume, Progress()
        self.setting = {"versions": versions(), **machine}
        self.about = {"config": config, "seed": config["training"]["seed"], "data": data, **self.setting}
        self.best: dict[str, Any] = {}
        self._board: Board | None = None
        self._held = ExitStack()

    def open(self) -> dict[str, Any]:
        """Take the folder until `close`. Returns the checkpoint to go on from, if there is one.

        With a `resume` of None, it waits for the folder and goes on from whatever it then holds.
        """
        if self.resume and not (self.folder / LAST).is_file():
            raise WaygymError(f"there is no checkpoint at {self.folder / LAST} to resume from")
        with self._held:
            self._held.enter_context(hold(self.folder, wait=self.resume is None))
            goes_on = self.resume is not False and (self.folder / LAST).exists()
            saved = self._take_up() if goes_on else self._refuse_any()
            self._held = self._held.pop_all()
        return saved

    def close(self) -> None:
        self._held.close()

    def record(
        self, snapshot: dict[str, Any], validation_cost: float, training_cost: float | None = None
    ) -> None:
        progress = self.progress
        costs = {"training_cost": training_cost, "validation_cost": validation_cost}
        moved = {key: value for key, value in self.setting.items() if value != self.about[key]}
        progress.history.append(
            {"episodes": progress.episodes, "seconds": progress.seconds, **costs, **moved}
        )
        progress.test = {}  # That of a shorter run is no longer the best policy's.
        if progress.best is progress.history[-1]:
            self.best = snapshot["policy"]
        self.save(snapshot)

    def save(self, snapshot: dict[str, Any]) -> None:
        write_checkpoint(
            self.folder / LAST,
            **self.about,
            episodes=self.progress.episodes,
            progress=asdict(self.progress),
            **snapshot,
            best=self.best,
        )
        self._publish()

    def _publish(self) -> None:
        """These files follow from `last.pt`, so resuming mends a kill between the writes."""
        progress = self.progress
        write_checkpoint(
            self.folder / BEST,
            **self.about,
            episodes=progress.episodes,
            validation=progress.best,
            policy=self.best,
        )
        entries = [
            *progress.history,
            *[{"episodes": progress.episodes, **progress.test}] * bool(progress.test),
        ]
        write_log(self.folder / LOG, {**self.about, "random_cost": progress.random_cost}, entries)
        if not self._board:
            self._board = Board(self.folder / BOARD, "episodes")
            self._held.enter_context(self._board.writer)
        self._board.show(entries)

    def _refuse_any(self) -> dict[str, Any]:
        if any((self.folder / name).exists() for name in (LAST, BEST, LOG)):
            raise WaygymError(
                f"{self.folder} already holds a run; resume it (--resume) or choose another folder"
            )
        return {}

    def _take_up(self) -> dict[str, Any]:
        saved = read_run(self.folder)
        for section, settings in self.about["config"].items():
            for name, value in settings.items():
                if value != (before := saved["config"][section].get(name)) and name not in MAY_CHANGE:
                    change = f"{self.folder} was trained with {name} {before!r}, not {value!r}"
                    raise WaygymError(f"{change}; keep it, or choose another folder")
        planned, asked = (each["config"]["training"]["episodes"] for each in (saved, self.about))
        if asked < planned:
            raise WaygymError(
                f"{self.folder} was planned for {planned} episodes; a resume may only add to them"
            )
        if saved["data"] != self.about["data"]:
            names = ", ".join(saved["data"])
            raise WaygymError(f"{names} has changed since {self.folder} was trained on it; start a new run")
        self.about |= {key: saved[key] for key in self.setting}
        self.progress, self.best = Progress(**saved["progress"]), saved["best"]
        self._publish()
        return saved


class Board:
    """TensorBoard's copy of a record. It replaces any earlier one, so that no point stands twice."""

    def __init__(self, folder: Path, step: str) -> None:
        for path in folder.glob("events.out.tfevents.*"):
            path.unlink()
        self.writer, self.step, self.written = SummaryWriter(str(folder)), step, set()

    def show(self, entries: Iterable[Mapping[str, Any]]) -> None:
        for entry in entries:
            for name, value in entry.items():
                if isinstance(value, float) and (name, entry[self.step]) not in self.written:
                    self.written.add((name, entry[self.step]))
                    self.writer.add_scalar(name, value, entry[self.step])
        self.writer.flush()


def read_run(folder: str | os.PathLike[str]) -> dict[str, Any]:
    saved = read_checkpoint(Path(folder, LAST))
    if "optimiser" not in saved:
        raise WaygymError(f"{Path(folder, LAST)} holds only a policy, not a run to resume")
    return saved
