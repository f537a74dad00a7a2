"""What the `train` commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..problems.errors import WaygymError
from ..train.settings import ALGORITHMS, DEFAULTS
from .common import add_seed, at_least, given

if TYPE_CHECKING:
    from ..train.settings import Settings
    from ..train.tasks import Task

TRAINING_HELP = {
    "episodes": "in all",
    "learning_rate": "at the start",
    "entropy": "weight of the entropy bonus",
    "validate_every": "episodes between validations and checkpoints",
    "batch_size": "episodes per update",
    "baseline": "shared or unscaled (by rollouts of one instance), or value (learned)",
    "rollouts": "per instance, under the shared and unscaled baselines",
    "envs": "environments side by side",
    "steps": "of each environment, between updates",
    "minibatch": "steps per gradient step",
    "epochs": "passes over the steps of an update",
    "clip": "of the probability ratio",
    "gamma": "the discount",
    "gae_lambda": "of the advantage estimate",
}
SHARED_OPTIONS = ("algo", *TRAINING_HELP, "network", "test", "seed", "generator", "reward")


def add_training_options(parser: ArgumentParser, problem: str, rewards: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the run's folder")
    parser.add_argument(
        "--resume", action="store_true", help="go on from DIR's last checkpoint, with its settings"
    )
    parser.add_argument("--algo", choices=ALGORITHMS, help="default: reinforce")
    parser.add_argument("--device", default="auto", help="auto (default), cpu or cuda")
    for name, text in TRAINING_HELP.items():
        defaults = {
            algo: DEFAULTS.get((problem, algo), {}).get(name, getattr(kind, name))
            for algo, kind in ALGORITHMS.items()
            if hasattr(kind, name)
        }
        usual = ", ".join(f"{algo}: {value}" for algo, value in defaults.items())
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(next(iter(defaults.values()))), help=f"{text} ({usual})"
        )
    parser.add_argument("--network", help="graph (PPO's default), or module:name of your own")
    parser.add_argument("--generator", metavar="MODULE:NAME", help="your own generator of instances")
    parser.add_argument("--reward", help=f"{rewards}, or module:name of your own")
    parser.add_argument(
        "--test", action="store_const", const=True, help="at the end, score the best policy on test instances"
    )
    add_seed(parser, default=None)
    parser.add_argument(
        "--threads", type=at_least(1), help="default: 1 on the CPU, and all cores beside a GPU"
    )


def recipe_from(
    args: Namespace, problem: str, *task_options: str, saved: dict[str, Any] | None = None
) -> tuple["Task", "Settings"]:
    """From the options given, over the config of the run to resume."""
    from ..train.recipes import build, resumed
    from ..train.runs import read_run

    options = given(args, *SHARED_OPTIONS, *task_options)
    if not (config := saved or (args.resume and read_run(args.out)["config"])):
        return build(problem, options)
    if config["task"]["problem"] != problem:
        raise WaygymError(f"{args.out} holds a run for {config['task']['problem']}, not {problem}")
    return build(problem, resumed(config, options))


def train_policy(args: Namespace, task: "Task", settings: "Settings") -> tuple[dict[str, Any], str]:
    """What to print, as JSON and as text."""
    from ..train.runs import BEST
    from ..train.trainer import train

    trained = train(task, args.out, settings, resume=args.resume, device=args.device, threads=args.threads)
    progress, best = trained.progress, trained.progress.best
    result = {
        "episodes": progress.episodes,
        "seconds": progress.seconds,
        "device": str(trained.policy.device),
        "validation_cost": best["validation_cost"],
        "random_cost": progress.random_cost,
        **progress.test,
        "checkpoint": str(args.out / BEST),
        "history": progress.history,
    }
    lines = [
        f"{progress.episodes:,} episodes in {progress.seconds:.1f} s on {result['device']}",
        f"validation cost: {progress.history[0]['validation_cost']:.4f} at the start, "
        f"{best['validation_cost']:.4f} at best (after {best['episodes']:,} episodes); "
        f"masked random {progress.random_cost:.4f}",
    ]
    if progress.test:
        lines.append(f"test cost: {result['test_cost']:.4f}; masked random {result['random_test_cost']:.4f}")
    return result, "\n".join([*lines, f"best policy: {result['checkpoint']}"])
