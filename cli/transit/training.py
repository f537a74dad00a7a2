"""`waygym train transit`."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from ...train.settings import TrainSettings
from ..common import Commands, add_command, add_seed, add_threads, given, show
from .options import DATA_HELP, PROBLEM_OPTIONS, add_problem_options

TRAINING_HELP = {
    "episodes": "rollouts in all",
    "batch_size": "rollouts per update",
    "baseline": "shared (by rollouts of one city) or value (learned)",
    "rollouts": "per city, under the shared baseline",
    "learning_rate": "at the start",
    "entropy": "weight of the entropy bonus",
    "validate_every": "episodes between validations and checkpoints",
}


def add_commands(verbs: dict[str, Commands]) -> None:
    parser = add_command(verbs["train"], "transit", "train a policy that designs bus networks", run)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the run's folder")
    parser.add_argument(
        "--resume", action="store_true", help="go on from DIR's last checkpoint, with its settings"
    )
    parser.add_argument("--device", default="auto", help="auto (default), cpu or cuda")
    parser.add_argument("--objective", help="passenger, operator, or both (default): alpha drawn per episode")
    parser.add_argument("--data", help=f"{DATA_HELP} (default: generated cities)")
    parser.add_argument("--stops", type=int, help="of generated cities (default: 20)")
    parser.add_argument("--streets", help="their pattern: mumford (default), nearest, grid, radial or mixed")
    parser.add_argument(
        "--varied", action="store_const", const=True, help="draw cities and limits of many kinds"
    )
    add_problem_options(parser)
    for name, text in TRAINING_HELP.items():
        default = getattr(TrainSettings, name)
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), help=f"{text} (default: {default})"
        )
    add_seed(parser, default=None)
    add_threads(parser)


def run(args: Namespace) -> None:
    from ...agents.transit.network import PolicySettings
    from ...train.reinforce import train
    from ...train.runs import BEST, read_run
    from ...train.transit import TransitTask

    saved = read_run(args.out)["config"] if args.resume else {"task": {}, "training": {}}
    settings = TrainSettings(
        **saved["training"] | given(args, *(field.name for field in fields(TrainSettings)))
    )
    task = saved["task"] | given(args, "objective", "data", "stops", "streets", "varied", *PROBLEM_OPTIONS)
    task["policy"] = PolicySettings(**task.get("policy", {}))
    options = {"resume": args.resume, "device": args.device, "threads": args.threads}
    trained = train(TransitTask(**task), args.out, settings, **options)

    progress, best = trained.progress, trained.progress.best
    result = {
        "episodes": progress.episodes,
        "seconds": progress.seconds,
        "device": str(trained.policy.device),
        "validation_cost": best["validation_cost"],
        "checkpoint": str(args.out / BEST),
        "history": progress.history,
    }
    text = (
        f"{progress.episodes:,} episodes in {progress.seconds:.1f} s on {result['device']}\n"
        f"validation cost: {progress.history[0]['validation_cost']:.4f} at the start, "
        f"{best['validation_cost']:.4f} at best (after {best['episodes']:,} episodes)\n"
        f"best policy: {result['checkpoint']}"
    )
    show(args, result, text)
