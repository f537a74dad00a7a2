"""`waygym train route`."""

from argparse import Namespace

from ...problems.errors import WaygymError, require_choice
from ...suite.route.methods import NEURAL
from ..common import Commands, add_command, claim, given, names, show
from ..training import add_training_options, settings_from, train_policy
from .options import DATA_HELP, add_traffic_options


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "route", "fit NASF, and train the expansion policy", run)
    add_training_options(parser, baseline="unscaled")
    parser.add_argument("--data", help=DATA_HELP)
    parser.add_argument(
        "--models",
        type=names,
        default="nasf,agent",
        metavar="M[,M…]",
        help=f"of agent, {', '.join(NEURAL)} (default: %(default)s)",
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
    from ...agents.policy import torch_threads
    from ...agents.route.models import Fitted
    from ...agents.route.policy import ExpansionSettings
    from ...problems.kernels import working_clock
    from ...train.route.descent import FitSettings
    from ...train.route.expansion import RouteTask
    from ...train.route.fitting import fit
    from ...train.runs import LAST

    for model in args.models:
        require_choice("model", model, ["agent", *NEURAL])
    files = {model: args.out / f"{model}.pt" for model in args.models if model != "agent"}
    if not args.resume:
        claim(args.out, *(path.name for path in files.values()), *[LAST] * ("agent" in args.models))
    elif not any(args.out.glob("*.pt")):
        raise WaygymError(f"{args.out} holds nothing to resume")
    args.resume = args.resume and (args.out / LAST).exists()  # The agent comes last, and may not have begun.
    task, settings = settings_from(args, "data", "split_days", "simulate_days", "class_km", "excess_weight")
    task["policy"] = ExpansionSettings(**task.get("policy", {}))
    task, fitting = (
        RouteTask(**task),
        FitSettings(**given(args, "effort", "loss", "teacher", "seed", "device")),
    )

    if "agent" in args.models:
        task.validation()  # Bad settings must not wait for the forecasters.
    seconds, lines = {}, []
    for model, path in files.items():
        if not path.exists():
            traffic, began = task.traffic, working_clock()
            with torch_threads(args.threads):
                fit(model, traffic, fitting).save(path)
            seconds[model] = working_clock() - began
            lines.append(f"fitted {model} on {traffic.name} in {seconds[model]:.1f} s: {path}")
        elif reason := Fitted.load(path).misfit(task.traffic):
            raise WaygymError(f"cannot go on from {path}: {reason}. Give the run's --data and its options")
    result = {"episodes": 0, "seconds": sum(seconds.values())}
    if "agent" in args.models:
        result, text = train_policy(args, task, settings)
        lines.append(text)
    show(args, {**result, "data": task.traffic.name, "fitting_seconds": seconds}, "\n".join(lines))
