"""`waygym solve route`."""

from argparse import Namespace
from pathlib import Path

from ...suite.route.methods import parse
from ..common import Commands, add_command, claim, save_json, show
from .options import (
    DATA_HELP,
    METHOD_HELP,
    add_method_options,
    add_traffic_options,
    methods_from,
    traffic_from,
)


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["solve"], "route", "find the fastest route", run)
    parser.add_argument("--data", default="town", help=DATA_HELP)
    parser.add_argument("--method", default="nasf", help=f"{METHOD_HELP} (default: %(default)s)")
    parser.add_argument("--source", required=True, metavar="A", help="a node's id")
    parser.add_argument("--target", required=True, metavar="B", help="a node's id")
    parser.add_argument("--departure", required=True, metavar="TIME", help="local, such as 2014-09-22T08:00")
    parser.add_argument("--out", type=Path, metavar="DIR", help="save solution.json and map.png here")
    add_traffic_options(parser)
    add_method_options(parser)


def run(args: Namespace) -> None:
    from ...eval.route.harness import Benchmark, real_seconds
    from ...problems.route import Queries

    parse(args.method)
    traffic = traffic_from(args, args.data)
    query = Queries.one(traffic, args.source, args.target, args.departure)
    oracle_s = Benchmark(traffic, query).oracle_s[0]
    claim(args.out, "solution.json", "map.png")
    router, ((_, trips),) = methods_from(args, traffic).solver(args.method), query.by_slot(traffic)
    routes = router(trips).solution
    result = {
        "data": traffic.name,
        "simulated": traffic.simulated,
        "method": args.method,
        "departure": traffic.time(query.departures[0]).isoformat(),
        "path": traffic.roads.named(query.sources[0], routes.links[0]),
        "links": [traffic.roads.link_ids[link] for link in routes.links[0]],
        "predicted_s": float(routes.predicted_s[0]),
        "real_s": float(real_seconds(traffic, trips, routes)[0]),
        "oracle_s": float(oracle_s),
        "expanded": int(routes.expanded[0]),
    }
    lines = [
        f"{traffic.name}, {result['departure']}: {args.method} expanded {result['expanded']:,} nodes",
        " ".join(map(str, result["path"])),
        f"forecast time  {result['predicted_s']:.1f} s",
        f"real time      {result['real_s']:.1f} s",
        f"fastest route  {oracle_s:.1f} s, with hindsight",
    ]
    show(args, result, "\n".join(lines))
    if args.out:
        from ...eval.route.plots import plot_speeds

        save_json(args.out / "solution.json", result)
        plot_speeds(traffic, query, {args.method: router}, args.out / "map.png")
