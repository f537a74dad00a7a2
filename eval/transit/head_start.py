"""How soon a search from the policy's network gets as far as the plain search ever does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..tables import text_table
from .harness import TARGETS, Outcome, Row
from .published import CATCH_UP

PLAIN_OF = {"nihh": "phh", "nibco": "pbco"}


@dataclass(frozen=True)
class Race:
    neural: Row
    plain: Row

    @property
    def shares(self) -> list[float]:
        """Per seed, the share of the neural run at which it reaches the plain run's final cost, or inf."""
        return [
            next((share for share, cost in neural.result.trace if cost <= plain.score.cost + 1e-9), np.inf)
            for neural, plain in zip(self.neural.outcomes, self.plain.outcomes, strict=True)
        ]

    def as_dict(self) -> dict[str, Any]:
        data, objective, method = (
            self.neural.problem.city.name,
            self.neural.problem.objective,
            self.neural.method,
        )
        paper = CATCH_UP.get((data, objective)) if method == "nihh" else None
        return {"data": data, "objective": objective, "method": method, "shares": self.shares, "paper": paper}


def races(rows: Sequence[Row]) -> Iterator[Race]:
    by_key = {(row.problem, row.method): row for row in rows}
    for row in rows:
        if plain := by_key.get((row.problem, PLAIN_OF.get(row.method, ""))):
            yield Race(row, plain)


def races_table(rows: Sequence[Row]) -> str:
    def percent(share: float) -> str:
        return f"{share:.1%}" if share < np.inf else "never"

    cells = [
        [
            *(race[key] for key in ("data", "objective", "method")),
            *(percent(pick(race["shares"])) for pick in (np.median, min, max)),
            "" if race["paper"] is None else f"{race['paper']:.0%}",
        ]
        for race in (race.as_dict() for race in races(rows))
    ]
    table = text_table(
        ["data", "objective", "method", "median", "least", "most", "paper"], cells, text_columns=3
    )
    return f"The share of its run at which the neural start reaches the plain run's final cost:\n\n{table}"


def curves(row: Row, shares: np.ndarray) -> np.ndarray:
    """Per seed, the objective's metric for the best network at each of these shares of the run."""

    def curve(outcome: Outcome) -> np.ndarray:
        at, costs = np.array(outcome.result.trace or [(0, outcome.score.cost)]).T
        metric_per_cost = getattr(outcome.score, TARGETS[row.problem.objective]) / outcome.score.cost
        return metric_per_cost * costs[np.maximum(np.searchsorted(at, shares, side="right") - 1, 0)]

    return np.array([curve(outcome) for outcome in row.outcomes])
