"""Open a checkpoint of any kind."""

import os
from pathlib import Path
from typing import Any

from ..problems.errors import WaygymError
from .checkpoints import rebuild, saved_policy
from .observer import Observer
from .route.policy import ExpansionPolicy, ExpansionSettings
from .tour.policy import TourPolicy, TourSettings
from .transit.network import PolicySettings, TransitPolicy

POLICIES = {
    "transit": (TransitPolicy, PolicySettings),
    "route": (ExpansionPolicy, ExpansionSettings),
    "tour": (TourPolicy, TourSettings),
}


def load_policy(path: str | os.PathLike[str], problem: str, network: Any = None) -> Any:
    """A `Player`, from a file or a run's folder. `network` builds the user's own, if it holds one."""
    if Path(path).suffix == ".zip":
        raise WaygymError(
            f"{path} is not opened, since an SB3 file can run code. "
            "Load it in a module of your own, and name the model as module:name"
        )
    saved = saved_policy(path)
    if saved.get("kind") != Observer.__name__:
        kind, settings = POLICIES[problem]
        return rebuild(saved, kind, settings, path)
    observer = Observer.restored(saved, path, network)
    if observer.settings.problem != problem:
        raise WaygymError(f"{path} holds a policy for {observer.settings.problem}; give one for {problem}")
    return observer
