"""The poster's methods, PersTour aside. Each is a solver, built on all of a city's data as theirs were."""

from dataclasses import dataclass

import numpy as np

from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.tour import Request, Tour, Trajectories, pairs_f1
from ...problems.tour.counts import counts_of
from .attributes import candidates
from .decoders import Decoder, by_viterbi, decode
from .markov import NO_MOVE, log_transitions
from .poi_rank import MOST_ROWS, Ranker

ALPHAS = (0.9, 0.7, 0.5, 0.3, 0.1)  # The larger wins a tie.
AUTHORS_SEED = 1234567890
MOST_TUNING_ROWS = (
    8 * 10**6
)  # Of the rankSVMs that tune alpha on one half. A large city tunes on fewer folds.


@dataclass(frozen=True)
class RandomTour:
    city: Trajectories

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        pois = candidates(problem, counts_of(self.city).visits >= 2)
        rng = np.random.default_rng([seed, problem.held_out or 0])
        return Result(problem.through(rng.permutation(pois)[: problem.length - 2]))


@dataclass(frozen=True)
class TopPois:
    """The best POIs in falling order: by PoiRank's score, or else by their distinct users."""

    city: Trajectories
    ranked: bool

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        history, pois = problem.history, candidates(problem)
        scores = (
            history.derived(Ranker, self.city).log_chances(problem)
            if self.ranked
            else counts_of(history).users
        )
        return Result(problem.through(pois[np.argsort(-scores[pois], kind="stable")[: problem.length - 2]]))


@dataclass(frozen=True)
class Markov:
    """A step's weight mixes the log chances of its POI's rank (alpha) and of its transition."""

    city: Trajectories
    decoder: Decoder
    alpha: float | None = 0.0
    """None tunes it as the authors did."""

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        return decode(self.decoder, problem, candidates(problem), self.weights(problem), budget)

    def weights(self, request: Request) -> np.ndarray:
        alpha, transitions = self.alpha, request.history.derived(log_transitions, self.city)
        if alpha is None:
            second = request.held_out is not None and self.city.derived(_second_half)[request.held_out]
            alpha = self.city.derived(tuned_alpha, not second)
        if not alpha:
            return transitions
        mixed = (
            alpha * request.history.derived(Ranker, self.city).log_chances(request)
            + (1 - alpha) * transitions
        )
        np.fill_diagonal(mixed, NO_MOVE)
        return mixed


def tuned_alpha(city: Trajectories, second_half: bool) -> float:
    """By leave-one-out of Rank+Markov on one half of the long trajectories, with all the short ones."""
    half = city.only((city.derived(_second_half) == second_half) | (city.lengths < 3))
    totals, rows = np.zeros(len(ALPHAS)), min(len(half.long) * len(city.sights), MOST_ROWS)
    for index in half.long[: MOST_TUNING_ROWS // rows] if len(half.long) > 1 else ():
        request = half.hold_out(index)
        tours = (Markov(city, by_viterbi, alpha)(request).solution for alpha in ALPHAS)
        totals += [pairs_f1(half[index], np.array(tour)) for tour in tours]
    return ALPHAS[int(totals.round(9).argmax())]


def _second_half(city: Trajectories) -> np.ndarray:
    second = np.zeros(len(city), bool)
    second[np.random.RandomState(AUTHORS_SEED).permutation(city.long)[len(city.long) // 2 :]] = True
    return second
