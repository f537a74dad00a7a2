"""REINFORCE, for any problem that has a dynamics and a policy."""

import math
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from tqdm import tqdm

from ..agents.checkpoints import describe
from ..agents.policy import Policy, choose_device, torch_threads, upload
from ..agents.rollout import Rollout, roll_out
from ..envs.dynamics import Batch, Dynamics
from ..problems.errors import WaygymError
from .advantages import Baseline, SharedBaseline, ValueBaseline
from .runs import Progress, Run
from .settings import TrainSettings

Instances = tuple[Dynamics, Sequence[Any]]
"""Scenarios that can be played side by side, and their rules."""

DRAWS = 8  # Per decision: the one played, and the rest for the gradient of the softmax's normaliser.
VALIDATION_STREAM = np.random.SeedSequence(0, spawn_key=[1])  # No training seed gives this stream.


class Task(Protocol):
    """What to learn. It is a dataclass of plain values, which the run stores."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def new_policy(self) -> Policy: ...

    def training(self, rng: np.random.Generator, count: int) -> Instances: ...

    def validation(self) -> list[Instances]:
        """The same held-out instances at every call."""
        ...


@dataclass(frozen=True)
class Trained:
    policy: Policy
    """With the weights that did best on validation."""
    progress: Progress


def train(
    task: Task,
    out: str | os.PathLike[str],
    settings: TrainSettings | None = None,
    *,
    baseline: Callable[[Policy], Baseline] | None = None,
    resume: bool = False,
    device: str = "auto",
    threads: int | None = None,
    show_progress: bool = True,
) -> Trained:
    """Train a policy into the folder `out`. `baseline` builds one of your own in place of the settings'."""
    settings, threads = settings or TrainSettings(), threads or torch.get_num_threads()
    with torch_threads(threads):
        learner = Learner(task, settings, choose_device(device), threads, baseline)
        run = Run(out, {"task": asdict(task), "training": asdict(settings)}, resume)
        try:
            _learn(learner, run, show_progress)
        except FloatingPointError as error:
            remedy = f"{out} keeps the last good checkpoint; try a lower learning rate"
            raise WaygymError(f"{error}. {remedy}") from error
    learner.policy.load_state_dict(run.best["weights"])
    return Trained(learner.policy, run.progress)


def _learn(learner: "Learner", run: Run, show_progress: bool) -> None:
    settings, progress, costs = learner.settings, run.progress, []
    if run.saved:
        learner.restore(run.saved)
    else:
        run.record(learner.snapshot(), learner.validate())
    learner.warm_up()
    bar = tqdm(
        initial=progress.episodes, total=settings.episodes, unit=" episodes", disable=not show_progress
    )
    with bar:
        while progress.episodes < settings.episodes:
            began = time.perf_counter()
            returns = learner.update(progress.episodes)
            progress.seconds += time.perf_counter() - began
            progress.episodes += len(returns)
            costs.append(-returns.mean())
            bar.update(len(returns))
            validation_is_due = progress.episodes % settings.validate_every < len(returns)
            if validation_is_due or progress.episodes >= settings.episodes:
                run.record(learner.snapshot(), learner.validate(), float(np.mean(costs)))
                bar.set_postfix(validation_cost=progress.history[-1]["validation_cost"])
                costs.clear()


class Learner:
    """A policy, its baseline and their optimiser."""

    def __init__(
        self,
        task: Task,
        settings: TrainSettings,
        device: torch.device,
        threads: int,
        baseline: Callable[[Policy], Baseline] | None = None,
    ) -> None:
        self.task, self.settings, self.threads = task, settings, threads
        self.held_out = task.validation()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self.policy = task.new_policy().to(device)
            if baseline:
                self.baseline = baseline(self.policy).to(device)
            elif settings.baseline == "value":
                self.baseline = ValueBaseline(self.policy.context_size).to(device)
            else:
                self.baseline = SharedBaseline(settings.rollouts, scaled=settings.baseline == "shared")
        self.optimiser = torch.optim.Adam([*self.policy.parameters(), *self.baseline.parameters()])

    def update(self, episodes_done: int) -> np.ndarray:
        """Play one batch and learn from it. Returns the episodes' returns."""
        settings = self.settings
        # Seeding by the count of episodes means that a resumed run needs no generator's state.
        rollout = self._play(np.random.default_rng([settings.seed, episodes_done]), settings.batch_size)
        if len(rollout.decisions.rows):
            self.optimiser.zero_grad()
            self.loss(rollout).backward()
            for module in (self.policy, self.baseline):
                gradients = [weight for weight in module.parameters() if weight.grad is not None]
                if gradients and not torch.nn.utils.clip_grad_norm_(gradients, 1.0).isfinite():
                    raise FloatingPointError("the gradient is not finite")
            cosine = (1 + math.cos(math.pi * episodes_done / settings.episodes)) / 2
            self.optimiser.param_groups[0]["lr"] = settings.learning_rate * (0.05 + 0.95 * cosine)
            self.optimiser.step()
        return rollout.rewards.sum(axis=0)

    def loss(self, rollout: Rollout) -> torch.Tensor:
        """A stand-in with the same expected gradient as REINFORCE's loss, from one pass over a few draws.

        The gradient of a log-softmax is that of the played logit minus the mean, under the policy, of all
        logits' gradients. Other draws from the policy estimate that mean without bias, so the update's cost
        does not grow with the number of choices. Likewise, half the draws' variance falls as entropy rises.
        """
        policy, decisions = self.policy, rollout.decisions
        nodes, features = upload([[decisions.nodes], [decisions.features]], policy.device)
        logits = policy(policy.embed(*rollout.graph), nodes.flatten(0, 1), features.flatten(0, 1))
        logits = logits.view(len(nodes), -1)
        advantage, baseline_loss = self.baseline(rollout, features[:, 0, : policy.context_size])
        log_probability, entropy = logits[:, 0] - logits[:, 1:].mean(dim=1), -logits.var(dim=1) / 2
        gain = (advantage * log_probability + self.settings.entropy * entropy).sum() / rollout.rewards.shape[
            1
        ]
        return baseline_loss - gain

    def validate(self) -> float:
        """The greedy policy's mean cost, which is minus its return."""
        rollouts = [roll_out(self.policy, Batch.of(*group, self.threads)) for group in self.held_out]
        return -float(np.concatenate([rollout.rewards.sum(axis=0) for rollout in rollouts]).mean())

    def warm_up(self) -> None:
        """Load or compile every kernel, so that the run's seconds count training alone."""
        self._play(np.random.default_rng(0), 1)

    def snapshot(self) -> dict[str, Any]:
        optimiser, baseline = self.optimiser.state_dict(), self.baseline.state_dict()
        return {"policy": describe(self.policy), "optimiser": optimiser, "baseline": baseline}

    def restore(self, saved: dict[str, Any]) -> None:
        self.policy.load_state_dict(saved["policy"]["weights"])
        self.baseline.load_state_dict(saved["baseline"])
        self.optimiser.load_state_dict(saved["optimiser"])

    def _play(self, rng: np.random.Generator, episodes: int) -> Rollout:
        repeats = self.baseline.rollouts
        dynamics, scenarios = self.task.training(rng, math.ceil(episodes / repeats))
        rows = [scenario for scenario in scenarios for _ in range(repeats)]
        return roll_out(self.policy, Batch.of(dynamics, rows, self.threads), rng, DRAWS)
