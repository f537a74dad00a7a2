"""What a problem provides to be trained on."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

import numpy as np

from ..agents.policy import Policy
from ..envs.dynamics import Dynamics

Instances = tuple[Dynamics, Sequence[Any]]
"""Scenarios that can be played side by side, and their rules."""
STREAMS = {
    part: np.random.SeedSequence(0, spawn_key=[key])
    for key, part in enumerate(("validation", "test"), start=1)
}
"""No training seed gives these."""


class Task(Protocol):
    """What to learn. It is a dataclass, whose fields the run records."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    problem: ClassVar[str]

    @property
    def policy(self) -> Any:
        """The policy's settings. `GraphNetwork` takes its `layers` and `width` from them too."""
        ...

    def new_policy(self) -> Policy: ...

    def observer_settings(self) -> dict[str, Any]:
        """What a policy that reads observations must remember of this task; see `ObserverSettings`."""
        ...

    def training(self, rng: np.random.Generator, count: int) -> Instances: ...

    def held_out(self, part: str) -> list[Instances]:
        """The same "validation" or "test" instances at every call."""
        ...

    def checksums(self) -> dict[str, str]:
        """Of each data set, by its name."""
        ...
