"""`waygym eval transit` and `waygym reproduce transit`."""

from argparse import Namespace
from pathlib import Path

from ...problems.solving import Budget
from ...suite.methods import solver
from ..common import Commands, add_command, add_threads, at_least, claim, given, names, save_json, show
from .options import (
    DATA_HELP,
    METHOD_NAMES,
    add_budget_options,
    add_checkpoint,
    add_problem_options,
    budget_from,
    problem_from,
)

LEARNING_SECONDS = 20.0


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
        help=f"learning: does the policy help anneal, at {LEARNING_SECONDS:g} s a run? (default: paper)",
    )
    reproduce.add_argument("--data", type=names, metavar="D[,D…]", help="in place of the experiment's cities")
    reproduce.add_argument(
        "--out", type=Path, default="waygym-results", metavar="DIR", help="default: %(default)s"
    )
    add_threads(reproduce)
    for parser, seeds in ((compare, 1), (reproduce, 3)):
        add_budget_options(parser)
        parser.add_argument(
            "--seeds", type=at_least(1), default=seeds, help="from --seed on (default: %(default)s)"
        )


def run_eval(args: Namespace) -> None:
    from ...baselines.transit.bounds import lower_bound
    from ...eval.transit import evaluate, results_table
    from ...problems.transit import load_city

    cities, budget = [load_city(data, **given(args, "time_unit")) for data in args.data], budget_from(args)
    problems = [problem_from(args, city, objective) for objective in args.objective for city in cities]
    solvers = {method: solver("transit", method, checkpoint=args.checkpoint) for method in args.methods}
    claim(args.out, "results.json")
    rows = evaluate(problems, solvers, _seeds(args), budget, bound=lower_bound, jobs=args.jobs)
    result = {"rows": [row.as_dict() for row in rows]}
    if args.out:
        save_json(args.out / "results.json", result)
    show(args, result, results_table(rows))


def run_experiment(args: Namespace) -> None:
    from ...eval.transit import results_table
    from ...eval.transit.head_start import races, races_table
    from ...eval.transit.plots import plot_races
    from ...suite.transit.experiments import GENERATED, MUMFORD, learning, paper

    name = args.experiment
    seconds = args.seconds or (LEARNING_SECONDS if name == "learning" and not args.iterations else None)
    budget = Budget(seconds, args.iterations, show_progress=True)
    claim(args.out, f"{name}.json", f"{name}.txt", f"{name}.png")
    if name == "paper":
        rows = paper(args.data or MUMFORD, _seeds(args), budget, args.threads)
        text = f"{results_table(rows)}\n\n{races_table(rows)}"
    else:
        rows = learning(args.data or (*MUMFORD, *GENERATED), _seeds(args), budget, args.threads)
        text = results_table(rows, att_digits=3)
    result = {"rows": [row.as_dict() for row in rows], "catch_up": [race.as_dict() for race in races(rows)]}
    save_json(args.out / f"{name}.json", result)
    (args.out / f"{name}.txt").write_text(text + "\n", "utf-8")
    if name == "paper":
        plot_races(rows, args.out / "paper.png")
    show(args, result, f"{text}\n\nSaved in {args.out}.")


def _seeds(args: Namespace) -> range:
    return range(args.seed, args.seed + args.seeds)
