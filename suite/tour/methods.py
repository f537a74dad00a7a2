"""From a tour method's name to its solver."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...problems.errors import WaygymError, require_choice
from ..own import own_method

if TYPE_CHECKING:
    from ...problems.tour import Trajectories

DETERMINISTIC = ("popularity", "rank", "markov", "markov-path", "rank-markov", "rank-markov-path")
POSTER = ("random", "perstour", "perstour-l", *DETERMINISTIC)
LEARNED = ("bayes", "bayes-user", "agent")
NAMES = (*POSTER, *LEARNED)
USED_BY = {
    "checkpoint": LEARNED,
    "decoder": ("markov-path", "rank-markov-path"),
    "alpha": ("rank-markov", "rank-markov-path"),
    "hours": ("perstour",),
    "user": ("bayes-user", "perstour", "perstour-l"),
}
BAYES_FILE = "bayes.json"


@dataclass(frozen=True)
class TourMethods:
    """The methods for one city."""

    city: "Trajectories"
    checkpoint: str | os.PathLike[str] | None = None
    """A folder of `waygym train tour`, for the shipped weights that have not seen this city."""
    decoder: str = "search"
    """Of the two path methods: the exact "search", or the poster's "ilp"."""
    alpha: float | None = None
    """The weight of the rank in the two Rank+ methods. None tunes it."""
    hours: float | None = None
    """PersTour's budget."""
    network: Any = None
    """The user's own, for a checkpoint that was trained with it."""

    def solver(self, method: Any) -> Any:
        if method not in NAMES:
            return self._own(method)
        require_choice("decoder", self.decoder, ("search", "ilp"))
        if self.alpha is not None and not 0 <= self.alpha <= 1:
            raise WaygymError(f"alpha must lie from 0 to 1, not {self.alpha}")
        if method in LEARNED:
            return self._agent() if method == "agent" else self._bayes(personal=method == "bayes-user")
        from ...baselines.tour import decoders, pers_tour, poster

        if "markov" in method:
            by_path = decoders.by_ilp if self.decoder == "ilp" else decoders.by_search
            decoder = by_path if method.endswith("path") else decoders.by_viterbi
            return poster.Markov(self.city, decoder, self.alpha if method.startswith("rank") else 0.0)
        return {
            "random": poster.RandomTour(self.city),
            "popularity": poster.TopPois(self.city, ranked=False),
            "rank": poster.TopPois(self.city, ranked=True),
            "perstour": pers_tour.PersTour(self.city, self.hours),
            "perstour-l": pers_tour.pers_tour_l,
        }[method]

    def _own(self, method: Any) -> Any:
        from ...agents.tour.recommender import Recommender
        from ...envs.playing import Player

        own = own_method("tour", method, NAMES, self.network)
        return Recommender(own) if isinstance(own, Player) else own

    def _bayes(self, personal: bool) -> Any:
        from ...baselines.tour.bayes import Bayes, Weights

        run = Path(self.checkpoint) if self.checkpoint else None
        own = run and (run.parent if run.is_file() else run) / BAYES_FILE
        return Bayes(Weights.load(own) if own else Weights.shipped(self.city.sights), personal)

    def _agent(self) -> Any:
        from ...agents.tour.policy import shipped_policy

        return self._own(Path(self.checkpoint) if self.checkpoint else shipped_policy(self.city.sights))
