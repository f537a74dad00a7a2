"""Compare transit methods."""

import os
from collections.abc import Sequence
from typing import Any

from ...baselines.transit.bounds import lower_bound
from ...eval.comparison import Comparison
from ...eval.transit import evaluate, results_table
from ...problems.errors import require_count
from ...problems.solving import Budget
from ...problems.transit import OBJECTIVES, load_city, load_problem
from ..comparing import Record, listed
from ..own import Methods, named
from .methods import NAMES, TransitMethods


def compare(
    methods: Methods,
    data: Any = None,
    *,
    objective: str | Sequence[str] = (*OBJECTIVES,),
    seed: int = 0,
    seeds: int = 1,
    seconds: float | None = None,
    iterations: int | None = None,
    threads: int = 1,
    jobs: int = 1,
    checkpoint: str | os.PathLike[str] | None = None,
    network: Any = None,
    time_unit: str | None = None,
    out: str | os.PathLike[str] | None = None,
    show_progress: bool = False,
    **limits: Any,
) -> Comparison:
    """`limits` are `routes`, `min_stops`, `max_stops` and `transfer_minutes`."""
    require_count("seeds", seeds)
    cities, methods = [load_city(each, time_unit) for each in listed(data)], named(methods, NAMES)
    problems = [load_problem(city, aim, **limits) for aim in listed(objective) for city in cities]
    budget, table = (
        Budget(seconds, iterations, threads, show_progress),
        TransitMethods(checkpoint, (), network),
    )
    solvers = {name: table.solver(method) for name, method in methods.items()}
    protocol = {"seed": seed, "seconds": seconds, "iterations": iterations, "threads": threads, **limits}
    own = {name: method for name, method in methods.items() if method not in NAMES}
    record = Record(
        "transit", protocol | {"checkpoint": checkpoint}, {c.name: c.sha256 for c in cities}, own, out
    )
    with record.cells([], resumable=False):
        rows = evaluate(problems, solvers, range(seed, seed + seeds), budget, bound=lower_bound, jobs=jobs)
    return record.finish({"rows": [row.as_dict() for row in rows]}, results_table(rows), resumable=False)
