"""Fitted networks, their files, and those that ship with waygym."""

import os
from dataclasses import dataclass
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from ...problems.errors import WaygymError
from ...problems.route import Heuristic, Traffic
from ..checkpoints import describe, read_checkpoint, rebuild, write_checkpoint
from .distilled import Distilled, DistilledSettings
from .k_paths import KPaths, KPathsSettings
from .nasf import Nasf, NasfSettings
from .stgcn import Stgcn, StgcnSettings

SHIPPED = ("aarhus", "town")
KINDS: dict[str, tuple[Any, type]] = {
    "Nasf": (Nasf, NasfSettings),
    "KPaths": (KPaths, KPathsSettings),
    "Distilled": (Distilled, DistilledSettings),
    "Stgcn": (Stgcn, StgcnSettings),
}


@dataclass(frozen=True)
class Fitted:
    """A forecaster, with its heuristics if it is NASF."""

    networks: dict[str, Any]
    """Under "forecaster", "k-paths" and "distilled"."""
    data: dict[str, Any]
    """What `fitted_on` said of the traffic."""

    def heuristic(self, name: str) -> Heuristic:
        if name == "k-paths":
            return partial(self.networks[name].heuristic, self.networks["forecaster"])
        return self.networks[name].heuristic

    def save(self, path: Path) -> None:
        networks = {name: describe(network) for name, network in self.networks.items()}
        write_checkpoint(path, data=self.data, networks=networks)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Fitted":
        contents = read_checkpoint(path)
        if "networks" not in contents:
            raise WaygymError(f"{path} does not hold a route forecaster")
        saved = contents["networks"].items()
        return cls(
            {name: rebuild(each, *KINDS[each["kind"]], path) for name, each in saved}, contents["data"]
        )

    def misfit(self, traffic: Traffic) -> str | None:
        """Why these networks may not plan on this traffic."""
        here, there = fitted_on(traffic), self.data
        if any(here[key] != there[key] for key in ("roads", "slot_seconds", "simulated")):
            return f"it was fitted on {there['name']}, whose links or slots are not those of {traffic.name}"
        if there["until"] > here["until"]:
            return (
                f"it has seen the speeds until {there['until']}, but the training days end at {here['until']}"
            )
        return None


def fitted_on(traffic: Traffic) -> dict[str, Any]:
    return {
        "name": traffic.name,
        "roads": traffic.roads.checksum,
        "slot_seconds": traffic.slot_seconds,
        "simulated": traffic.simulated,
        "until": str(traffic.time(traffic.slots("train").stop * traffic.slot_seconds)),
    }


def shipped(model: str, traffic: Traffic) -> Fitted | None:
    for data in SHIPPED:
        with as_file(files(__package__ or "") / f"{data}-{model}.pt") as path:
            if path.is_file() and not (fitted := Fitted.load(path)).misfit(traffic):
                return fitted
    return None
