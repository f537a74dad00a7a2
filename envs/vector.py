"""The driver behind `gym.make_vec`. It plays exactly as a `SyncVectorEnv` of single environments does."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..problems.errors import WaygymError, require_count
from .batch import Batch
from .dynamics import Columns, Dynamics, Observation
from .single import METADATA, open_batch


class NativeVectorEnv(VectorEnv):
    metadata = METADATA
    rules: Callable[..., Dynamics]
    """The problem's dynamics, which takes the data and the settings."""

    def __init__(
        self,
        num_envs: int = 1,
        data: Any = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        on_invalid: str = "terminate",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        require_count("num_envs", num_envs)
        dynamics = self.rules(data, **settings)
        self.batch = open_batch(dynamics, num_envs, on_invalid, render_mode)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = dynamics.observation_space
        self.single_action_space = dynamics.action_space
        self.observation_space = batch_space(dynamics.observation_space, num_envs)
        self.action_space = batch_space(dynamics.action_space, num_envs)
        self._rngs = [np.random.default_rng() for _ in range(num_envs)]
        _keep_heap_for(self.batch.observation)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """One seed gives environment i the seed + i. `options["reset_mask"]` resets only some."""
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", [True] * self.num_envs))
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + row for row in range(self.num_envs)]
        if len(seed) != self.num_envs or chosen.shape != (self.num_envs,):
            raise WaygymError(f"seed and reset_mask need one entry for each of {self.num_envs} environments")
        self.seed_rows(np.flatnonzero(chosen).tolist(), seed)
        infos = self._restart(chosen, options)
        return self.batch.observe(), infos

    def step(self, actions: Any) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        batch = self.started()
        was_done = batch.state.done.copy()
        if self.autoreset_mode is AutoresetMode.DISABLED and was_done.any():
            raise ResetNeeded(f"environment {was_done.argmax()} has ended; reset it through reset_mask")
        batch.step(self.checked(actions, was_done))
        rewards, ended = batch.state.reward.copy(), batch.state.done & ~was_done

        rows = ended.nonzero()[0].tolist()
        infos = _spread(batch.report_rows(rows), ended) if rows else {}
        same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        if same_step and rows:
            infos = {"final_info": infos, "_final_info": ended.copy()}
            infos |= _spread({"final_obs": [*map(batch.observe, rows)]}, ended)
        infos |= self._restart(ended if same_step else was_done, {})
        return batch.observe(), rewards, ended, np.zeros(self.num_envs, bool), infos

    def action_masks(self) -> np.ndarray:
        return self.started().observation["action_mask"].astype(bool)

    def render(self) -> tuple[np.ndarray, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(self.started().render(row) for row in range(self.num_envs))

    def seed_rows(self, rows: Iterable[int], seeds: Sequence[int | None]) -> None:
        for row in rows:
            if seeds[row] is not None:
                self._rngs[row], _ = seeding.np_random(seeds[row])

    def restart(self, rows: list[int], options: Mapping[str, Any]) -> Columns:
        draw, rngs = self.batch.dynamics.draw, self._rngs
        return self.batch.start(rows, [draw(rngs[row], options) for row in rows]) if rows else {}

    def _restart(self, chosen: np.ndarray, options: dict[str, Any]) -> dict[str, Any]:
        return _spread(self.restart(chosen.nonzero()[0].tolist(), options), chosen)

    def checked(self, actions: Any, ignored: np.ndarray) -> np.ndarray:
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise WaygymError(f"step needs {self.num_envs} whole numbers, not {actions.dtype}{actions.shape}")
        actions = actions.astype(np.int64)
        actions[ignored] = 0
        # A negative action is huge as an unsigned number.
        if actions.view(np.uint64).max() >= self.batch.dynamics.action_space.n:
            raise WaygymError(f"an action is outside the action space, {self.single_action_space}")
        return actions

    def started(self) -> Batch:
        if None in self.batch.scenarios:
            raise ResetNeeded("call reset() first")
        return self.batch


class DynamicsVectorEnv(NativeVectorEnv):
    """Its `data` is a dynamics that is already built."""

    rules = staticmethod(lambda dynamics: dynamics)


def _keep_heap_for(observation: Observation) -> None:
    """Else glibc gives each step's freed copy back to the system, and the page faults can halve the speed.

    Once it has freed a block of up to 32 MB, it keeps twice that much: see `M_MMAP_THRESHOLD` in mallopt(3).
    """
    np.empty(min(2 * sum(array.nbytes for array in observation.values()), 30_000_000), np.uint8)


def _spread(columns: Columns, chosen: np.ndarray) -> dict[str, Any]:
    """Gymnasium's vector `info`: an array over all rows for each key, and its mask under `_key`."""
    infos = {}
    for key, values in columns.items():
        kind = type(values[0])
        whole = np.zeros(len(chosen), kind) if kind in (int, float, bool) else np.empty(len(chosen), object)
        whole[chosen] = np.fromiter(values, whole.dtype, len(values))
        infos[key], infos[f"_{key}"] = whole, chosen.copy()
    return infos
