"""How much a long run of an environment grows its process."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import gymnasium as gym
import psutil

from .. import ENVS
from . import Options
from .timing import Measure

STEPS_PER_SECOND, WARM_UP_STEPS = 500_000, 1000


def measures(problem: str, options: Options) -> Iterator[Measure]:
    steps = round(STEPS_PER_SECOND * options.seconds)
    # A new process, so that what other benchmarks have left on the heap does not count.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        grown = pool.submit(growth, gym.make(ENVS[problem]), steps).result()
    yield Measure(f"{problem}: growth over {steps:,} steps", grown / 1e6, "MB")


def growth(env: gym.Env, steps: int) -> int:
    """In resident bytes, under random legal actions, once the kernels are loaded."""
    process, before = psutil.Process(), 0
    observation, _ = env.reset(seed=0)
    for step in range(-WARM_UP_STEPS, steps):
        before = before if step else process.memory_info().rss
        legal = observation["action_mask"].nonzero()[0]
        observation, _, done, _, _ = env.step(legal[int(env.np_random.random() * len(legal))])
        observation = env.reset()[0] if done else observation
    return process.memory_info().rss - before
