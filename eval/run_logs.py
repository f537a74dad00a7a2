"""A run's record in JSON Lines: one line on the run, and then a line for each measurement."""

import json
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..problems.errors import WaygymError
from ..problems.files import JSON_FORMAT, finite, read_json_lines, write_text

LOG = "metrics.jsonl"
PACKAGES = (
    "waygym",
    "gymnasium",
    "numba",
    "numpy",
    "sb3-contrib",
    "stable-baselines3",
    "torch",
    "torch-geometric",
)


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in PACKAGES}}


def write_log(path: Path, about: Mapping[str, Any], entries: Iterable[Mapping[str, Any]]) -> None:
    lines = [{"waygym_format": JSON_FORMAT, **about}, *entries]
    write_text(path, "".join(json.dumps(finite(line)) + "\n" for line in lines))


def read_log(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    lines = read_json_lines(path)
    if len(lines) < 2 or not {"waygym_format", "config", "random_cost"} <= lines[0].keys():
        raise WaygymError(f"{path} is not the record of a policy's training; give a run's {LOG}")
    return lines[0], lines[1:]


def cut_short_at(config: Mapping[str, Any], episodes: int) -> str | None:
    """How far a run came, if it was killed, stopped early or failed."""
    planned, every = config["training"]["episodes"], config["training"]["validate_every"]
    return f"{episodes // every * every / planned:.0%}" if episodes < planned else None
