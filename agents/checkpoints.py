"""Checkpoint files: plain data and tensors under a format version. Loading one never runs code from it."""

import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile, ZipFile

import torch

from ..problems.errors import WaygymError
from ..problems.files import replacing

FORMAT = 1
Network = TypeVar("Network", bound=torch.nn.Module)


def describe(network: Any) -> dict[str, Any]:
    """Of a module that its constructor can build again from its `settings`."""
    weights = {name: tensor.detach().cpu().clone() for name, tensor in network.state_dict().items()}
    return {"kind": type(network).__name__, "settings": asdict(network.settings), "weights": weights}


def rebuild(
    saved: Any, kind: Callable[[Any], Network], settings: type, path: str | os.PathLike[str]
) -> Network:
    try:
        with torch.random.fork_rng(devices=[]):
            network = kind(settings(**saved["settings"]))
        network.load_state_dict(saved["weights"])
    except (KeyError, TypeError, RuntimeError) as error:
        raise WaygymError(
            f"{path} does not hold a network of the kind {kind.__name__}; give one that was trained as such"
        ) from error
    return network


def read_policy(path: str | os.PathLike[str], kind: Callable[[Any], Network], settings: type) -> Network:
    return rebuild(saved_policy(path), kind, settings, path)


def policy_file(path: str | os.PathLike[str]) -> Path:
    """A run's folder stands for its best policy."""
    return Path(path, "best.pt") if Path(path).is_dir() else Path(path)


def saved_policy(path: str | os.PathLike[str]) -> dict[str, Any]:
    saved = read_checkpoint(policy_file(path)).get("policy")
    return saved if isinstance(saved, dict) else {}


def write_checkpoint(path: Path, **contents: Any) -> None:
    with replacing(path) as file:
        torch.save({"waygym_format": FORMAT, **contents}, file)


def read_checkpoint(path: str | os.PathLike[str]) -> dict[str, Any]:
    if not Path(path).is_file():
        raise WaygymError(f"there is no checkpoint at {path}")
    try:
        with ZipFile(path) as archive:  # torch reads a flipped bit without a word.
            if archive.testzip():
                raise BadZipFile
        contents = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged file can raise almost anything from the unpickler.
        raise WaygymError(
            f"{path} is damaged, or is not a waygym checkpoint; copy or train it again"
        ) from error
    if not isinstance(contents, dict) or "waygym_format" not in contents:
        raise WaygymError(f"{path} is not a waygym checkpoint")
    if contents["waygym_format"] != FORMAT:
        raise WaygymError(f"{path} has format {contents['waygym_format']}, not {FORMAT}; upgrade waygym")
    return contents
