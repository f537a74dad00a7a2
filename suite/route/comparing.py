"""Compare route methods."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...eval.comparison import Comparison
from ...eval.route import Benchmark
from ...problems.errors import WaygymError, require_choice
from ...problems.route import draw_queries, load_traffic
from ...problems.solving import Budget
from ..comparing import Record, listed, numbered
from ..own import Methods, named
from .experiments import JSON_KEYS, TITLES, figures, table
from .methods import FORECASTERS, RouteMethods, is_built_in

TABLES = {"2": 2, "3": 3, "4": 4, "5": 5, "6": 5}


def compare(
    methods: Methods | None,
    data: Any = None,
    *,
    tables: Sequence[int | str] = (2,),
    queries: str | os.PathLike[str] | None = None,
    days: str = "test",
    per_class: int = 60,
    class_km: Sequence[float] | None = None,
    split_days: Sequence[int] | None = None,
    simulate_days: int | None = None,
    seed: int = 0,
    effort: float = 1.0,
    threads: int = 1,
    checkpoint: str | os.PathLike[str] | None = None,
    network: Any = None,
    out: str | os.PathLike[str] | None = None,
    resumable: bool = False,
    show_progress: bool = False,
) -> Comparison:
    """With no methods, each table has the paper's."""
    chosen = {} if methods is None else named(methods, (*FORECASTERS, "agent"))
    own = {name: method for name, method in chosen.items() if not is_built_in(method)}
    for number in tables:
        require_choice("table", str(number), ["2", "3"] if own else TABLES)
    if queries and len(listed(data)) > 1:
        raise WaygymError("--queries goes with one --data")
    budget = Budget(threads=threads, show_progress=show_progress)
    traffics = [
        load_traffic(each, split_days=split_days, simulate_days=simulate_days) for each in listed(data)
    ]
    if queries:
        from ...problems.route.query_files import read_queries

        benchmarks = [Benchmark(traffics[0], read_queries(queries, traffics[0], class_km), budget)]
    else:
        drawn = [draw_queries(traffic, days, per_class, class_km, seed) for traffic in traffics]
        benchmarks = [Benchmark(*each, budget).within_data() for each in zip(traffics, drawn, strict=True)]
    protocol = {"queries": queries and benchmarks[0].queries.sha256[:8], "days": days, "per_class": per_class}
    protocol |= {"class_km": class_km, "split_days": split_days, "seed": seed, "effort": effort}
    sums = {traffic.name: traffic.sha256 for traffic in traffics}
    record = Record("route", protocol | {"checkpoint": checkpoint}, sums, own, out)
    pictures, texts = numbered(["speeds.png", "search.png"], len(benchmarks)), []
    result: dict[str, list[dict[str, Any]]] = {"rows": []}
    with record.cells([file for files in pictures for file in files], resumable, [*chosen], tables) as cells:
        tools = []
        for benchmark in benchmarks:
            traffic = benchmark.traffic
            kept = Path(out, "models", traffic.sha256[:8]) if out and resumable else None
            tools.append(RouteMethods(traffic, checkpoint, network, kept, seed=seed, effort=effort))
            for number in sorted({TABLES[str(number)] for number in tables}):
                rows, text = table(number, benchmark, tools[-1], chosen, cells)
                result.setdefault(JSON_KEYS[number], []).extend(rows)
                texts.append(f"{TITLES[number]} ({len(benchmark.queries):,} queries)\n\n{text}")
        comparison = record.finish(result, "\n\n".join(texts), resumable)
        shown = [method for name, method in chosen.items() if name not in own] or [
            "static" if own else "nasf"
        ]
        for benchmark, tool, files in zip(benchmarks, tools, pictures, strict=True) if out else ():
            figures(benchmark, tool, shown[-1], *(Path(out or "", file) for file in files))
    return comparison
