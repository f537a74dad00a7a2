"""`waygym demo` and `waygym bench`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ..suite import bench
from .common import Commands, add_command, add_seed, add_threads, at_least, names, show


def add_demo(commands: Commands) -> None:
    parser = add_command(commands, "demo", "show all three problems, offline", run_demo, prints_json=False)
    parser.add_argument(
        "--out", type=Path, default="waygym-demo", help="for the pictures (default: %(default)s)"
    )
    parser.add_argument(
        "--episodes", type=at_least(1), default=2048, help="of training (default: %(default)s)"
    )
    add_seed(parser)


def add_bench(commands: Commands) -> None:
    parser = add_command(commands, "bench", "measure speeds on this machine", run_bench)
    parser.add_argument("--seconds", type=float, default=2.0, help="for each line, roughly (default: 2)")
    parser.add_argument(
        "--problems", type=names, default="transit,route,tour", metavar="P[,P…]", help="default: %(default)s"
    )
    parser.add_argument(
        "--parts",
        type=names,
        default=",".join(bench.PARTS[:3]),
        metavar="P[,P…]",
        help=f"of {', '.join(bench.PARTS)} (default: the first three)",
    )
    parser.add_argument("--streets", metavar="DATA", help="the large route graph (default: a generated one)")
    add_threads(parser)


def run_demo(args: Namespace) -> None:
    from ..suite.demo import demo

    for text in demo(args.out, args.episodes, args.seed):
        print(text, flush=True)


def run_bench(args: Namespace) -> None:
    from tqdm import tqdm

    from ..eval.tables import text_table

    options = bench.Options(args.seconds, args.threads, args.streets)
    found = list(tqdm(bench.measures(args.parts, args.problems, options), unit=" lines", leave=False))
    rows = [
        [
            measure.name,
            measure.unit,
            measure.peer or "",
            _rounded(measure.value),
            _rounded(measure.peer_value) if measure.peer_value else "",
            f"{measure.value / measure.peer_value:.1f}" if measure.peer_value else "",
        ]
        for measure in found
    ]
    table = text_table(["benchmark", "unit", "peer", "waygym", "peer's", "ratio"], rows, text_columns=3)
    show(args, {"rows": [asdict(measure) for measure in found]}, table)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
