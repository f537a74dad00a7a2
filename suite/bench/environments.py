"""Steps a second, through `gym.make` and `make_vec`."""

import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium as gym

from ...problems.errors import WaygymError
from .. import ENVS
from . import SIZES, Options
from .timing import Measure, seconds_to_first_step, steps_per_second

PUBLIC = {"transit": "mumford3", "route": "aarhus", "tour": "toronto"}
VECTOR_STEPS = {"transit": 100, "route": 400, "tour": 100}  # Enough for several episodes.
LARGE_CITY_ROWS = 32


def measures(problem: str, options: Options) -> Iterator[Measure]:
    yield Measure(f"{problem}: new process to first step", seconds_to_first_step(ENVS[problem]), "s")
    share = min(options.seconds, 1)
    for name, settings in _inputs(problem, options).items():
        try:
            single = gym.make(ENVS[problem], **settings)
        except WaygymError as error:
            warnings.warn(f"not timing {name}: {error}", stacklevel=2)
            continue
        yield Measure(
            f"{problem}: gym.make, {name}",
            steps_per_second(single, max(round(2000 * share), 2), options.seconds),
            "steps/s",
        )
        rows = 256 if problem != "transit" or name == "20 stops" else LARGE_CITY_ROWS
        steps = max(round(VECTOR_STEPS[problem] * share), 2)
        native, sync = (
            steps_per_second(gym.make_vec(ENVS[problem], rows, mode, **settings), steps, options.seconds)
            for mode in ("vector_entry_point", "sync")
        )
        yield Measure(f"{problem}: make_vec of {rows}, {name}", native, "steps/s", "SyncVectorEnv", sync)


def _inputs(problem: str, options: Options) -> dict[str, dict[str, Any]]:
    """Transit's default is a new city at each reset, so its generated inputs are too."""
    inputs: dict[str, dict[str, Any]] = {name: {"data": name} for name in SIZES[problem]}
    if problem == "transit":
        inputs = {f"{stops} stops": {"stops": stops} for stops in (20, 200)}
    inputs[PUBLIC[problem]] = {"data": PUBLIC[problem]}
    if problem == "route":
        from ...problems.route import load_traffic

        inputs |= (
            {"--streets": {"data": load_traffic(options.streets, simulate_days=5)}} if options.streets else {}
        )
    return inputs
