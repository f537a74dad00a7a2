"""`waygym train route`."""

from argparse import Namespace

from ...problems.errors import WaygymError, require_choice
from ...problems.files import claim, read_json, write_json
from ...suite.route.methods import NEURAL
from ..common import Commands, add_command, given, names, show
from ..training import add_training_options, recipe_from, train_policy
from .options import DATA_HELP, add_traffic_options

PLAN = "plan.json"
"""What was asked for, so that a kill before the agent's first checkpoint loses no setting."""
TASK_OPTIONS = ("data", "split_days", "simulate_days", "class_km", "excess_weight")


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "route", "fit NASF, and train the expansion policy", run)
    add_training_options(parser, "route", "search (default)")
    parser.add_argument("--data", help=f"{DATA_HELP} (default: town)")
    parser.add_argument(
        "--models",
        type=names,
        metavar="M[,M…]",
        help=f"of agent, {', '.join(NEURAL)} (default: nasf,agent)",
    )
    parser.add_argument(
        "--effort", type=float, metavar="X", help="scales a forecaster's updates (default: 1)"
    )
    parser.add_argument("--loss", help="time (default) or paper")
    parser.add_argument("--teacher", help="of the distilled heuristic: search (default) or k-paths")
    parser.add_argument(
        "--excess-weight", type=float, metavar="W", help="in the agent's reward (default: 1000)"
    )
    add_traffic_options(parser)


def run(args: Namespace) -> None:
    from ...agents.devices import torch_threads
    from ...agents.route.models import Fitted
    from ...problems.kernels import working_clock
    from ...train.recipes import config_of
    from ...train.route.descent import FitSettings
    from ...train.route.expansion import RouteTask
    from ...train.route.fit_runs import fit_into
    from ...train.runs import LAST

    if args.resume and not (args.out / PLAN).exists() and not (args.out / LAST).exists():
        raise WaygymError(f"{args.out} holds nothing to resume")
    plan = read_json(args.out / PLAN) if args.resume and (args.out / PLAN).exists() else {}
    models = args.models or plan.get("models", ["agent"] if args.resume else ["nasf", "agent"])
    for model in models:
        require_choice("model", model, ["agent", *NEURAL])
    files = {model: args.out / f"{model}.pt" for model in models if model != "agent"}
    if not args.resume:
        claim(args.out, *(path.name for path in files.values()), *[LAST] * ("agent" in models))
    args.resume = args.resume and (args.out / LAST).exists()  # The agent comes last, and may not have begun.
    task, settings = recipe_from(
        args, "route", *TASK_OPTIONS, saved=None if args.resume else plan.get("config")
    )
    assert isinstance(task, RouteTask)
    chosen = plan.get("fitting", {}) | given(args, "effort", "loss", "teacher")
    fitting = FitSettings(**chosen, seed=settings.seed, device=args.device)
    traffic = task.traffic
    if "agent" in models:
        task.held_out("validation")  # Bad settings must not wait for the forecasters.
    if not args.resume:
        write_json(
            args.out / PLAN, {"models": models, "fitting": chosen, "config": config_of(task, settings)}
        )
    seconds, lines = {}, []
    for model, path in files.items():
        if not path.exists():
            began = working_clock()
            with torch_threads(args.threads or 1):
                fit_into(args.out, model, traffic, fitting)
            seconds[model] = working_clock() - began
            lines.append(f"fitted {model} on {traffic.name} in {seconds[model]:.1f} s: {path}")
        elif reason := Fitted.load(path).misfit(traffic):
            raise WaygymError(f"cannot go on from {path}: {reason}. Give the run's --data and its options")
    result = {"episodes": 0, "seconds": sum(seconds.values())}
    if "agent" in models:
        result, text = train_policy(args, task, settings)
        lines.append(text)
    show(args, {**result, "data": traffic.name, "fitting_seconds": seconds}, "\n".join(lines))
