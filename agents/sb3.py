"""A GNN policy for sb3-contrib's `MaskablePPO`, and the native vector environment for any SB3 algorithm."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from ..envs.dynamics import Observation
from .graph_network import GraphNetwork
from .observer import MASKED, BuildNetwork
from .picking import pick_masked
from .vec_env import NativeVecEnv

__all__ = ["GraphExtractor", "GraphPolicy", "NativeVecEnv"]


class GraphExtractor(BaseFeaturesExtractor):
    """Its features are the network's score for each action, and then its value."""

    def __init__(self, observation_space: spaces.Dict, network: BuildNetwork = GraphNetwork) -> None:
        super().__init__(observation_space, spaces.flatdim(observation_space["action_mask"]) + 1)
        self.network = network(observation_space)

    def forward(self, observations: Mapping[str, Tensor]) -> Tensor:
        logits, values = self.network(observations)
        return torch.cat([logits, values.view(-1, 1)], dim=1)


class GraphPolicy(MaskableActorCriticPolicy):
    """`MaskablePPO(GraphPolicy, env)`. It adds no layer to the network, so its weights fit any size.

    For a network of your own, pass `policy_kwargs={"network": ...}`.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        network: BuildNetwork = GraphNetwork,
        **options: Any,
    ) -> None:
        extractor = {
            "features_extractor_class": GraphExtractor,
            "features_extractor_kwargs": {"network": network},
        }
        super().__init__(observation_space, action_space, lr_schedule, **extractor | options)

    @torch.no_grad()
    def act(
        self, observations: Observation, masks: np.ndarray, rng: np.random.Generator | None
    ) -> np.ndarray:
        """Unlike `predict`, it takes a batch from an instance of any size."""
        self.set_training_mode(False)
        tensors = {
            key: torch.as_tensor(array, device=self.device).float() for key, array in observations.items()
        }
        return pick_masked(self.features_extractor(tensors)[:, :-1], masks, rng and rng.random(len(masks)))[0]

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Collecting rollouts needs no gradient, and so need not look at the masked actions at all."""
        if torch.is_grad_enabled() or not (
            isinstance(action_masks, np.ndarray) and self.share_features_extractor
        ):
            return super().forward(obs, deterministic, action_masks)
        logits, values = self.mlp_extractor(self.features_extractor({key: obs[key].float() for key in obs}))
        lots = None if deterministic else torch.rand(len(logits)).numpy()
        actions, log_chances = (
            torch.from_numpy(each).to(logits.device) for each in pick_masked(logits, action_masks, lots)
        )
        return actions, values, log_chances

    def _build(self, lr_schedule: Schedule) -> None:
        self.action_dist = _Softmax(self.features_dim - 1)
        self.mlp_extractor, self.action_net, self.value_net = _Split(), nn.Identity(), nn.Identity()  # pyright: ignore
        self.optimizer = self.optimizer_class(
            self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs}
        )


class _Split(nn.Module):
    """Stands where SB3 expects the layers between the features and the two heads."""

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(features), self.forward_critic(features)

    def forward_actor(self, features: Tensor) -> Tensor:
        return features[:, :-1]

    def forward_critic(self, features: Tensor) -> Tensor:
        return features[:, -1:]


class _Softmax(MaskableCategoricalDistribution):
    """sb3-contrib's normalises the logits three times over, which costs more than a small network does."""

    def proba_distribution(self, action_logits: Tensor) -> Self:
        self._logits = action_logits
        self.apply_masking(None)
        return self

    def apply_masking(self, masks: Any) -> None:
        self._masks, self._normalised = masks, None

    @property
    def distribution(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return torch.distributions.Categorical(logits=self._log_chances)

    def log_prob(self, actions: Tensor) -> Tensor:
        return self._log_chances.gather(1, actions.long().view(-1, 1))[:, 0]

    def entropy(self) -> Tensor:
        return -(self._log_chances.softmax(dim=1) * self._log_chances).sum(dim=1)

    def sample(self) -> Tensor:
        return self.distribution.sample()

    def mode(self) -> Tensor:
        return self._log_chances.argmax(dim=1)

    @property
    def _log_chances(self) -> Tensor:
        if self._normalised is None:
            logits = self._logits
            if self._masks is not None:
                legal = torch.as_tensor(self._masks, dtype=torch.bool, device=logits.device)
                logits = torch.where(legal.view(logits.shape), logits, MASKED)
            self._normalised = logits.log_softmax(dim=1)
        return self._normalised
