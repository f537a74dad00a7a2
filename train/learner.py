"""What the trainer needs of an algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ..agents.checkpoints import describe
from ..agents.observer import GRAPH, Observer, ObserverSettings
from ..problems.errors import WaygymError
from ..problems.imports import imported, name_of
from .settings import Settings
from .tasks import Task


class Learner(ABC):
    policy: Any
    optimiser: torch.optim.Optimizer

    @abstractmethod
    def begin(self, episodes_done: int) -> None:
        """Before each stretch between two checkpoints. Only the snapshot may carry over from the last."""

    @abstractmethod
    def update(self, episodes_done: int) -> np.ndarray:
        """Play, and learn from it. Returns the returns of the episodes that ended."""

    def snapshot(self) -> dict[str, Any]:
        return {"policy": describe(self.policy), "optimiser": self.optimiser.state_dict()}

    def restore(self, saved: dict[str, Any]) -> None:
        self.policy.load_state_dict(saved["policy"]["weights"])
        self.optimiser.load_state_dict(saved["optimiser"])


def new_observer(task: Task, settings: Settings) -> Observer:
    own = None if settings.network in (None, GRAPH) else imported(settings.network)
    if not isinstance(own, Callable | None):
        raise WaygymError(f"network must be {GRAPH!r}, or module:name of a class; not {settings.network!r}")
    space = task.training(np.random.default_rng(0), 1)[0].observation_space
    about = ObserverSettings(
        task.problem,
        GRAPH if own is None else name_of(settings.network),
        {key: [*map(int, part.shape or ())] for key, part in space.items()},
        layers=task.policy.layers,
        width=task.policy.width,
        **task.observer_settings(),
    )
    return Observer(about, own)
