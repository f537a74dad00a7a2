"""`waygym solve tour`."""

from argparse import Namespace
from pathlib import Path

from ...problems.errors import WaygymError
from ...problems.exports import FILES
from ...problems.files import claim
from ...problems.solving import Budget
from ...suite.tour.methods import TourMethods
from ..common import Commands, add_command, at_least, show
from .options import DATA_HELP, METHOD_NAMES, add_checkpoint, add_method_options, options_from

MOST_TOURS = 100


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["solve"], "tour", "recommend a sightseeing tour", run)
    parser.add_argument("--data", default="generated", help=DATA_HELP)
    parser.add_argument("--method", default="bayes", help=f"one of {METHOD_NAMES} (default: %(default)s)")
    parser.add_argument("--start", required=True, metavar="A", help="a POI's id")
    parser.add_argument("--end", required=True, metavar="B", help="a POI's id; the start's for a round trip")
    parser.add_argument(
        "--length", type=int, required=True, metavar="L", help="the stops, both ends included"
    )
    parser.add_argument("--hours", type=float, help="perstour's time budget")
    parser.add_argument("--user", help="a user's id, for bayes-user and PersTour")
    parser.add_argument(
        "--tours", type=at_least(1), default=1, metavar="K", help="bayes gives up to K distinct ones"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save it here as JSON, CSV, GeoJSON and a map"
    )
    add_checkpoint(parser)
    add_method_options(parser)


def run(args: Namespace) -> None:
    from ...problems.tour import load_trajectories
    from ...problems.tour.exports import describe_tours, save_tours

    city = load_trajectories(args.data)
    request, solver = (
        city.ask(args.start, args.end, args.length, args.user),
        TourMethods(city, **options_from(args, [args.method])).solver(args.method),
    )
    if args.tours > (MOST_TOURS if args.method.startswith("bayes") else 1):
        raise WaygymError(f"only bayes gives several tours, and at most {MOST_TOURS}")
    if args.user is None and args.method == "bayes-user":
        raise WaygymError("bayes-user needs --user; for a stranger, choose bayes")
    claim(args.out, *FILES)
    if args.tours > 1:
        tours, proved = solver.tours(request, args.tours, args.seed), None
    else:
        answer = solver(request, seed=args.seed, budget=Budget(args.seconds))
        tours, proved = [request.checked(answer.solution)], answer.proved_optimal
    result = describe_tours(city, tours) | {"method": args.method, "proved_optimal": proved}
    lines = [f"{city.name}, by {args.method}" + (" (not proved optimal)" if proved is False else "")]
    lines += [" > ".join(city.sights.describe(poi) for poi in tour) for tour in tours]
    show(args, result, "\n".join(lines))
    if args.out:
        save_tours(city, tours, args.out, result)
