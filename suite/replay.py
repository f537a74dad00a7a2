"""Save an episode as a GIF."""

import os
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from PIL import Image

from ..envs.batch import Batch
from ..envs.playing import Player, play_at_random
from ..problems.errors import WaygymError, require_choice
from ..problems.files import replacing
from . import ENVS
from .own import own_method

MOST_FRAMES, FRAME_MS, LAST_FRAME_MS = 40, 250, 2500


def replay(
    problem: str,
    path: str | os.PathLike[str],
    method: Any = "agent",
    *,
    seed: int = 0,
    network: Any = None,
    **options: Any,
) -> dict[str, Any]:
    """Returns the last step's `info`. A long episode is shown in `MOST_FRAMES` evenly spaced frames.

    Args:
        method: "agent" for the shipped policy, "random", or any agent that `compare` takes.
        options: The environment's, such as `data`.
    """
    require_choice("problem", problem, ENVS)
    player = None if method == "random" else _player(problem, method, network, options)
    expected = {key: value for key, value in player.options.items() if value != "nasf"} if player else {}
    env: Any = gym.make(ENVS[problem], **expected | options).unwrapped
    env.reset(seed=seed)
    taped = _Taped.of(env.dynamics, [env.scenario])
    if player:
        player.play(taped)
    else:
        play_at_random(taped, np.random.default_rng(seed))
    assert isinstance(taped, _Taped)
    shown, frames = np.linspace(0, len(taped.actions), MOST_FRAMES).round(), [env.batch.render(0)]
    for step, action in enumerate(taped.actions, start=1):
        env.step(action)
        frames += [env.batch.render(0)] if step in shown else []
    first, *rest = map(Image.fromarray, frames)
    with replacing(Path(path)) as file:
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=[FRAME_MS] * len(rest) + [LAST_FRAME_MS],
            loop=0,
        )
    return taped.report(0)


class _Taped(Batch):
    actions: tuple[int, ...] = ()

    def step(self, actions: np.ndarray) -> None:
        super().step(actions)
        self.actions += (int(actions[0]),)


def _player(problem: str, method: Any, network: Any, options: dict[str, Any]) -> Player:
    if method != "agent":
        player = own_method(problem, method, ("agent", "random"), network)
        if not isinstance(player, Player):
            raise WaygymError("a solver plays no episode; give an agent")
        return player
    if problem == "transit":
        from ..agents.transit.planner import nearest_policy

        return nearest_policy(float(np.mean(options.setdefault("alpha", 1.0))))
    if problem == "route":
        from ..agents.route.policy import shipped_policy as route_policy

        return route_policy()
    from ..agents.tour.policy import shipped_policy as tour_policy
    from ..problems.tour import load_trajectories

    return tour_policy(load_trajectories(options.get("data")).sights)
