"""What the `train` commands share."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..train.settings import TrainSettings
from .common import add_seed, add_threads, given

if TYPE_CHECKING:
    from ..train.reinforce import Task

TRAINING_HELP = {
    "episodes": "rollouts in all",
    "batch_size": "rollouts per update",
    "baseline": "shared or unscaled (by rollouts of one instance), or value (learned)",
    "rollouts": "per instance, under the shared and unscaled baselines",
    "learning_rate": "at the start",
    "entropy": "weight of the entropy bonus",
    "validate_every": "episodes between validations and checkpoints",
}


def add_training_options(parser: ArgumentParser, **defaults: Any) -> None:
    """`defaults` are the problem's, in place of the trainer's."""
    parser.set_defaults(training_defaults=defaults)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the run's folder")
    parser.add_argument(
        "--resume", action="store_true", help="go on from DIR's last checkpoint, with its settings"
    )
    parser.add_argument("--device", default="auto", help="auto (default), cpu or cuda")
    for name, text in TRAINING_HELP.items():
        default = defaults.get(name, getattr(TrainSettings, name))
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), help=f"{text} (default: {default})"
        )
    add_seed(parser, default=None)
    add_threads(parser)


def settings_from(args: Namespace, *task_options: str) -> tuple[dict[str, Any], TrainSettings]:
    """The task's and the trainer's: those given, over those of the run to resume."""
    from ..train.runs import read_run

    saved = read_run(args.out)["config"] if args.resume else {"task": {}, "training": args.training_defaults}
    training = saved["training"] | given(args, *(field.name for field in fields(TrainSettings)))
    return saved["task"] | given(args, *task_options), TrainSettings(**training)


def train_policy(args: Namespace, task: "Task", settings: TrainSettings) -> tuple[dict[str, Any], str]:
    """What to print, as JSON and as text."""
    from ..train.reinforce import train
    from ..train.runs import BEST

    trained = train(task, args.out, settings, resume=args.resume, device=args.device, threads=args.threads)
    progress, best = trained.progress, trained.progress.best
    result = {
        "episodes": progress.episodes,
        "seconds": progress.seconds,
        "device": str(trained.policy.device),
        "validation_cost": best["validation_cost"],
        "checkpoint": str(args.out / BEST),
        "history": progress.history,
    }
    return result, (
        f"{progress.episodes:,} episodes in {progress.seconds:.1f} s on {result['device']}\n"
        f"validation cost: {progress.history[0]['validation_cost']:.4f} at the start, "
        f"{best['validation_cost']:.4f} at best (after {best['episodes']:,} episodes)\n"
        f"best policy: {result['checkpoint']}"
    )
