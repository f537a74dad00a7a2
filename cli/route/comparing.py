"""`waygym eval route` and `waygym reproduce route`."""

from argparse import Namespace
from pathlib import Path

from ...suite.own import OWN
from ..common import Commands, add_command, add_reproduction_out, at_least, given, names, show
from .options import DATA_HELP, METHOD_HELP, add_checkpoint, add_method_options, add_traffic_options

OPTIONS = (
    "tables",
    "queries",
    "days",
    "per_class",
    "class_km",
    "split_days",
    "simulate_days",
    "seed",
    "effort",
)


def add_commands(verbs: dict[str, Commands]) -> None:
    compare = add_command(verbs["eval"], "route", "compare methods of finding the fastest route", run)
    compare.add_argument(
        "--out", type=Path, metavar="DIR", help="save results.json and the paper's figures here"
    )
    add_checkpoint(compare)
    reproduce = add_command(verbs["reproduce"], "route", "the paper's Tables 2 to 6, on Aarhus", run)
    add_reproduction_out(reproduce, "route")
    for parser, data, tables, own in (
        (compare, "town", "2", f"; or {OWN}"),
        (reproduce, "aarhus", "2,3,4,5,6", ""),
    ):
        parser.add_argument(
            "--data", type=names, default=data, metavar="D[,D…]", help=f"{DATA_HELP} (default: {data})"
        )
        parser.add_argument(
            "--methods", type=names, metavar="M[,M…]", help=f"{METHOD_HELP}{own} (default: the paper's)"
        )
        parser.add_argument(
            "--tables",
            type=names,
            default=tables,
            metavar="N[,N…]",
            help=f"2 routes, 3 ablations, 4 forecasts, 5 admissibility, 6 expansions (default: {tables})",
        )
        parser.add_argument(
            "--queries", metavar="FILE", help="a table of source, target, departure[, length_class]"
        )
        parser.add_argument("--days", help="of drawn queries: test (default) or validation")
        parser.add_argument(
            "--per-class", type=at_least(1), metavar="N", help="queries drawn each hour (default: 60)"
        )
        add_traffic_options(parser)
        add_method_options(parser)


def run(args: Namespace) -> None:
    from ...suite.route.comparing import compare

    options = given(args, *OPTIONS, "threads", "checkpoint", "network", "out", "resumable")
    comparison = compare(args.methods, args.data, show_progress=True, **options)
    show(args, comparison.result, comparison.text)
