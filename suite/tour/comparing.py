"""Compare tour methods."""

import os
from pathlib import Path
from typing import Any

from ...eval.comparison import Comparison
from ...eval.tour import evaluate, results_table, select
from ...eval.tour.table import cities_table, city_facts
from ...problems.errors import WaygymError
from ...problems.solving import Budget
from ...problems.tour import load_trajectories
from ..comparing import Record, listed, numbered
from ..own import Methods, named
from .methods import NAMES, TourMethods

OWN_NOTE = "A method of your own that learned from a city beforehand may be scored only with --subset test."


def compare(
    methods: Methods,
    data: Any = None,
    *,
    subset: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
    threads: int = 1,
    out: str | os.PathLike[str] | None = None,
    resumable: bool = False,
    show_progress: bool = False,
    **options: Any,
) -> Comparison:
    """`options` are those of `TourMethods`.

    By default the subset is "all", or "test" if a method may have learned from the rest of a city.
    """
    cities, methods = [*map(load_trajectories, listed(data))], named(methods, NAMES)
    own = {name: method for name, method in methods.items() if method not in NAMES}
    solvers = [
        {name: TourMethods(city, **options).solver(m) for name, m in methods.items()} for city in cities
    ]
    seen = {
        (name, city.name): has_seen(s, city)
        for city, each in zip(cities, solvers, strict=True)
        for name, s in each.items()
    }
    subset = subset or ("test" if any(known is not False for known in seen.values()) else "all")
    for (name, city), known in seen.items():
        if known and subset != "test":
            raise WaygymError(
                f"these weights of {name} were trained on {city}; score them with --subset test"
            )
    held_out = [select(city, subset, limit) for city in cities]
    protocol = {"subset": subset, "limit": limit, "seed": seed, "seconds": seconds, **options}
    record = Record("tour", protocol, {city.name: city.sha256 for city in cities}, own, out)
    budget = Budget(
        seconds, None, 1 if own else threads, show_progress
    )  # A user's code may not bear threads.
    pictures = numbered(["ranks.png", "transitions.png", "tours.png"], len(cities))
    with record.cells([file for files in pictures for file in files], resumable, [*methods]) as cells:
        by_city = [
            evaluate(*each, seed, budget, cells) for each in zip(cities, solvers, held_out, strict=True)
        ]
        rows = [row for rows in by_city for row in rows]
        result = {
            "cities": [*map(city_facts, cities)],
            "rows": [row.as_dict() | {"subset": subset} for row in rows],
        }
        notes = ["Only the test split is scored."] if subset == "test" else [OWN_NOTE] * bool(own)
        comparison = record.finish(
            result, "\n".join([cities_table(cities), "", results_table(rows), *notes]), resumable
        )
        for rows, files in zip(by_city, pictures, strict=True) if out else ():
            from .figures import figures

            figures(rows, *(Path(out or "", file) for file in files))
    return comparison


def has_seen(solver: Any, city: Any) -> bool | None:
    """Whether its weights were trained on this city. None for an SB3 model, which does not say."""
    player = getattr(solver, "policy", None)
    if getattr(player, "is_model", False):
        return None
    return city.sights.among(
        getattr(getattr(player, "settings", getattr(solver, "weights", None)), "seen", ())
    )
