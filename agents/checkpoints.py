"""Checkpoint files: plain data and tensors under a format version. Loading one never runs code from it."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from ..problems.errors import WaygymError
from ..problems.files import replacing
from .policy import Policy

FORMAT = 1


def describe(policy: Policy) -> dict[str, Any]:
    weights = {name: tensor.detach().cpu().clone() for name, tensor in policy.state_dict().items()}
    return {"kind": type(policy).__name__, "settings": asdict(policy.settings), "weights": weights}


def write_checkpoint(path: Path, **contents: Any) -> None:
    with replacing(path) as file:
        torch.save({"waygym_format": FORMAT, **contents}, file)


def read_checkpoint(path: str | os.PathLike[str]) -> dict[str, Any]:
    if not Path(path).is_file():
        raise WaygymError(f"there is no checkpoint at {path}")
    try:
        contents = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged file can raise almost anything from the unpickler.
        raise WaygymError(f"{path} is damaged, or is not a waygym checkpoint") from error
    if not isinstance(contents, dict) or "waygym_format" not in contents:
        raise WaygymError(f"{path} is not a waygym checkpoint")
    if contents["waygym_format"] != FORMAT:
        raise WaygymError(f"{path} has format {contents['waygym_format']}, not {FORMAT}; upgrade waygym")
    return contents
