"""Arguments and output that the commands share."""

import json
import math
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..problems.errors import WaygymError
from ..problems.files import write_json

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
    return {option: getattr(args, option) for option in options if getattr(args, option) is not None}


def claim(folder: Path | None, *files: str) -> None:
    """Make sure, before any long work, that its results can be saved and will replace nothing."""
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise WaygymError(f"cannot write in {folder}; choose another --out")
        for path in (folder / file for file in files):
            if path.exists():
                raise WaygymError(f"{path} already exists; remove it or choose another --out")


def numbered(files: Sequence[str], count: int) -> list[list[str]]:
    """The names for each of so many data sets: `map.png` for one, and `map-1.png` and so on for more."""
    return [
        [file.replace(".", f"-{number + 1}." if count > 1 else ".") for file in files]
        for number in range(count)
    ]


def save_json(path: Path, result: dict[str, Any]) -> None:
    write_json(path, _finite(result))


def show(args: Namespace, result: dict[str, Any], text: str) -> None:
    print(json.dumps(_finite(result)) if args.json else text)


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it becomes null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
