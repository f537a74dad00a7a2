"""One trial, in a Ray worker."""

import json
import math
import os
import traceback
from collections.abc import Generator
from contextlib import ExitStack, nullcontext
from typing import Any

import numpy as np
from ray import tune

from ...problems.errors import WaygymError
from ...problems.files import hold
from .config import Sweep
from .ledger import Ledger, Trial

WHICH = "which"


class TrialRunner(tune.Trainable):
    """It first repeats any earlier attempt's reports, which tell a new scheduler what the old one knew."""

    def setup(self, config: dict[str, Any], **shared: Any) -> None:
        self.shared = shared
        os.environ.update(shared["environment"])
        self.reports = self._reports(config)

    def reset_config(self, new_config: dict[str, Any]) -> bool:
        self.cleanup()
        self.reports = self._reports(new_config)
        return True

    def step(self) -> dict[str, Any]:
        try:
            percent, cost, status = next(self.reports)
        except Exception as error:
            # A search should learn to avoid such settings, so they get the worst cost.
            fault = str(error) if isinstance(error, WaygymError) else traceback.format_exc()
            return {"percent": 0.0, "cost": math.inf, "fault": fault.strip(), "done": True}
        return {"percent": percent, "cost": cost, "fault": "", "done": status != "running"}

    def cleanup(self) -> None:
        self.reports.close()

    def _reports(self, config: dict[str, Any]) -> Generator[tuple[float, float, str]]:
        # Tune moves each trial to a scratch folder, and relative paths must not follow.
        os.chdir(self.shared["folder"])
        sweep: Sweep = self.shared["sweep"]
        trial = Trial(*identify(sweep, config))
        # A search may suggest one point twice. The second then waits for the first, and repeats its reports.
        with hold(trial.folders(sweep.out)[0].parent, wait=True) if sweep.search else nullcontext():
            yield from self._go_on(sweep, Ledger(sweep).trial(trial.point, trial.seeds))

    def _go_on(self, sweep: Sweep, trial: Trial) -> Generator[tuple[float, float, str]]:
        for number, (percent, cost) in enumerate(trial.reports, start=1):
            yield percent, cost, trial.status if trial.ended and number == len(trial.reports) else "running"

        from ..recipes import build
        from ..trainer import Trainer

        with ExitStack() as stack:
            trainers = []
            for seed, folder in zip(trial.seeds, trial.folders(sweep.out), strict=True):
                task, settings = build(
                    sweep.problem, sweep.that_apply(sweep.settings | trial.point) | {"seed": seed}
                )
                device = "cuda" if sweep.gpus else "cpu"
                trainers.append(
                    stack.enter_context(Trainer(task, folder, settings, None, None, device, sweep.threads))
                )
            while True:
                for trainer in trainers:
                    trainer.advance()
                share = min(trainer.run.progress.episodes / trainer.settings.episodes for trainer in trainers)
                cost = float(np.mean([trainer.run.progress.best["validation_cost"] for trainer in trainers]))
                if all(trainer.finished for trainer in trainers):
                    break
                yield 100 * share, cost, "running"
        yield 100.0, cost, "done"


def identify(sweep: Sweep, config: dict[str, Any]) -> tuple[dict[str, Any], list[int]]:
    """The point and the seeds that Tune hands out. Choices travel as JSON, which it leaves alone."""
    if not sweep.search:
        point, seeds = json.loads(config[WHICH])
        return point, seeds
    listed = {
        name: json.loads(config[name]) for name, values in sweep.search.items() if isinstance(values, list)
    }
    return {name: config[name] for name in sweep.search} | listed, sweep.seeds
