"""The paper's Table I, and whether learning also helps a fast search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...agents.transit.planner import LearnedPlanner
from ...agents.transit.uniform import RandomPlanner
from ...baselines.transit.anneal import Annealer
from ...baselines.transit.bounds import lower_bound
from ...baselines.transit.hybrids import StartedBy
from ...eval.transit import Row, evaluate
from ...problems.solving import Budget
from ...problems.transit import OBJECTIVES, City, CityGenerator, Limits, Problem, load_city, load_problem
from ..methods import solver

MUMFORD = ("mumford0", "mumford1", "mumford2", "mumford3")
PAPER_METHODS = ("lp", "phh", "nihh", "pbco", "nibco")
GENERATED = {"generated-300": (300, Limits(50, 10, 30)), "generated-1000": (1000, Limits(100, 15, 45))}


def paper(data: Sequence[str], seeds: Sequence[int], budget: Budget, jobs: int) -> list[Row]:
    """With no limit in the budget, each method makes the paper's count of iterations."""
    solvers = {method: solver("transit", method) for method in PAPER_METHODS}
    return evaluate(_problems(data), solvers, seeds, budget, bound=lower_bound, jobs=jobs)


def learning(data: Sequence[str], seeds: Sequence[int], budget: Budget, jobs: int) -> list[Row]:
    """Every run gets the same time on one core, its policy's included."""
    solvers = {"anneal": Annealer()} | {
        f"anneal + {planner.name} {role}": hybrid
        for planner in (LearnedPlanner(), RandomPlanner())
        for role, hybrid in [
            ("start", StartedBy(planner, Annealer())),
            ("move", Annealer(complete=planner.complete)),
        ]
    }
    return evaluate(_problems(data), solvers, seeds, replace(budget, threads=1), jobs=jobs)


def experiment_city(name: str) -> City:
    """A data set, a folder, or one of the fixed generated cities, whose streets are as long as Mumford's."""
    if name not in GENERATED:
        return load_city(name)
    stops, limits = GENERATED[name]
    city = CityGenerator(stops, side_km=3.3 * stops**0.5)(np.random.default_rng(0))
    return City(city.minutes, city.demand, city.xy, name=name, limits=limits)


def _problems(data: Sequence[str]) -> list[Problem]:
    cities = [experiment_city(name) for name in data]
    return [load_problem(city, objective) for objective in OBJECTIVES for city in cities]
