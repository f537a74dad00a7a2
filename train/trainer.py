"""The loop round either algorithm: updates, validations and checkpoints."""

import copy
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from tqdm import tqdm

from ..agents.devices import choose_device, seeded, torch_threads
from ..envs.batch import Batch
from ..envs.playing import play_at_random
from ..problems.errors import WaygymError
from ..problems.imports import name_of
from ..problems.kernels import working_clock
from .learner import Learner
from .recipes import config_of, settings_for
from .reinforce import BuildBaseline, ObserverReinforce, Reinforce
from .runs import LAST, Progress, Run, read_run
from .settings import DEFAULTS, PpoSettings, ReinforceSettings, Settings
from .tasks import Instances, Task


@dataclass(frozen=True)
class Trained:
    policy: Any
    """A `Player`, with the weights that did best on validation."""
    progress: Progress


def train(
    task: Task,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    baseline: BuildBaseline | None = None,
    resume: bool = False,
    device: str = "auto",
    threads: int | None = None,
    show_progress: bool = True,
) -> Trained:
    """Train a policy into the folder `out`. `baseline` builds one of your own for REINFORCE."""
    settings = settings or settings_for(task.problem, {})
    with Trainer(task, out, settings, baseline, resume, device, threads) as trainer:
        progress = trainer.run.progress
        with tqdm(
            initial=progress.episodes, total=settings.episodes, unit=" episodes", disable=not show_progress
        ) as bar:
            while not trainer.finished:
                trainer.advance(bar.update)
                bar.set_postfix(validation_cost=progress.history[-1]["validation_cost"])
    trainer.learner.policy.load_state_dict(trainer.run.best["weights"])
    return Trained(trainer.learner.policy, progress)


class Trainer:
    """One run, a stretch at a time. As a context, it holds the run's folder against other processes."""

    def __init__(
        self,
        task: Task,
        out: str | os.PathLike[str],
        settings: Settings,
        baseline: BuildBaseline | None = None,
        resume: bool | None = False,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        if isinstance(settings, ReinforceSettings) and settings.baseline is None:
            settings = replace(settings, baseline=DEFAULTS[task.problem, settings.algo]["baseline"])
        self.task, self.settings, self.device = task, settings, choose_device(device)
        # Threads change the rounding, so a run keeps its own. On the CPU its tensors are too small for many.
        before = read_run(out) if resume and Path(out, LAST).exists() else {}
        usual = before["threads"] if before.get("device") == str(self.device) else None
        self.threads = threads or usual or (1 if self.device.type == "cpu" else torch.get_num_threads())
        self.validation = task.held_out("validation")
        if settings.test:
            task.held_out("test")  # A lack of them must not wait for the end.
        with seeded(settings.seed):
            self.learner = self._new_learner(baseline)
        config, machine = config_of(task, settings), {"device": str(self.device), "threads": self.threads}
        config["training"] |= {"baseline": name_of(baseline)} if baseline else {}
        self.run = Run(out, config, task.checksums(), machine, resume)

    def __enter__(self) -> Self:
        if saved := self.run.open():
            self.learner.restore(saved)
        return self

    def __exit__(self, *_: object) -> None:
        self.run.close()

    @property
    def finished(self) -> bool:
        progress = self.run.progress
        return progress.episodes >= self.settings.episodes and bool(progress.test or not self.settings.test)

    def advance(self, on_update: Callable[[int], object] = lambda episodes: None) -> None:
        """Train up to the next checkpoint."""
        run, progress, settings = self.run, self.run.progress, self.settings
        seed = int(np.random.SeedSequence([settings.seed, progress.episodes]).generate_state(1)[0])
        try:
            if not progress.history:
                progress.random_cost = self._random_cost(self.validation)
                run.record(self.learner.snapshot(), self.cost(self.validation))
            if progress.episodes < settings.episodes:
                with torch_threads(self.threads), seeded(seed, self.device), _numpy_seeded(seed):
                    training_cost = self._learn(on_update)
                run.record(self.learner.snapshot(), self.cost(self.validation), training_cost)
            if not self.finished and progress.episodes >= settings.episodes:
                progress.test = self._test()
                run.save(self.learner.snapshot())
        except FloatingPointError as error:
            remedy = f"{run.folder} keeps the last good checkpoint; try a lower learning rate"
            raise WaygymError(f"{error}. {remedy}") from error

    def cost(self, instances: list[Instances], play: Callable[[Batch], np.ndarray] | None = None) -> float:
        """Minus the mean return, of the greedy policy unless another is given."""
        play = play or self.learner.policy.play
        assert play
        return -float(np.concatenate([play(Batch.of(*group, self.threads)) for group in instances]).mean())

    def _learn(self, on_update: Callable[[int], object]) -> float:
        """Returns the mean cost of the episodes that it played."""
        progress, every, returns = self.run.progress, self.settings.validate_every, []
        goal = min((progress.episodes // every + 1) * every, self.settings.episodes)
        began = working_clock()
        self.learner.begin(progress.episodes)
        while progress.episodes < goal:
            returns.append(self.learner.update(progress.episodes))
            progress.episodes += len(returns[-1])
            on_update(len(returns[-1]))
        progress.seconds += working_clock() - began
        return -float(np.concatenate(returns).mean())

    def _test(self) -> dict[str, float]:
        best, instances = copy.deepcopy(self.learner.policy), self.task.held_out("test")
        best.load_state_dict(self.run.best["weights"])
        return {
            "test_cost": self.cost(instances, best.play),
            "random_test_cost": self._random_cost(instances),
        }

    def _random_cost(self, instances: list[Instances]) -> float:
        rng = np.random.default_rng(self.settings.seed)
        return self.cost(instances, lambda batch: play_at_random(batch, rng))

    def _new_learner(self, baseline: BuildBaseline | None) -> Learner:
        if isinstance(self.settings, PpoSettings):
            from .ppo import Ppo  # REINFORCE need not wait for SB3 to load.

            if baseline:
                raise WaygymError("PPO learns its own values; a baseline goes with REINFORCE")
            return Ppo(self.task, self.settings, self.device, self.threads)
        assert isinstance(self.settings, ReinforceSettings)
        kind = Reinforce if self.settings.network is None else ObserverReinforce
        return kind(self.task, self.settings, self.device, self.threads, baseline)


@contextmanager
def _numpy_seeded(seed: int) -> Iterator[None]:
    """SB3 seeds NumPy's and Python's global generators, which belong to the caller."""
    before = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before[0])  # noqa: NPY002
        random.setstate(before[1])
