"""`waygym solve route`."""

from argparse import Namespace
from pathlib import Path

from ...problems.exports import FILES
from ...problems.files import claim
from ...problems.solving import DEFAULT_BUDGET
from ..common import Commands, add_command, show
from .options import (
    DATA_HELP,
    METHOD_HELP,
    add_checkpoint,
    add_method_options,
    add_traffic_options,
    methods_from,
    traffic_from,
)


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["solve"], "route", "find the fastest route", run)
    parser.add_argument("--data", default="town", help=f"{DATA_HELP} (default: town)")
    parser.add_argument("--method", default="nasf", help=f"{METHOD_HELP} (default: %(default)s)")
    parser.add_argument("--source", required=True, metavar="A", help="a node's id")
    parser.add_argument("--target", required=True, metavar="B", help="a node's id")
    parser.add_argument("--departure", required=True, metavar="TIME", help="local, such as 2014-09-22T08:00")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save it here as JSON, CSV, GeoJSON and a map"
    )
    add_traffic_options(parser)
    add_checkpoint(parser)
    add_method_options(parser)


def run(args: Namespace) -> None:
    from ...eval.route.harness import Benchmark, real_seconds
    from ...problems.route import Queries, Routes
    from ...problems.route.exports import describe_route, save_route

    traffic = traffic_from(args, args.data)
    query = Queries.one(traffic, args.source, args.target, args.departure)
    oracle_s = float(Benchmark(traffic, query).oracle_s[0])
    claim(args.out, *FILES)
    router, ((_, trips),) = methods_from(args, traffic).solver(args.method), query.by_slot(traffic)
    routes = Routes.of(traffic.roads, router(trips, seed=args.seed, budget=DEFAULT_BUDGET).solution)
    real_seconds(traffic, trips, routes)  # Checks it.
    result = describe_route(traffic, trips, routes) | {"method": args.method, "oracle_s": oracle_s}
    lines = [
        f"{traffic.name}, {result['departure']}: {args.method} expanded {result['expanded']:,} nodes",
        " ".join(map(str, result["path"])),
        f"forecast time  {result['predicted_s']:.1f} s",
        f"real time      {result['real_s']:.1f} s",
        f"fastest route  {oracle_s:.1f} s, with hindsight",
    ]
    show(args, result, "\n".join(lines))
    if args.out:
        save_route(traffic, trips, routes, args.out, result)
