"""`waygym train transit`."""

from argparse import Namespace

from ..common import Commands, add_command, show
from ..training import add_training_options, recipe_from, train_policy
from .options import DATA_HELP, PROBLEM_OPTIONS, add_problem_options


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "transit", "train a policy that designs bus networks", run)
    add_training_options(parser, "transit", "step (default), final")
    parser.add_argument("--objective", help="passenger, operator, or both (default): alpha drawn per episode")
    parser.add_argument("--data", help=f"{DATA_HELP} (default: generated cities)")
    parser.add_argument("--stops", type=int, help="of generated cities (default: 20)")
    parser.add_argument("--streets", help="their pattern: mumford (default), nearest, grid, radial or mixed")
    parser.add_argument(
        "--varied", action="store_const", const=True, help="draw cities and limits of many kinds"
    )
    add_problem_options(parser)


def run(args: Namespace) -> None:
    task, settings = recipe_from(
        args, "transit", "objective", "data", "stops", "streets", "varied", *PROBLEM_OPTIONS
    )
    show(args, *train_policy(args, task, settings))
