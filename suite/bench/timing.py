"""What the speed benchmarks share."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np


@dataclass(frozen=True)
class Measure:
    name: str
    value: float
    unit: str
    peer: str | None = None
    peer_value: float | None = None
    """The peer's rate on the same input, in the same run."""


def median_seconds(work: Callable[[], object], seconds: float) -> float:
    """One call to warm up, then at least three for about this long in all."""
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def steps_per_second(env: gym.Env | gym.vector.VectorEnv, steps: int, seconds: float) -> float:
    """Under uniformly random legal actions, recorded first so that the time is the environment's alone."""
    rng, actions = np.random.default_rng(0), []
    single = isinstance(env, gym.Env)

    def choose(observation: dict[str, np.ndarray]) -> Any:
        legal = [rng.choice(np.flatnonzero(mask)) for mask in np.atleast_2d(observation["action_mask"])]
        actions.append(legal[0] if single else np.array(legal))
        return actions[-1]

    def play() -> None:
        observation, _ = env.reset(seed=0)
        for step in range(steps):
            observation, _, done, _, _ = env.step(
                actions[step] if step < len(actions) else choose(observation)
            )
            if single and done:
                observation, _ = env.reset()

    return steps * getattr(env, "num_envs", 1) / median_seconds(play, seconds)


def seconds_to_first_step(env_id: str) -> float:
    """From the start of a new Python process to its end, with the kernels cached."""
    program = (
        f"import gymnasium; env = gymnasium.make('waygym:{env_id}'); observation, _ = env.reset(seed=0); "
        "env.step(env.action_space.sample(mask=observation['action_mask']))"
    )
    return median_seconds(lambda: subprocess.run([sys.executable, "-c", program], check=True), 0)
