"""`waygym eval tour` and `waygym reproduce tour`."""

from argparse import Namespace
from pathlib import Path

from ...suite.own import OWN
from ...suite.tour.methods import POSTER
from ..common import Commands, add_command, add_reproduction_out, add_threads, at_least, given, names, show
from .options import DATA_HELP, METHOD_NAMES, add_checkpoint, add_method_options, options_from


def add_commands(verbs: dict[str, Commands]) -> None:
    compare = add_command(verbs["eval"], "tour", "compare tour recommenders, by leave-one-out", run)
    compare.add_argument("--data", type=names, default="generated", metavar="D[,D…]", help=DATA_HELP)
    compare.add_argument(
        "--subset", help="all, poster or test (default: all, or test for weights that saw the city)"
    )
    compare.add_argument(
        "--out", type=Path, metavar="DIR", help="save results.json and the poster's figures here"
    )
    add_checkpoint(compare)
    reproduce = add_command(verbs["reproduce"], "tour", "the poster's Tables 1, 3 and 4", run)
    reproduce.add_argument("--data", type=names, metavar="D[,D…]", help="in place of its five cities")
    reproduce.set_defaults(subset="poster")
    add_reproduction_out(reproduce, "tour")
    for parser, own in ((compare, f"; or {OWN}"), (reproduce, "")):
        usual = [*POSTER, "bayes", "agent"]
        parser.add_argument(
            "--methods", type=names, default=usual, metavar="M[,M…]", help=f"of {METHOD_NAMES}{own}"
        )
        parser.add_argument(
            "--limit", type=at_least(1), metavar="N", help="hold out only a fixed sample of N"
        )
        add_method_options(parser)
        add_threads(parser)


def run(args: Namespace) -> None:
    from ...eval.tour.published import CITIES
    from ...suite.tour.comparing import compare

    options = given(args, "subset", "limit", "seed", "seconds", "threads", "out", "resumable")
    comparison = compare(
        args.methods, args.data or CITIES, show_progress=True, **options, **options_from(args, args.methods)
    )
    show(args, comparison.result, comparison.text)
