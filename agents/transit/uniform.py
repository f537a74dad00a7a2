"""Method `random`: the control for a learned policy. It needs no torch."""

import numpy as np

from ...envs.batch import Batch
from ...envs.transit.state import HALT, State, action_of
from ...problems.kernels import kernel
from .decoding import Planner


class RandomPlanner(Planner):
    """Under the learned policy's mask, halt on the toss of a coin, or else add any legal path."""

    name = "random"

    def play(self, batch: Batch[State], rng: np.random.Generator, greedy: bool) -> None:
        episodes = batch.state.episodes
        while not batch.state.done.all():
            batch.step(
                _choose(episodes.tally, episodes.moves, episodes.part.shape[1], rng.random((len(batch), 2)))
            )


@kernel
def _choose(tallies: np.ndarray, moves: np.ndarray, stops: int, lots: np.ndarray) -> np.ndarray:
    actions = np.full(len(tallies), HALT)
    for row in range(len(tallies)):
        tally = tallies[row]
        if tally.moves and not (tally.can_halt and lots[row, 0] < 0.5):
            move = moves[row, int(lots[row, 1] * tally.moves)]
            actions[row] = action_of(move.end, move.near, move.far, stops)
    return actions
