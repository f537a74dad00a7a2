"""REINFORCE, for any problem that has a dynamics and a policy."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..agents.devices import upload
from ..agents.picking import pick_masked
from ..agents.rollout import Decisions, Rollout, roll_out
from ..envs.batch import Batch
from .advantages import Baseline, SharedBaseline, ValueBaseline
from .learner import Learner, new_observer
from .settings import ReinforceSettings
from .tasks import Task

DRAWS = 8  # Per decision: the one played, and the rest for the gradient of the softmax's normaliser.
BuildBaseline = Callable[[int], Baseline]
"""From the number of features that describe a state."""


class Reinforce(Learner):
    """A policy, its baseline and their optimiser."""

    def __init__(
        self,
        task: Task,
        settings: ReinforceSettings,
        device: torch.device,
        threads: int,
        baseline: BuildBaseline | None = None,
    ) -> None:
        self.task, self.settings, self.threads = task, settings, threads
        self.policy, context_size = self._new_policy()
        if baseline:
            self.baseline = baseline(context_size)
        elif settings.baseline == "value":
            self.baseline = ValueBaseline(context_size)
        else:
            self.baseline = SharedBaseline(settings.rollouts, scaled=settings.baseline != "unscaled")
        modules = (self.policy.to(device), self.baseline.to(device))
        self.optimiser = torch.optim.Adam([weight for module in modules for weight in module.parameters()])

    def begin(self, episodes_done: int) -> None:
        """Each update seeds itself by the count of episodes, so there is nothing to set up."""

    def update(self, episodes_done: int) -> np.ndarray:
        settings, repeats = self.settings, self.baseline.rollouts
        rng = np.random.default_rng([settings.seed, episodes_done])
        dynamics, scenarios = self.task.training(rng, math.ceil(settings.batch_size / repeats))
        batch = Batch.of(dynamics, [scenario for scenario in scenarios for _ in range(repeats)], self.threads)
        self.policy.train()
        rollout = self._roll_out(batch, rng)
        if len(rollout.decisions.rows):
            self.optimiser.zero_grad()
            self.loss(rollout).backward()
            for module in (self.policy, self.baseline):
                gradients = [weight for weight in module.parameters() if weight.grad is not None]
                if gradients and not torch.nn.utils.clip_grad_norm_(gradients, 1.0).isfinite():
                    raise FloatingPointError("the gradient of the loss is not finite")
            self.optimiser.param_groups[0]["lr"] = settings.rate_after(episodes_done)
            self.optimiser.step()
        return rollout.rewards.sum(axis=0)

    def loss(self, rollout: Rollout) -> Tensor:
        log_probability, entropy, context = self._judge(rollout)
        advantage, baseline_loss = self.baseline(rollout, context)
        gain = (advantage * log_probability + self.settings.entropy * entropy).sum()
        return baseline_loss - gain / rollout.rewards.shape[1]

    def snapshot(self) -> dict[str, Any]:
        return {**super().snapshot(), "baseline": self.baseline.state_dict()}

    def restore(self, saved: dict[str, Any]) -> None:
        super().restore(saved)
        self.baseline.load_state_dict(saved["baseline"])

    def _new_policy(self) -> tuple[Any, int]:
        policy = self.task.new_policy()
        return policy, policy.context_size

    def _roll_out(self, batch: Batch, rng: np.random.Generator) -> Rollout:
        return roll_out(self.policy, batch, rng, DRAWS)

    def _judge(self, rollout: Rollout) -> tuple[Tensor, Tensor, Tensor]:
        """For each decision: its log-probability and entropy, or stand-ins with their gradients; its state.

        The gradient of a log-softmax is that of the played logit minus the mean, under the policy, of all
        logits' gradients. Other draws from the policy estimate that mean without bias, so the update's cost
        does not grow with the number of choices. Likewise, half the draws' variance falls as entropy rises.
        """
        policy, decisions = self.policy, rollout.decisions
        nodes, features = upload([[decisions.nodes], [decisions.features]], policy.device)
        logits = policy(policy.embed(*rollout.graph), nodes.flatten(0, 1), features.flatten(0, 1))
        logits = logits.view(len(nodes), -1)
        context = features[:, 0, : policy.context_size]
        return logits[:, 0] - logits[:, 1:].mean(dim=1), -logits.var(dim=1) / 2, context


class ObserverReinforce(Reinforce):
    """For a network that reads observations. It scores every action anyway, so the gradient is exact."""

    def _new_policy(self) -> tuple[Any, int]:
        observer = new_observer(self.task, self.settings)
        return observer, observer.settings.shapes["progress"][0]

    def _roll_out(self, batch: Batch, rng: np.random.Generator) -> Rollout:
        """Keeps the three tensors that `_judge` gives in the place of the graph."""
        rewards, played, judged, actions = [], [], [], np.zeros(len(batch), np.int64)
        while len(rows := np.flatnonzero(~batch.state.done)):
            seen = self.policy.tensors(observations := batch.observe(rows))
            logits = self.policy(seen)[0].log_softmax(dim=1)
            chosen, _ = pick_masked(logits, observations["action_mask"], rng.random(len(rows)))
            actions[rows] = chosen
            judged.append(
                (
                    logits[np.arange(len(rows)), chosen],
                    -(logits.softmax(dim=1) * logits).sum(1),
                    seen["progress"],
                )
            )
            played.append(np.stack([np.full_like(rows, len(rewards)), rows]))
            batch.step(actions)
            rewards.append(batch.state.reward.copy())
        (steps, rows), nothing = np.hstack(played), np.empty(0)
        tensors = [torch.cat(column) for column in zip(*judged, strict=True)]
        return Rollout(np.array(rewards), tensors, Decisions(steps, rows, nothing, nothing))

    def _judge(self, rollout: Rollout) -> tuple[Tensor, Tensor, Tensor]:
        log_probability, entropy, context = rollout.graph
        return log_probability, entropy, context
