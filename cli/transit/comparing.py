"""`waygym eval transit` and `waygym reproduce transit`."""

from argparse import Namespace
from pathlib import Path

from ...problems.solving import Budget
from ..common import Commands, add_command, add_reproduction_out, add_threads, at_least, given, names, show
from .options import (
    DATA_HELP,
    METHOD_NAMES,
    PROBLEM_OPTIONS,
    add_budget_options,
    add_checkpoint,
    add_problem_options,
)


def add_commands(verbs: dict[str, Commands]) -> None:
    compare = add_command(verbs["eval"], "transit", "compare methods of designing bus networks", run_eval)
    compare.add_argument("--data", type=names, required=True, metavar="D[,D…]", help=DATA_HELP)
    compare.add_argument("--methods", type=names, required=True, metavar="M[,M…]", help=f"of {METHOD_NAMES}")
    compare.add_argument("--objective", type=names, default="passenger,operator", help="default: %(default)s")
    compare.add_argument("--out", type=Path, metavar="DIR", help="save results.json here")
    compare.add_argument("--jobs", type=at_least(1), default=1, help="runs at a time (default: 1)")
    add_problem_options(compare)
    add_checkpoint(compare)
    add_threads(compare, default=1)

    reproduce = add_command(verbs["reproduce"], "transit", "the paper's Table I and Fig. 3", run_experiment)
    reproduce.add_argument(
        "--experiment",
        choices=["paper", "learning"],
        default="paper",
        help="learning: does the policy help anneal, at equal time? (default: paper)",
    )
    reproduce.add_argument("--data", type=names, metavar="D[,D…]", help="in place of the experiment's cities")
    add_reproduction_out(reproduce, "transit")
    add_threads(reproduce)
    for parser, seeds in ((compare, 1), (reproduce, 3)):
        add_budget_options(parser)
        parser.add_argument(
            "--seeds", type=at_least(1), default=seeds, help="from --seed on (default: %(default)s)"
        )


def run_eval(args: Namespace) -> None:
    from ...suite.transit.comparing import compare

    options = given(
        args, "objective", "seed", "seeds", "seconds", "iterations", "threads", "jobs", *PROBLEM_OPTIONS
    )
    comparison = compare(
        args.methods, args.data, show_progress=True, **options, **given(args, "checkpoint", "network", "out")
    )
    show(args, comparison.result, comparison.text)


def run_experiment(args: Namespace) -> None:
    from ...suite.transit.experiments import reproduce

    budget, seeds = (
        Budget(args.seconds, args.iterations, show_progress=True),
        range(args.seed, args.seed + args.seeds),
    )
    comparison = reproduce(args.experiment, args.data, seeds, budget, args.threads, args.out)
    show(args, comparison.result, comparison.text)
