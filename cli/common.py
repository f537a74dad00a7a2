"""Arguments and output that the commands share."""

import json
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..problems.files import finite

Commands = Any  # What `add_subparsers` returns has no public type.


def add_command(
    commands: Commands, name: str, text: str, run: Callable[[Namespace], int | None], prints_json: bool = True
) -> ArgumentParser:
    parser = commands.add_parser(name, help=text, description=text)
    parser.set_defaults(run=run)
    if prints_json:
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_seed(parser: ArgumentParser, default: int | None = 0) -> None:
    parser.add_argument("--seed", type=at_least(0), default=default, help="default: 0")


def add_threads(parser: ArgumentParser, default: int | None = None) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parser.add_argument("--threads", type=at_least(1), default=default or cores, help="default: %(default)s")


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return whole_number


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def given(args: Namespace, *options: str) -> dict[str, Any]:
    """Those of the options that the user set."""
    return {option: getattr(args, option) for option in options if getattr(args, option, None) is not None}


def add_network(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--network", metavar="MODULE:NAME", help="your own, for a run that was trained with it"
    )


def add_reproduction_out(parser: ArgumentParser, problem: str) -> None:
    parser.set_defaults(resumable=True)
    parser.add_argument(
        "--out",
        type=Path,
        default=f"waygym-results/{problem}",
        metavar="DIR",
        help="it keeps finished cells, so run it again to go on (default: %(default)s)",
    )


def show(args: Namespace, result: dict[str, Any], text: str) -> None:
    print(json.dumps(finite(result)) if args.json else text)
