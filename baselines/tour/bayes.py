"""Method `bayes`: a probabilistic path model, decoded by minimum Bayes risk."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np

from ...problems.errors import WaygymError, require_count
from ...problems.files import read_json, write_json
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.tour import Request, Sights, Tour, Trajectories
from ...problems.tour.features import FEATURES, tables_of
from .path_model import PERSONAL, fit_weights, personal_features, sample_tours
from .risk import improved, mean_pairs_f1, pair_chances, worth

WORK, FEWEST_DRAWS, MOST_DRAWS = 400_000, 50, 4000  # Work is draws times inner stops times POIs.
POLISHED, SCORING_DRAWS, MOST_KEPT_SAMPLES = 4, 200, 10_000
SHIPPED = (
    "five-cities",
    *(f"without-{city}" for city in ("edinburgh", "glasgow", "melbourne", "osaka", "toronto")),
)


@dataclass(frozen=True, eq=False)
class Weights:
    """They weigh counts and distances, so they fit any city."""

    plain: np.ndarray
    personal: np.ndarray
    seen: Sequence[int]
    """The marks of the cities on whose training split they were fitted."""

    @classmethod
    def fit(cls, cities: Sequence[Trajectories]) -> "Weights":
        training = [city.training for city in cities]
        return cls(
            fit_weights(training),
            fit_weights(training, True),
            [mark for city in cities for mark in city.sights.marks],
        )

    def save(self, path: Path) -> None:
        rows = {name: getattr(self, name).round(4).tolist() for name in ("plain", "personal")}
        write_json(path, {"seen": self.seen, **rows})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Weights":
        saved = read_json(Path(path))
        try:
            plain, personal = (
                np.array(saved[name], float).reshape(2, FEATURES + PERSONAL) for name in ("plain", "personal")
            )
            return cls(plain, personal, saved["seen"])
        except (KeyError, TypeError, ValueError):
            raise WaygymError(f"{path} does not hold weights for bayes") from None

    @classmethod
    def shipped(cls, sights: Sights) -> "Weights":
        """Those that have seen most cities, but not this one."""
        for name in SHIPPED:
            with as_file(files(__package__ or "") / f"{name}.json") as path:
                if not sights.among((weights := cls.load(path)).seen):
                    return weights
        raise WaygymError(f"all the shipped weights have seen {sights.name}")


@dataclass(frozen=True)
class Bayes:
    """A solver. An iteration is a draw from the model."""

    weights: Weights
    personal: bool = False
    """Also go by the user's own other trajectories."""

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        return Result(self.tours(problem, 1, seed, budget.iterations)[0])

    def tours(self, request: Request, count: int, seed: int = 0, draws: int | None = None) -> list[Tour]:
        """Up to so many, best first, of which no two have the same POIs."""
        require_count("the count of tours", count)
        tours, shares = self.sample(request, seed, draws, fewest=20 * count)
        chances = pair_chances(tours, shares, len(request.history.sights))
        best = np.argsort(-worth(chances, tours), kind="stable")[:POLISHED]
        tours = np.vstack([[improved(chances, tour) for tour in tours[best]], tours])
        distinct: dict[frozenset[int], Tour] = {}
        for row in np.argsort(-worth(chances, tours), kind="stable"):
            distinct.setdefault(frozenset(tour := tuple(tours[row].tolist())), tour)
            if len(distinct) == count:
                break
        return [*distinct.values()]

    def sample(
        self, request: Request, seed: int = 0, draws: int | None = None, fewest: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """Distinct tours from the model, and how many of the draws gave each."""
        history, pois = request.history, len(request.history.sights)
        draws = draws or int(np.clip(WORK // (pois * max(request.length - 2, 1)), FEWEST_DRAWS, MOST_DRAWS))
        weights, personal = self.weights.plain, np.zeros((pois, PERSONAL))
        if self.personal and request.user >= 0:
            weights, personal = self.weights.personal, personal_features(history, request.user)
        blank, rng = np.array(request.through([0] * (request.length - 2))), np.random.default_rng(seed)
        return sample_tours(tables_of(history), weights, personal, blank, max(draws, fewest), rng)


class ExpectedScore:
    """A reward for the environment: the finished tour's expected pairs-F1 under the model."""

    def __init__(self, bayes: Bayes, history: Trajectories) -> None:
        self.bayes, self.history = bayes, history
        self._samples: dict[tuple[int, int, int], tuple[np.ndarray, np.ndarray]] = {}

    def __call__(self, info: Mapping[str, Any]) -> float:
        tour = [*map(self.history.sights.position, info["tour"])]
        query = (tour[0], tour[-1], len(tour))
        if query not in self._samples:
            if len(self._samples) == MOST_KEPT_SAMPLES:
                self._samples.popitem()
            tours, draws = self.bayes.sample(Request(self.history, *query), draws=SCORING_DRAWS)
            self._samples[query] = tours.copy(), draws.copy()
        return mean_pairs_f1(*self._samples[query], np.array(tour))
