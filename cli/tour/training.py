"""`waygym train tour`."""

from argparse import Namespace

from ...suite.tour.methods import BAYES_FILE
from ..common import Commands, add_command, claim, names, show
from ..training import add_training_options, settings_from, train_policy
from .options import DATA_HELP


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "tour", "train the tour policy, and fit the weights of bayes", run)
    add_training_options(parser, episodes=20_000, batch_size=512, rollouts=16, validate_every=2_500)
    parser.add_argument("--data", type=names, metavar="D[,D…]", help=DATA_HELP)
    parser.add_argument("--reward", help="pairs_f1, f1, or bayes (default): the pairs-F1 that it expects")
    parser.add_argument(
        "--no-warm-up", dest="warm_up", action="store_const", const=False, help="start from a uniform policy"
    )


def run(args: Namespace) -> None:
    from ...agents.tour.policy import TourSettings
    from ...train.runs import LAST
    from ...train.tour import TourTask

    if not args.resume:
        claim(args.out, BAYES_FILE, LAST)
    task, settings = settings_from(args, "data", "reward", "warm_up")
    task["policy"] = TourSettings(**task.get("policy", {}))
    task = TourTask(**task)
    if not args.resume:
        task.validation()  # Bad data or settings must leave the folder empty.
        task.weights.save(args.out / BAYES_FILE)
    result, text = train_policy(args, task, settings)
    show(args, result, f"{text}\nweights of bayes: {args.out / BAYES_FILE}")
