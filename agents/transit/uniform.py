"""Method `random`: the control for a learned policy. It needs no torch."""

import numpy as np

from ...envs.dynamics import Batch
from ...envs.transit.state import HALT, State, action_of
from ...problems.kernels import kernel
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem
from .decoding import best_of


def design_at_random(
    problem: Problem, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Network | None = None
) -> Result[Network]:
    """Under the learned policy's mask, halt on the toss of a coin, or else add any legal path."""
    return best_of(play_uniformly, problem, seed, budget, start)


def play_uniformly(batch: Batch[State], rng: np.random.Generator, _best: bool = False) -> None:
    while not batch.state.done.all():
        batch.step(uniform_actions(batch.state, rng))


def uniform_actions(state: State, rng: np.random.Generator) -> np.ndarray:
    episodes = state.episodes
    return _choose(episodes.tally, episodes.moves, episodes.part.shape[1], rng.random((len(state.done), 2)))


@kernel
def _choose(tallies: np.ndarray, moves: np.ndarray, stops: int, lots: np.ndarray) -> np.ndarray:
    actions = np.full(len(tallies), HALT)
    for row in range(len(tallies)):
        tally = tallies[row]
        if tally.moves and not (tally.can_halt and lots[row, 0] < 0.5):
            move = moves[row, int(lots[row, 1] * tally.moves)]
            actions[row] = action_of(move.end, move.near, move.far, stops)
    return actions
