"""`waygym eval tour`."""

from argparse import Namespace
from pathlib import Path

from ...problems.errors import WaygymError
from ...problems.solving import Budget
from ...suite.tour.methods import POSTER
from ..common import Commands, add_command, add_threads, at_least, claim, names, numbered, save_json, show
from .options import DATA_HELP, METHOD_NAMES, add_method_options, methods_from


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["eval"], "tour", "compare tour recommenders, by leave-one-out", run)
    parser.add_argument("--data", type=names, default="generated", metavar="D[,D…]", help=DATA_HELP)
    parser.add_argument(
        "--methods",
        type=names,
        default=[*POSTER, "bayes", "agent"],
        metavar="M[,M…]",
        help=f"of {METHOD_NAMES}",
    )
    parser.add_argument("--subset", default="all", help="all (default), poster, or test: the test split")
    parser.add_argument("--limit", type=at_least(1), metavar="N", help="hold out only a fixed sample of N")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save results.json and the poster's figures here"
    )
    add_method_options(parser)
    add_threads(parser)


def run(args: Namespace) -> None:
    from ...eval.tour import evaluate, results_table, select
    from ...eval.tour.table import cities_table, city_facts
    from ...problems.tour import load_trajectories

    cities, budget = [*map(load_trajectories, args.data)], Budget(args.seconds, None, args.threads, True)
    pictures = numbered(["ranks.png", "transitions.png", "tours.png"], len(cities))
    runs = []
    for city in cities:
        methods = methods_from(args, city, args.methods)
        for method in filter(methods.has_seen_city, args.methods if args.subset != "test" else ()):
            raise WaygymError(
                f"these weights of {method} were trained on {city.name}; score them with --subset test"
            )
        solvers = {method: methods.solver(method) for method in args.methods}
        runs.append((city, solvers, select(city, args.subset, args.limit)))
    claim(args.out, "results.json", *(file for files in pictures for file in files))
    by_city = [evaluate(*each, seed=args.seed, budget=budget) for each in runs]
    rows = [row for rows in by_city for row in rows]
    result = {"cities": [*map(city_facts, cities)], "rows": [row.as_dict() for row in rows]}
    show(args, result, f"{cities_table(cities)}\n\n{results_table(rows)}")
    if args.out:
        from ...suite.tour.figures import figures

        save_json(args.out / "results.json", result)
        for rows, files in zip(by_city, pictures, strict=True):
            figures(rows, *(args.out / file for file in files))
