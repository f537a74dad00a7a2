"""The entry point. A command imports its heavy modules only once it runs, so that `--help` is quick."""

import os
import sys
import warnings
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version

from ..problems.errors import WaygymError
from . import data, research, route, showcase, tour, transit

VERBS = {
    "train": "train a policy, by REINFORCE or PPO",
    "solve": "solve one instance",
    "score": "score a solution from a file",
    "eval": "compare methods, beside the paper's figures",
    "pareto": "find the trade-offs between two objectives",
    "reproduce": "run a whole experiment: a paper's tables and figures",
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("waygym", description="Urban routing environments, agents and solvers.")
    parser.add_argument("--version", action="version", version=version("waygym"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    showcase.add_demo(commands)
    data.add_commands(commands)
    verbs = {
        verb: commands.add_parser(verb, help=text, description=text).add_subparsers(
            metavar="PROBLEM", required=True
        )
        for verb, text in VERBS.items()
    }
    for problem in (transit, route, tour):
        problem.add_commands(verbs)
    research.add_commands(commands)
    showcase.add_bench(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(
                f"waygym: warning: {message}", file=sys.stderr
            )
            return args.run(args) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (WaygymError, OSError) as error:
        print(f"waygym: {error}", file=sys.stderr)
        return 2
    except MemoryError as error:
        print(f"waygym: out of memory ({error}); use smaller data or fewer environments", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("waygym: interrupted", file=sys.stderr)
        return 130
