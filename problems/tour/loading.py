"""From a data set's name or a folder to trajectories."""

import os
import re
from functools import lru_cache

from .generator import generate_city
from .trajectories import Trajectories

_generated = lru_cache(maxsize=2)(generate_city)


def load_trajectories(data: str | os.PathLike[str] | Trajectories | None = None) -> Trajectories:
    """None or "generated" is the generated city, and "generated-P-T" one of P POIs and T trajectories."""
    if isinstance(data, Trajectories):
        return data
    if sizes := re.fullmatch(r"generated(?:-(\d+)-(\d+))?", str("generated" if data is None else data)):
        return _generated(*(int(size) for size in sizes.groups() if size))
    from .tour_files import read_city  # The generated city need not wait for pandas to load.

    return read_city(data or "")
