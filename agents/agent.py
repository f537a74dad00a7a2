"""A user's function or SB3 model, as a `Player`."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

from ..envs.batch import Batch
from ..envs.playing import play
from ..envs.wrappers import next_legal
from ..problems.errors import WaygymError


class Agent:
    """A function from one observation to an action, or an SB3 model.

    `options` are those of the environment that it expects, where they are not the defaults: `look_ahead`
    for transit, and `table`, `forecaster` and `heuristic` for route.
    """

    def __init__(self, act: Any, **options: Any) -> None:
        self.act: Any = act
        self.options, self.is_model = options, hasattr(act, "predict") and hasattr(act, "observation_space")
        if not (self.is_model or callable(act)):
            raise WaygymError(f"an agent must be a function or an SB3 model, not {type(act).__name__}")
        if self.is_model and "open" in getattr(self.act.observation_space, "spaces", ()):
            self.options.setdefault("table", int(self.act.action_space.n))

    def play(self, batch: Batch, rng: np.random.Generator | None = None) -> np.ndarray:
        if self.is_model:
            return play(batch, self._model_chooser(batch, rng))
        return play(batch, lambda rows: [self._action(batch, row) for row in rows])

    def _action(self, batch: Batch, row: int) -> int:
        """Its errors name the function, as a comparison may have several."""
        action, space = self.act(batch.observe(row)), batch.dynamics.action_space
        action = action.item() if getattr(action, "shape", None) in ((), (1,)) else action
        name = getattr(self.act, "__name__", type(self.act).__name__)
        if not (isinstance(action, Integral) and 0 <= int(action) < space.n):
            raise WaygymError(f"{name}: an agent must return an action in {space}, not {action!r}")
        if not batch.observation["action_mask"][row, int(action)]:
            raise WaygymError(f"{name}: action {action} is masked; choose where action_mask is 1")
        return int(action)

    def _model_chooser(self, batch: Batch, rng: np.random.Generator | None) -> Callable[[np.ndarray], Any]:
        """A model that cannot read a mask plays as it would under `LegalActions`."""
        from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

        from .devices import seeded, torch_threads
        from .sb3 import GraphPolicy

        policy = getattr(self.act, "policy", self.act)
        normaliser = getattr(self.act, "get_vec_normalize_env", lambda: None)()
        memory: list[np.ndarray] = []  # A recurrent model's, with a column for each row of the batch.

        def choose(rows: np.ndarray) -> Any:
            observations = batch.observe(rows)
            masks = observations["action_mask"].astype(bool)
            if not isinstance(policy, GraphPolicy) or policy.observation_space.keys() != observations.keys():  # pyright: ignore
                observations = _shaped(
                    observations, batch.dynamics.observation_space, policy.observation_space
                )
            observations = normaliser.normalize_obs(observations) if normaliser else observations
            masking = {"action_masks": masks} if isinstance(policy, MaskableActorCriticPolicy) else {}
            with seeded(int(rng.integers(2**31)) if rng else 0, policy.device), torch_threads(1):
                if isinstance(policy, GraphPolicy):
                    return policy.act(observations, masks, rng)
                state = tuple(part[:, rows] for part in memory) or None
                actions, state = policy.predict(observations, state, deterministic=rng is None, **masking)
            for index, part in enumerate(state or ()):
                if len(memory) == index:
                    memory.append(np.zeros((len(part), len(batch), part.shape[2]), part.dtype))
                memory[index][:, rows] = part
            return [*map(next_legal, masks, actions)]

        return choose


def _shaped(observations: dict[str, np.ndarray], given: spaces.Dict, space: Any) -> Any:
    """As the model saw them: whole, under `FlattenKeys`, or under Gymnasium's `FlattenObservation`."""
    rows = len(observations["action_mask"])
    try:
        if isinstance(space, spaces.Dict):
            return {key: observations[key].reshape(rows, *part.shape or ()) for key, part in space.items()}
        flat = np.hstack([observations[key].reshape(rows, -1) for key in given])
        return flat.reshape(rows, *space.shape)
    except (KeyError, ValueError):
        raise WaygymError(
            "this model was built for another problem or size; train it on this data, or with GraphPolicy, "
            "whose weights fit any size"
        ) from None
