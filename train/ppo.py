"""PPO, by sb3-contrib's `MaskablePPO` on the native vector environment."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.vec_env import VecNormalize

from ..agents.sb3 import GraphPolicy, NativeVecEnv
from ..envs.vector import DynamicsVectorEnv
from ..problems.errors import WaygymError
from .learner import Learner, new_observer
from .settings import PpoSettings
from .tasks import Task

MOST_BUFFER_BYTES = 2**33
MOMENTS = ("mean", "var", "count")


class Ppo(Learner):
    """SB3's own files can run code, so a run keeps only the weights, Adam's state and the returns' scale."""

    def __init__(self, task: Task, settings: PpoSettings, device: torch.device, threads: int) -> None:
        self.task, self.settings, self.threads = task, settings, threads
        self.policy = new_observer(task, settings).to(device)
        self.optimiser = torch.optim.Adam(self.policy.parameters(), eps=1e-5)
        self.returns = RunningMeanStd()
        self.model: Any = None

    def begin(self, episodes_done: int) -> None:
        """New environments and a new seed, so that a resumed run need not have saved either."""
        settings, rng = self.settings, np.random.default_rng([self.settings.seed, episodes_done])
        dynamics, _ = self.task.training(rng, 1)
        numbers = spaces.flatdim(dynamics.observation_space) + int(dynamics.action_space.n)
        if (size := 4 * numbers * settings.envs * settings.steps) > MOST_BUFFER_BYTES:
            raise WaygymError(f"PPO would store {size / 2**30:.0f} GB of observations; lower envs or steps")
        envs = DynamicsVectorEnv(settings.envs, dynamics, on_invalid="raise")
        envs.batch.threads = self.threads
        scaled = VecNormalize(NativeVecEnv(envs), norm_obs=False, gamma=settings.gamma)
        scaled.ret_rms = self.returns
        self.model = MaskablePPO(
            GraphPolicy,
            scaled,
            n_steps=settings.steps,
            batch_size=settings.minibatch,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            ent_coef=settings.entropy,
            stats_window_size=settings.envs * settings.steps,
            policy_kwargs={"network": lambda _: self.policy},
            seed=int(rng.integers(2**31)),
            device=self.policy.device,
        )
        self.model.policy.optimizer = self.optimiser
        self.model.set_logger(Logger(None, []))

    def update(self, episodes_done: int) -> np.ndarray:
        model = self.model
        model.lr_schedule = lambda _: self.settings.rate_after(episodes_done)
        model.learn(model.n_envs * model.n_steps, log_interval=None, reset_num_timesteps=False)
        if not np.isfinite(model.logger.name_to_value["train/loss"]):
            raise FloatingPointError("the loss is not finite")
        returns = np.array([episode["r"] for episode in model.ep_info_buffer])
        model.ep_info_buffer.clear()
        return returns

    def snapshot(self) -> dict[str, Any]:
        return {
            **super().snapshot(),
            "returns": {name: float(getattr(self.returns, name)) for name in MOMENTS},
        }

    def restore(self, saved: dict[str, Any]) -> None:
        super().restore(saved)
        for name in MOMENTS:
            setattr(self.returns, name, np.float64(saved["returns"][name]))
