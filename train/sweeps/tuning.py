"""Hand a sweep to Tune, and keep the ledger as its trials report."""

import json
import os
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import optuna
import ray
from ray import tune
from ray.tune.schedulers import ASHAScheduler
from ray.tune.search.optuna import OptunaSearch
from tqdm import tqdm

from ...problems.errors import WaygymError
from .config import Sweep
from .ledger import Ledger, Trial
from .trials import WHICH, TrialRunner, identify

FIRST_RUNG_PERCENT = 20
"""Early stopping keeps the better half of the trials there, and again at twice and four times as far."""


def tune_trials(sweep: Sweep, ledger: Ledger, own_cluster: bool, show_progress: bool) -> list[Trial]:
    resources = {"CPU": sweep.threads, "GPU": sweep.gpus}
    for kind, needed in resources.items():
        if needed > (there := ray.cluster_resources().get(kind, 0)):
            message = f"each trial asks for {needed:g} {kind}, but Ray has {there:g}"
            if own_cluster:
                raise WaygymError(f"{message}; lower threads or gpus")
            warnings.warn(f"{message}, so they wait for the cluster to grow", stacklevel=2)
    space, choosing, count = _search(sweep, ledger) if sweep.search else _grid(sweep, ledger)
    ledger.save()
    scheduler = ASHAScheduler("percent", max_t=101, grace_period=FIRST_RUNG_PERCENT, reduction_factor=2)
    environment = {name: os.environ[name] for name in ("WAYGYM_DATA",) if name in os.environ}
    runner = tune.with_parameters(TrialRunner, sweep=sweep, folder=Path.cwd(), environment=environment)
    with (
        TemporaryDirectory(
            prefix=".tune-", dir=Path(sweep.out).resolve(), ignore_cleanup_errors=True
        ) as scratch,
        tqdm(total=count, unit=" trials", leave=False, disable=not show_progress) as bar,
    ):
        keeper = _Keeper(sweep, ledger, bar.update)
        tune.run(
            runner,
            config=space,
            metric="cost",
            mode="min",
            resources_per_trial=tune.PlacementGroupFactory([resources]),
            scheduler=scheduler if sweep.early_stopping else None,
            storage_path=scratch,
            callbacks=[keeper],
            reuse_actors=True,
            raise_on_failed_trial=False,
            verbose=0,
            **choosing,
        )
    return keeper.seen


def _grid(sweep: Sweep, ledger: Ledger) -> tuple[dict[str, Any], dict[str, Any], int]:
    trials = [ledger.trial(point, seeds) for point in sweep.points() for seeds in sweep.seed_groups]
    listed = [
        json.dumps([trial.point, trial.seeds]) for trial in sorted(trials, key=lambda trial: not trial.ended)
    ]
    return {WHICH: tune.grid_search(listed)}, {}, len(listed)


def _search(sweep: Sweep, ledger: Ledger) -> tuple[dict[str, Any], dict[str, Any], int]:
    space, listed = {}, [name for name, values in sweep.search.items() if isinstance(values, list)]
    for name, values in sweep.search.items():
        if name in listed:
            space[name] = optuna.distributions.CategoricalDistribution([*map(json.dumps, values)])
        else:
            whole = isinstance(values["low"], int) and isinstance(values["high"], int)
            space[name] = (
                optuna.distributions.IntDistribution if whole else optuna.distributions.FloatDistribution
            )(**values)
    points = {
        json.dumps(trial.point): trial.point
        for trial in sorted(ledger.trials, key=lambda trial: not trial.ended)
    }
    earlier = [point | {name: json.dumps(point[name]) for name in listed} for point in points.values()]
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # The same seed after a resume would suggest the first points again.
    searcher = OptunaSearch(space, "cost", "min", earlier, seed=len(earlier))
    at_once = max(int(ray.cluster_resources().get("CPU", 0) // sweep.threads), 1)
    count = max(sweep.trials, len(earlier))
    return {}, {"search_alg": searcher, "num_samples": count, "max_concurrent_trials": at_once}, count


class _Keeper(tune.Callback):
    def __init__(self, sweep: Sweep, ledger: Ledger, on_end: Any) -> None:
        self.sweep, self.ledger, self.on_end = sweep, ledger, on_end
        self.seen: list[Trial] = []

    def on_trial_start(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        self._entry(trial)
        self.ledger.save()

    def on_trial_result(
        self, iteration: int, trials: list[Any], trial: Any, result: dict, **info: Any
    ) -> None:
        entry = self._entry(trial)
        if not result["fault"] and (not entry.reports or result["percent"] > entry.reports[-1][0]):
            entry.reports.append([result["percent"], result["cost"]])
            self.ledger.save()

    def on_trial_complete(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        entry, fault = self._entry(trial), trial.last_result["fault"]
        self._end(entry, "failed" if fault else "done" if entry.reports[-1][0] >= 100 else "stopped", fault)

    def on_trial_error(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        self._end(self._entry(trial), "failed", "its worker died, perhaps for lack of memory")

    def _end(self, entry: Trial, status: str, error: str | None) -> None:
        entry.status, entry.error = status, error or None
        self.ledger.save()
        self.on_end()

    def _entry(self, trial: Any) -> Trial:
        entry = self.ledger.trial(*identify(self.sweep, trial.config))
        if entry not in self.seen:
            self.seen.append(entry)
        return entry
