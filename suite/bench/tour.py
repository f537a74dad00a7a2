"""The tour solvers. Each uses one core unless it says otherwise."""

import statistics
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...baselines.tour.attributes import candidates
from ...baselines.tour.decoders import by_ilp, by_search
from ...eval.tour import evaluate
from ...eval.tour.published import CITIES
from ...problems.errors import WaygymError
from ...problems.kernels import working_clock
from ...problems.solving import Budget
from ...problems.tour import Request, Trajectories, generate_city, load_trajectories
from ..tour.methods import DETERMINISTIC, TourMethods
from . import Options
from .timing import Measure, median_seconds

WHOLE_RUN_SECONDS = 1.0  # With less for each line, the long ones take only a sample.


def measures(_: str, options: Options) -> Iterator[Measure]:
    cities, whole, threads = _cities(), options.seconds >= WHOLE_RUN_SECONDS, options.threads
    city = cities[-1]
    began, rows = working_clock(), []
    for each in cities if whole else [generate_city(12, 60)]:
        solvers = {method: TourMethods(each).solver(method) for method in DETERMINISTIC}
        rows += evaluate(each, solvers, budget=Budget(threads=threads))
    count = sum(len(row.tours) for row in rows) // len(DETERMINISTIC)
    yield Measure(f"leave-one-out of {count:,}, six methods, {threads} threads", working_clock() - began, "s")
    slowest = max(row.outcomes["seconds"].max() for row in rows if row.method.endswith("path"))
    yield Measure("slowest path query of those", slowest, "s")
    yield _decoders(city if whole else generate_city(8, 60), 21 if whole else 3)

    times = []
    for each in cities:
        bayes = TourMethods(each).solver("bayes")
        for stops in map(each.__getitem__, each.long[: None if whole else 5]):
            request = Request(each, int(stops[0]), int(stops[-1]), len(stops))
            times.append(median_seconds(partial(bayes, request), 0))
    yield Measure("bayes, median query", 1e3 * statistics.median(times), "ms")
    yield Measure("bayes, slowest query", 1e3 * max(times), "ms")


def _cities() -> list[Trajectories]:
    try:
        return [*map(load_trajectories, CITIES)]
    except WaygymError as error:
        warnings.warn(f"timing the generated city in place of the poster's: {error}", stacklevel=2)
    return [load_trajectories()]


def _decoders(city: Trajectories, count: int) -> Measure:
    """The median over random queries, on Rank+MarkovPath's weights."""
    model, times = TourMethods(city, alpha=0.9).solver("rank-markov-path"), []
    for index in np.random.default_rng(0).choice(city.long, count):
        nodes = (request := city.hold_out(index)).through(candidates(request))
        query = (model.weights(request)[np.ix_(nodes, nodes)], request.length, Budget())
        times.append([median_seconds(partial(by_search, *query), 0.01), _once(partial(by_ilp, *query))])
    ours, peer = 1 / np.median(times, axis=0)
    return Measure(f"exact path, {city.name}", ours, "queries/s", "the ILP, by PuLP and HiGHS", peer)


def _once(work: Callable[[], object]) -> float:
    began = working_clock()
    work()
    return working_clock() - began
