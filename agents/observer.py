"""A policy that reads observations, with any network inside."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from ..envs.batch import Batch
from ..envs.dynamics import Observation
from ..envs.playing import play
from ..problems.errors import WaygymError
from ..problems.imports import imported
from .checkpoints import rebuild
from .devices import torch_threads, upload
from .graph_network import GraphNetwork
from .picking import pick_masked

GRAPH = "graph"
MASKED = -1e8  # Minus infinity would make the entropy NaN.
BuildNetwork = Callable[[spaces.Dict], nn.Module]
"""Such as `GraphNetwork`, which shows what the module must do."""


@dataclass(frozen=True)
class ObserverSettings:
    problem: str
    network: str
    """`GRAPH`, or the name of the user's, which is only ever shown."""
    shapes: Mapping[str, Sequence[int]]
    """Of the observations that it was built for."""
    options: Mapping[str, Any]
    layers: int
    width: int
    seen: Sequence[int] = ()
    """What it was trained on, as in the settings of the problem's own policy."""


class Observer(nn.Module):
    def __init__(self, settings: ObserverSettings, network: BuildNetwork | None = None) -> None:
        super().__init__()
        self.settings = settings
        space = spaces.Dict(
            {key: spaces.Box(-np.inf, np.inf, (*shape,)) for key, shape in settings.shapes.items()}
        )
        self.network = network(space) if network else GraphNetwork(space, settings.layers, settings.width)

    @classmethod
    def restored(cls, saved: dict[str, Any], path: str | os.PathLike[str], network: Any = None) -> "Observer":
        name = saved.get("settings", {}).get("network", GRAPH)
        if name != GRAPH and network is None:
            raise WaygymError(
                f"{path} holds weights for {name}; loading runs no code, so give it as --network"
            )
        build = None if name == GRAPH else imported(network)

        def own_network(settings: ObserverSettings) -> Observer:
            return cls(settings, build)

        return rebuild(saved, own_network if build else cls, ObserverSettings, path)

    @property
    def options(self) -> Mapping[str, Any]:
        return self.settings.options

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, observations: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The network's logits, masked, and its values."""
        answer, mask = self.network(observations), observations["action_mask"]
        if not (
            isinstance(answer, tuple) and answer[0].shape == mask.shape and answer[1].numel() == len(mask)
        ):
            raise WaygymError(
                f"a network must return logits of the shape {(*mask.shape,)} and a value for each row"
            )
        logits = answer[0].masked_fill(mask == 0, MASKED)
        if not logits.sum().isfinite():
            raise FloatingPointError("the policy gave a logit that is not finite")
        return logits, answer[1].flatten()

    def tensors(self, observations: Observation) -> dict[str, Tensor]:
        arrays = [[array.astype(np.float32, copy=False)] for array in observations.values()]
        return dict(zip(observations, upload(arrays, self.device), strict=True))

    @torch.no_grad()
    def play(self, batch: Batch, rng: np.random.Generator | None = None) -> np.ndarray:
        def choose(rows: np.ndarray) -> np.ndarray:
            seen = batch.observe(rows)
            return pick_masked(
                self(self.tensors(seen))[0], seen["action_mask"], rng and rng.random(len(rows))
            )[0]

        self.eval()
        with torch_threads(1):  # Each step's tensors are too small for more to help.
            try:
                return play(batch, choose)
            except RuntimeError as error:
                if all(
                    array.shape[1:] == (*self.settings.shapes[key],)
                    for key, array in batch.observation.items()
                ):
                    raise
                raise WaygymError(f"{self.settings.network} does not fit an instance of this size") from error
