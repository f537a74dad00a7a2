"""The paper's Tables 2 to 6 and Figs. 2 and 3."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...eval.cells import Cells
from ...eval.route import Benchmark, evaluate, results_table
from ...eval.route.diagnostics import forecast_errors, forecast_table, heuristic_quality, heuristic_table
from .methods import RouteMethods, parse

TITLES = {
    2: "Table 2: routes",
    3: "Table 3: NASF's modules",
    4: "Table 4: the forecasts' mean absolute error, in km/h",
    5: "Tables 5 and 6: the heuristics' admissibility and expansions",
}
PAPER_METHODS = {
    2: ("t-drive", "iafp", "static", "arima", "svr", "stgcn", "nasf"),
    3: ("nasf", "nasf-dc", "nasf-gru", "nasf-no-gat", "nasf-no-ds"),
    4: ("arima", "svr", "nasf-no-gat", "stgcn", "nasf-no-ds", "nasf"),
    5: (
        "nasf+euclidean",
        "nasf-no-dc+k-paths",
        "nasf-no-gru+k-paths",
        "nasf+k-paths",
        "nasf+landmark",
        "nasf",
    ),
}
JSON_KEYS = {2: "rows", 3: "ablations", 4: "forecasts", 5: "heuristics"}


def table(
    number: int, benchmark: Benchmark, methods: RouteMethods, chosen: Mapping[str, Any], cells: Cells
) -> tuple[list[dict[str, Any]], str]:
    """Its rows and its text, for the chosen methods or else the paper's."""
    chosen = chosen or {name: name for name in PAPER_METHODS[number]}

    def by_method(names: Iterable[str], rows_of: Callable[[str], list[Any]]) -> list[dict[str, Any]]:
        key = (benchmark.traffic.name, "table", number)
        return [row for name in names for row in cells.get(partial(rows_of, name), *key, name)]

    if number == 4:
        forecasters = dict.fromkeys(parse(method)[0] for method in chosen.values())
        rows = by_method(
            forecasters, lambda name: forecast_errors(benchmark, {name: methods.forecaster(name)})
        )
        return rows, forecast_table(rows)
    if number == 5:
        rows = by_method(
            chosen, lambda name: heuristic_quality(benchmark, {name: methods.solver(chosen[name])})
        )
        return rows, heuristic_table(rows)
    results = evaluate(benchmark, {name: methods.solver(method) for name, method in chosen.items()}, cells)
    return [row.as_dict() for row in results], results_table(results)


def figures(benchmark: Benchmark, methods: RouteMethods, method: str, speeds: Path, search: Path) -> None:
    """For the query on which `static` loses most time."""
    from ...eval.route.plots import plot_search, plot_speeds

    routers = {name: methods.solver(name) for name in ("static", method)}
    lost = benchmark.run(routers["static"])["real_s"] - benchmark.oracle_s
    query = benchmark.queries[np.array([lost.argmax()])]
    plot_speeds(benchmark.traffic, query, routers, speeds)
    plot_search(benchmark.traffic, query, method, routers[method], search)
