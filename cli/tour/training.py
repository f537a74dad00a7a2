"""`waygym train tour`."""

from argparse import Namespace
from typing import TYPE_CHECKING, cast

from ...problems.files import claim
from ...suite.tour.methods import BAYES_FILE
from ..common import Commands, add_command, names, show
from ..training import add_training_options, recipe_from, train_policy
from .options import DATA_HELP

if TYPE_CHECKING:
    from ...train.tour import TourTask


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "tour", "train the tour policy, and fit the weights of bayes", run)
    add_training_options(parser, "tour", "bayes (default: the pairs-F1 that it expects), pairs_f1, f1")
    parser.add_argument("--data", type=names, metavar="D[,D…]", help=DATA_HELP)
    parser.add_argument(
        "--no-warm-up", dest="warm_up", action="store_const", const=False, help="start from a uniform policy"
    )


def run(args: Namespace) -> None:
    from ...train.runs import LAST

    if not args.resume:
        claim(args.out, BAYES_FILE, LAST)
    task, settings = recipe_from(args, "tour", "data", "warm_up")
    result, text = train_policy(args, task, settings)
    cast("TourTask", task).weights.save(args.out / BAYES_FILE)
    show(args, result, f"{text}\nweights of bayes: {args.out / BAYES_FILE}")
