"""Play a batch of episodes to their end under a policy."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..envs.batch import Batch
from .devices import upload
from .picking import pick

if TYPE_CHECKING:
    from .policy import Policy


class Decisions(NamedTuple):
    """The steps that had more than one choice. Draw 0 was played; the others came from the same softmax."""

    steps: np.ndarray  # (D,)
    rows: np.ndarray  # (D,)
    nodes: np.ndarray  # (D, draws, k)
    features: np.ndarray  # (D, draws, F)


class Rollout(NamedTuple):
    rewards: np.ndarray  # (steps, rows)
    graph: list[Tensor]
    decisions: Decisions


@torch.no_grad()
def roll_out(
    policy: "Policy", batch: Batch, rng: np.random.Generator | None = None, draws: int = 1
) -> Rollout:
    """Sample with `rng`, or take the highest logit without one. The solutions are left in `batch`."""
    reader, device = policy.read(batch), policy.device
    graph = upload([[array] for array in reader.graph], device)
    embeddings = policy.embed(*graph)
    rewards, decisions = [], []
    while not batch.state.done.all():
        counts, actions, nodes, features = zip(*batch.over_rows(reader.choices), strict=True)
        logits = policy(embeddings, *upload([nodes, features], device)).cpu().numpy()
        counts, actions = np.concatenate(counts), np.concatenate(actions)
        if not np.isfinite(logits).all():
            raise FloatingPointError("the policy gave a logit that is not finite")
        lots = np.empty((len(batch), 0)) if rng is None else rng.random((len(batch), draws))
        picks = pick(logits, counts, lots)
        batch.step(np.where(counts > 0, actions[picks[:, 0]], 0))
        if draws > 1:
            (rows,) = np.nonzero(counts > 1)
            steps = np.full_like(rows, len(rewards))
            decisions.append(Decisions(steps, rows, _take(nodes, picks[rows]), _take(features, picks[rows])))
        rewards.append(batch.state.reward.copy())
    joined = [np.concatenate(column) for column in zip(*decisions, strict=True)] or [np.empty(0)] * 4
    return Rollout(np.array(rewards), graph, Decisions(*joined))


def _take(pieces: tuple[np.ndarray, ...], picks: np.ndarray) -> np.ndarray:
    """Index the pieces as if they were joined, without copying them all."""
    taken = np.empty((*picks.shape, *pieces[0].shape[1:]), pieces[0].dtype)
    for piece in pieces:
        here = (picks >= 0) & (picks < len(piece))
        taken[here] = piece[picks[here]]
        picks = picks - len(piece)
    return taken
