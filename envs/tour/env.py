"""The entry points of `TourBuild-v0`."""

from typing import Any

from ...problems.tour import Sights
from ..single import SingleEnv
from ..vector import NativeVectorEnv
from .dynamics import TourDynamics


class TourBuildEnv(SingleEnv):
    """Build a sightseeing tour, stop by stop, for the start, end and length of a trip that someone made.

    Actions, for a city of n POIs, in `Discrete(n)`:
        The next POI, by its position in `sights.ids`. The start is already placed. No POI may come twice,
        since repeats game pairs-F1, and the end is masked until the last step, when it alone is legal.

    Observation. A count c appears as ln(1 + c) / 3, and a distance as ln(km + 0.05) / 2. The counts are those
    of the training split, or of all the data if that is played, less the quarter that holds the episode's
    trajectory:
        pois (n, 19): its users; its visits on longer trajectories, and between a trajectory's ends; its mean
            stay in minutes. Then, paired with the current stop and again with the end: the trajectories
            that have both; their distance; how much more often it comes later than earlier; the moves to
            it and from it; 1 for the same category. Then the first two of those for the start; and the
            distance from here to the end, over that by way of this POI.
        progress (3,): the share of stops placed; 1 over the inner stops left, or 0; 2 over the length.
        action_mask: 1 for each legal action.

    Reward:
        0 until the last step, which pays the tour's score, from 0 to 1. A masked action ends the episode
        and pays -1.

    Info:
        At reset, `data`: the city's name, which says if it is simulated. At the last step, `tour` (in the
        data's ids), `f1` and `pairs_f1` (NaN if no real trajectory asked), and `invalid_action`.

    Args:
        data: What `load_trajectories` takes. By default, a generated city with simulated visitors.
        split: The trajectories to play: "train" (80%), "validation" (10%), "test" (10%) or "all".
        reward: "pairs_f1" or "f1" against the real trajectory, or a function of the last step's `info`,
            such as `ExpectedScore`; see `Scorer`.
        queries: A function from a NumPy generator to each episode's reset options.
        on_invalid: "terminate", or "raise" to make a masked action an error.

    `reset(options=...)` takes a `trajectory` id; or, under a reward function, `start`, `end` and `length`.
    """

    rules = TourDynamics

    @property
    def sights(self) -> Sights:
        return self.dynamics.trajectories.sights

    @property
    def query(self) -> dict[str, Any]:
        """This episode's, in ids."""
        start, end, length, *_ = self.scenario
        return {"start": self.sights.ids[start], "end": self.sights.ids[end], "length": length}


class TourBuildVectorEnv(NativeVectorEnv):
    """`TourBuildEnv`, many at a time."""

    rules = TourDynamics
