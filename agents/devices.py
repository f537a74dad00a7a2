"""Where tensors live, and on how many threads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from ..problems.errors import WaygymError


def upload(groups: Sequence[Sequence[np.ndarray]], device: torch.device) -> list[Tensor]:
    """Join each group of int32 or float32 arrays along its first axis, and move them all in one transfer."""
    packed = np.concatenate([array.ravel().view(np.float32) for group in groups for array in group])
    pieces = torch.from_numpy(packed).to(device).split([sum(a.size for a in group) for group in groups])
    return [
        piece.view(getattr(torch, group[0].dtype.name)).view(-1, *group[0].shape[1:])
        for piece, group in zip(pieces, groups, strict=True)
    ]


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    present = {"cpu": 1, "cuda": torch.cuda.device_count()}.get(kind, 0)
    if (index or "0") not in map(str, range(present)):
        raise WaygymError(f"this machine has no device {name!r}; use auto, cpu or, with a GPU, cuda")
    return torch.device(name)


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Torch draws from this seed, and afterwards goes on as if it had not."""
    on_gpu = device is not None and device.type == "cuda"
    with torch.random.fork_rng(devices=[device] if on_gpu else []):
        torch.default_generator.manual_seed(seed)
        if on_gpu:
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        yield
