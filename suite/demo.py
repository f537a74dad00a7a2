"""A first look at waygym's three problems. It needs no data and no network."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..eval import route, tour, transit
from ..eval.route.plots import plot_search
from ..eval.tables import text_table
from ..eval.tour.plots import plot_tours, telling_example
from ..problems.route import draw_queries, load_traffic
from ..problems.tour import load_trajectories
from ..problems.transit import OBJECTIVES, CityGenerator, Limits, Problem
from ..problems.transit.drawing import save_map
from ..train.settings import ReinforceSettings
from ..train.trainer import train
from ..train.transit import TransitTask
from .methods import solver
from .route.methods import RouteMethods


def demo(out: Path, episodes: int, seed: int) -> Iterator[str]:
    """Does the work as the lines of its account are taken."""
    out.mkdir(parents=True, exist_ok=True)
    yield "1. Train a new transit policy by REINFORCE, on generated cities of 20 stops."
    yield "   (The first run also compiles the kernels.)\n"
    yield _training(episodes, seed)
    yield "\n2. Design a generated city's buses, with the shipped policies (lp) and at random.\n"
    yield _transit(out / "transit.png", seed)
    yield "\n3. Drive through a generated town's simulated traffic, by current speeds and by a forecast.\n"
    yield _route(out / "route.png", seed)
    yield "\n4. Recommend tours of a generated city, and compare them with those of its simulated visitors.\n"
    yield _tour(out / "tour.png", seed)
    yield f"\nThe pictures are transit.png, route.png and tour.png, in {out}."


def _training(episodes: int, seed: int) -> str:
    settings = ReinforceSettings(episodes=episodes, validate_every=max(episodes // 8, 1), seed=seed)
    with TemporaryDirectory() as run:
        history = train(TransitTask(), run, settings).progress.history
    rows = [
        [
            str(entry["episodes"]),
            "" if entry["training_cost"] is None else f"{entry['training_cost']:.3f}",
            f"{entry['validation_cost']:.3f}",
        ]
        for entry in history
    ]
    return text_table(["episodes", "training cost", "held-out cost"], rows, text_columns=0)


def _transit(picture: Path, seed: int) -> str:
    city = CityGenerator(40, "nearest", side_km=20)(np.random.default_rng(seed))
    problems = [Problem(city, Limits(8, 4, 14), alpha) for alpha in OBJECTIVES.values()]
    rows = transit.evaluate(
        problems, {method: solver("transit", method) for method in ("lp", "random")}, [seed]
    )
    save_map(rows[0].problem, rows[0].outcomes[0].routes, picture)
    return transit.results_table(rows)


def _route(picture: Path, seed: int) -> str:
    traffic = load_traffic()
    benchmark = route.Benchmark(traffic, draw_queries(traffic, per_class=10, seed=seed)).within_data()
    routers = {method: RouteMethods(traffic).solver(method) for method in ("static", "nasf")}
    longest = benchmark.queries[np.array([benchmark.oracle_s.argmax()])]
    plot_search(traffic, longest, "nasf", routers["nasf"], picture)
    return route.results_table(route.evaluate(benchmark, routers))


def _tour(picture: Path, seed: int) -> str:
    city = load_trajectories()
    solvers = {method: solver("tour", method, city=city) for method in ("popularity", "agent")}
    rows = tour.evaluate(city, solvers, tour.select(city, limit=100), seed)
    plot_tours(rows, telling_example(rows), picture)
    return tour.results_table(rows)
