"""A design task: a city, the limits on its network, and what counts as cheap."""

from dataclasses import asdict, dataclass
from typing import Any

from ..errors import WaygymError
from ..solving import InfeasibleError
from .city import MOST_MINUTES, City, Limits
from .cost import Terms

OBJECTIVES = {"passenger": 1.0, "operator": 0.0}
"""The paper's two perspectives, as values of alpha."""
TRANSFER_MINUTES = 5.0


@dataclass(frozen=True)
class Problem:
    city: City
    limits: Limits
    alpha: float = OBJECTIVES["passenger"]
    """The weight of the passengers' cost. The operator's has 1 - alpha."""
    transfer_minutes: float = TRANSFER_MINUTES

    def __post_init__(self) -> None:
        if not 0 <= self.alpha <= 1:
            raise WaygymError(f"alpha must be from 0 to 1, not {self.alpha}")
        if not 0 <= self.transfer_minutes <= MOST_MINUTES:
            raise WaygymError(
                f"transfer_minutes must be from 0 to {MOST_MINUTES:,}, not {self.transfer_minutes}"
            )

    @property
    def objective(self) -> str:
        named = (name for name, alpha in OBJECTIVES.items() if alpha == self.alpha)
        return next(named, f"alpha {self.alpha:g}")

    def as_dict(self) -> dict[str, Any]:
        """What a result should record of its problem."""
        return {
            "data": self.city.name,
            "objective": self.objective,
            "limits": asdict(self.limits),
            "transfer_minutes": self.transfer_minutes,
        }

    @property
    def terms(self) -> Terms:
        limits = self.limits
        return Terms(
            float(self.alpha),
            float(self.transfer_minutes),
            self.city.longest_drive,
            int(limits.routes),
            int(limits.min_stops),
            int(limits.max_stops),
        )


def usual_limits(city: City) -> Limits:
    """The city's own limits, or else the paper's training limits with the routes scaled to its size."""
    return city.limits or Limits(len(city) // 2, 2, 12)


def check_attainable(city: City, limits: Limits) -> None:
    """Refuse limits that counting alone shows no network can meet."""
    if limits.min_stops > len(city):
        raise InfeasibleError(f"{city.name} has {len(city)} stops, too few for min_stops {limits.min_stops}")
    reach = limits.routes * (limits.max_stops - 1) + 1
    if reach < len(city):
        raise InfeasibleError(
            f"{limits} can connect at most {reach} of the {len(city)} stops of {city.name}; "
            "allow more routes or more stops"
        )
