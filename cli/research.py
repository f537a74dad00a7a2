"""`waygym sweep`, `waygym report` and `waygym replay`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ..problems.files import claim
from ..suite import ENVS
from ..suite.own import OWN
from .common import Commands, add_command, add_network, add_seed, given, show


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "sweep", "train over settings and seeds; run it again to resume", run_sweep
    )
    parser.add_argument("config", type=Path, metavar="CONFIG.toml")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: the config's, else sweeps/CONFIG")
    parser.add_argument(
        "--address", metavar="HOST:PORT", help="of a Ray cluster (default: a new Ray on loopback)"
    )

    parser = add_command(
        commands, "report", "make curves and tables of runs, sweeps and evaluations", run_report
    )
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a folder is searched for them")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for curves.png, and Markdown, CSV and LaTeX")
    parser.add_argument("--replace", action="store_true", help="write over an earlier report in DIR")

    parser = add_command(commands, "replay", "save an episode as a GIF", run_replay)
    parser.add_argument("problem", choices=ENVS)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.gif")
    parser.add_argument("--method", default="agent", help=f"agent (default: the shipped one), random, {OWN}")
    parser.add_argument("--data", help="default: generated")
    add_network(parser)
    add_seed(parser)


def run_sweep(args: Namespace) -> int:
    from ..eval.reports.formats import differences
    from ..eval.tables import text_table
    from ..train.sweeps import read_sweep, run_sweep

    sweep = read_sweep(args.config, args.out)
    trials = run_sweep(sweep, args.address)
    rows = [
        [
            apart or "the same for all",
            ",".join(map(str, trial.seeds)),
            trial.status,
            "" if trial.cost is None else f"{trial.cost:.4f}",
        ]
        for trial, apart in zip(trials, differences([trial.point for trial in trials]), strict=True)
    ]
    failures = [
        f"{trial.folders(sweep.out)[0].parent} failed: {(trial.error or '').splitlines()[-1]}"
        for trial in trials
        if trial.status == "failed"
    ]
    lines = [text_table(["settings", "seeds", "status", "best validation cost"], rows, 3), ""]
    lines += [*dict.fromkeys(failures), f"For curves and intervals: waygym report {sweep.out} --out DIR"]
    listed = [
        asdict(trial) | {"cost": trial.cost, "runs": [*map(str, trial.folders(sweep.out))]}
        for trial in trials
    ]
    show(args, {"out": sweep.out, "trials": listed}, "\n".join(lines))
    return 1 if failures else 0


def run_report(args: Namespace) -> None:
    from ..eval.reports import report

    tables = report(args.paths, args.out, args.replace)
    texts = [table.text() for table in tables] + [f"Saved in {args.out}."] * bool(args.out)
    show(args, {table.name: table.records() for table in tables}, "\n\n".join(texts))


def run_replay(args: Namespace) -> None:
    from ..suite.replay import replay

    claim(args.out.parent, args.out.name)
    info = replay(args.problem, args.out, args.method, seed=args.seed, **given(args, "data", "network"))
    show(args, {"file": str(args.out), **info}, f"The episode is in {args.out}.")
