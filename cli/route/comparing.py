"""`waygym eval route`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...problems.errors import WaygymError, require_choice
from ...problems.solving import Budget
from ...suite.route.methods import parse
from ..common import Commands, add_command, at_least, claim, names, numbered, save_json, show
from .options import (
    DATA_HELP,
    METHOD_HELP,
    add_method_options,
    add_traffic_options,
    methods_from,
    traffic_from,
)

if TYPE_CHECKING:
    from ...eval.route import Benchmark

TABLES = {"2": 2, "3": 3, "4": 4, "5": 5, "6": 5}


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["eval"], "route", "compare methods of finding the fastest route", run)
    parser.add_argument("--data", type=names, default="town", metavar="D[,D…]", help=DATA_HELP)
    parser.add_argument(
        "--methods", type=names, metavar="M[,M…]", help=f"{METHOD_HELP} (default: the paper's)"
    )
    parser.add_argument(
        "--tables",
        type=names,
        default="2",
        metavar="N[,N…]",
        help="the paper's: 2 routes (default), 3 ablations, 4 forecasts, 5 admissibility, 6 expansions",
    )
    parser.add_argument(
        "--queries", metavar="FILE", help="a table of source, target, departure[, length_class]"
    )
    parser.add_argument("--days", default="test", help="of drawn queries: test (default) or validation")
    parser.add_argument(
        "--per-class", type=at_least(1), default=60, metavar="N", help="queries drawn each hour (default: 60)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save results.json and the paper's figures here"
    )
    add_traffic_options(parser)
    add_method_options(parser)


def run(args: Namespace) -> None:
    from ...suite.route.experiments import JSON_KEYS, TITLES, figures, table

    for method in args.methods or ():
        parse(method)
    for number in args.tables:
        require_choice("table", number, TABLES)
    if args.queries and len(args.data) > 1:
        raise WaygymError("--queries goes with one --data")
    pictures = numbered(["speeds.png", "search.png"], len(args.data))
    claim(args.out, "results.json", *(file for files in pictures for file in files))
    result: dict[str, list[dict[str, Any]]] = {"rows": []}
    texts = []
    for data, files in zip(args.data, pictures, strict=True):
        benchmark = _benchmark(args, data)
        methods = methods_from(args, benchmark.traffic)
        for number in sorted({TABLES[number] for number in args.tables}):
            rows, text = table(number, benchmark, methods, args.methods)
            result.setdefault(JSON_KEYS[number], []).extend(rows)
            texts.append(f"{TITLES[number]} ({len(benchmark.queries):,} queries)\n\n{text}")
        if args.out:
            save_json(args.out / "results.json", result)
            shown = (args.methods or ["nasf"])[-1]
            figures(benchmark, methods, shown, *(args.out / file for file in files))
    show(args, result, "\n\n".join(texts))


def _benchmark(args: Namespace, data: str) -> "Benchmark":
    from ...eval.route import Benchmark
    from ...problems.route import draw_queries
    from ...problems.route.query_files import read_queries

    traffic, budget = traffic_from(args, data), Budget(threads=args.threads, show_progress=True)
    if args.queries:
        return Benchmark(traffic, read_queries(args.queries, traffic, args.class_km), budget)
    queries = draw_queries(traffic, args.days, args.per_class, args.class_km, args.seed)
    return Benchmark(traffic, queries, budget).within_data()
