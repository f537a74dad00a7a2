"""The trainers on each device, and MaskablePPO's collection of rollouts."""

from collections.abc import Iterator, Mapping
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import gymnasium as gym
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import Logger
from torch import Tensor, nn

from ...agents.devices import torch_threads
from ...agents.sb3 import GraphPolicy, NativeVecEnv
from ...problems.kernels import working_clock
from ...problems.route import load_traffic
from ...train.recipes import build
from ...train.route.descent import FitSettings
from ...train.route.fitting import fit
from ...train.settings import ALGORITHMS
from ...train.trainer import train
from .. import ENVS
from . import SIZES, Options
from .timing import Measure, median_seconds

ROWS, STEPS, HIDDEN, TURNS = 64, 64, 32, 3
EPISODES_PER_SECOND = {"transit": 200, "route": 400, "tour": 5000}  # Only to size the runs.
CUDA_BATCH = 1024


def measures(problem: str, options: Options) -> Iterator[Measure]:
    for device in ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]:
        for algo in ALGORITHMS:
            episodes = max(round(EPISODES_PER_SECOND[problem] * options.seconds), 1)
            settings = {"algo": algo, "episodes": episodes, "validate_every": 10**9}
            if device != "cpu" and algo == "reinforce":
                settings |= {"batch_size": CUDA_BATCH, "episodes": 10 * episodes}
            task, settings = build(problem, settings)
            with TemporaryDirectory() as run:
                progress = train(task, run, settings, device=device, show_progress=False).progress
            yield Measure(
                f"{problem}: {algo} on {device}", progress.episodes / progress.seconds, "episodes/s"
            )
        if problem == "route":
            traffic, began, effort = load_traffic(), working_clock(), options.seconds / 40
            with torch_threads(1):
                fit("nasf", traffic, FitSettings(effort, device=device, show_progress=False))
            yield Measure(f"route: fitting nasf on {device}, effort {effort:g}", working_clock() - began, "s")
    small = (GraphPolicy, {"network": SmallNetwork})
    large = {"stops": 200} if problem == "transit" else {"data": SIZES[problem][1]}
    yield _collection(problem, "small network", *small, {}, options)
    yield _collection(problem, "SB3's small network", "MultiInputPolicy", {"net_arch": [HIDDEN]}, {}, options)
    if options.seconds >= 1:
        yield _collection(problem, "small network, 10 times the size", *small, large, options)


class SmallNetwork(nn.Module):
    """One hidden layer, over all of the observation but its mask."""

    def __init__(self, space: spaces.Dict) -> None:
        super().__init__()
        self.keys = [key for key in space if key != "action_mask"]
        inputs, actions = (
            sum(spaces.flatdim(space[key]) for key in self.keys),
            spaces.flatdim(space["action_mask"]),
        )
        self.layers = nn.Sequential(nn.Linear(inputs, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, actions + 1))

    def forward(self, observations: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        scores = self.layers(torch.cat([observations[key].flatten(1) for key in self.keys], dim=1))
        return scores[:, :-1], scores[:, -1]


def _collection(
    problem: str,
    name: str,
    policy: Any,
    policy_options: dict[str, Any],
    settings: dict[str, Any],
    options: Options,
) -> Measure:
    steps = STEPS // 8 if settings or options.seconds < 1 else STEPS  # The buffer holds observations whole.
    collectors = []
    for envs in (
        NativeVecEnv(gym.make_vec(ENVS[problem], ROWS, **settings)),
        make_vec_env(ENVS[problem], ROWS, env_kwargs=settings),
    ):
        model = MaskablePPO(policy, envs, n_steps=steps, policy_kwargs=policy_options, seed=0, device="cpu")
        model.set_logger(Logger(None, []))
        _, callback = model._setup_learn(1)
        collectors.append(partial(model.collect_rollouts, envs, callback, model.rollout_buffer, steps))
    with torch_threads(1):  # Taking turns keeps a busy spell of the machine out of the ratio.
        turns = [
            [median_seconds(each, options.seconds / TURNS / 2) for each in collectors] for _ in range(TURNS)
        ]
    ours, peer = (ROWS * steps / min(times) for times in zip(*turns, strict=True))
    return Measure(f"{problem}: MaskablePPO's collection, {name}", ours, "steps/s", "DummyVecEnv", peer)
