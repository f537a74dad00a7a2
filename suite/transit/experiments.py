"""The paper's Table I, and whether learning also helps a fast search."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...agents.transit.planner import LearnedPlanner
from ...agents.transit.uniform import RandomPlanner
from ...baselines.transit.anneal import Annealer
from ...baselines.transit.bounds import lower_bound
from ...baselines.transit.hybrids import StartedBy
from ...eval.comparison import Comparison
from ...eval.transit import evaluate, results_table
from ...eval.transit.head_start import races, races_table
from ...eval.transit.plots import plot_races
from ...problems.solving import Budget
from ...problems.transit import OBJECTIVES, City, Limits, load_city, load_problem
from ..comparing import Record
from ..methods import solver

MUMFORD = ("mumford0", "mumford1", "mumford2", "mumford3")
LEARNING_SECONDS = 20.0
PAPER_METHODS = ("lp", "phh", "nihh", "pbco", "nibco")
GENERATED = {"generated-300": Limits(50, 10, 30), "generated-1000": Limits(100, 15, 45)}


def reproduce(
    name: str, data: Sequence[str] | None, seeds: Sequence[int], budget: Budget, jobs: int, out: Path
) -> Comparison:
    """The experiment "paper" or "learning". With no limit, each method makes the paper's iterations."""
    paper = name == "paper"
    cities = [experiment_city(each) for each in data or (MUMFORD if paper else (*MUMFORD, *GENERATED))]
    problems = [load_problem(city, objective) for objective in OBJECTIVES for city in cities]
    if not (paper or budget.limited):
        budget = replace(budget, seconds=LEARNING_SECONDS)
    solvers = {method: solver("transit", method) for method in PAPER_METHODS} if paper else _hybrids()
    protocol = {"experiment": name, "seconds": budget.seconds, "iterations": budget.iterations}
    record = Record("transit", protocol, {city.name: city.sha256 for city in cities}, {}, out)
    with record.cells(["races.png"], True, [*seeds]) as cells:
        rows = evaluate(
            problems,
            solvers,
            seeds,
            budget,
            bound=lower_bound if paper else lambda _: None,
            jobs=jobs,
            cells=cells,
        )
        result = {
            "rows": [row.as_dict() for row in rows],
            "catch_up": [race.as_dict() for race in races(rows)],
        }
        text = f"{results_table(rows)}\n\n{races_table(rows)}" if paper else results_table(rows, att_digits=3)
        comparison = record.finish(result, text, resumable=True)
        if paper:
            plot_races(rows, out / "races.png")
    return comparison


def _hybrids() -> dict[str, Any]:
    """Every run gets the same time on one core, its policy's included."""
    return {"anneal": Annealer()} | {
        f"anneal + {planner.name} {role}": hybrid
        for planner in (LearnedPlanner(), RandomPlanner())
        for role, hybrid in [
            ("start", StartedBy(planner, Annealer())),
            ("move", Annealer(complete=planner.complete)),
        ]
    }


def experiment_city(name: str) -> City:
    city = load_city(name)
    city.limits = GENERATED.get(name, city.limits)
    return city
