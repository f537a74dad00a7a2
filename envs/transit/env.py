"""The entry points of `TransitDesign-v0`."""

import numpy as np

from ...problems.errors import WaygymError
from ...problems.transit.city import City, StopId
from ..single import SingleEnv
from ..vector import NativeVectorEnv
from .dynamics import TransitDynamics
from .play import stored_path


class TransitDesignEnv(SingleEnv):
    """Design a city's bus routes one after another, as in Holliday and Dudek's Algorithm 1.

    Actions, for a city of n stops, in `Discrete(1 + 2 * n * n)`:
        `HALT` (0) finishes the route in progress; the last halt ends the episode. It is legal once the
        route has `min_stops` stops and ends at terminals, and whenever nothing else is.
        `1 + (end * n + near) * n + far` adds the stored shortest path from stop `near` to stop `far`
        (one stop, if they are equal) at the route's `BACK` (0) or `FRONT` (1). `near` must be a neighbour
        of that end, and the path must fit in `max_stops` and touch no stop of the route. An empty route
        takes any path that fits, at the back. Stops count by their position in `city.ids`.

    Observation, with times in units of T, the city's longest drive:
        xy (n, 2): positions, scaled into the unit square.
        terminal (n,): 1 where a route may end.
        street_time (n, n): time along a street; 0 where there is none.
        drive_time (n, n): time by the quickest streets.
        demand (n, n): trips, as a share of the largest.
        trip_time (n, n): time by bus, the route in progress included; 0 where there is no path.
        route (n,): the stop's place on the route in progress, from 1, over `max_stops`; else 0.
        progress (7,): alpha; the share of routes finished; the route's stops and `min_stops`, each over
            `max_stops`; the share of joins still needed to connect the city; the operator's cost so far;
            the transfer penalty.
        action_mask: 1 for each legal action.

    Reward:
        The return is minus the network's cost. A masked action ends the episode, and the cost is then one
        that no legal episode on this city reaches.

    Info:
        At reset, `data` (the city's name) and `alpha`. At the last step, `routes` (in the city's ids),
        `cost`, `att`, `rtt`, `d0`, `d1`, `d2`, `dun`, `feasible` and `invalid_action`.

    Args:
        data: What `load_city` takes, a `Problem`, or a function from a NumPy generator
            to a `City` of one size. By default, a new generated city at each reset.
        stops, streets: The size (20) and street pattern ("mumford") of generated cities.
        time_unit: That of a folder's or a graph's times.
        routes, min_stops, max_stops: By default the data's own, or else n // 2, 2 and 12.
        alpha: The passengers' weight in the cost (0.5), or a pair (low, high) to draw it from per episode.
        transfer_minutes: The penalty for a transfer (5).
        reward: "final" pays at the last step; "step" pays each step's fall in cost, counted from 0.
            A function of the last step's `info` gives a reward of your own; see `Scorer`.
        look_ahead: Also mask actions that lead away from a feasible network.
        start: Routes that stand before the first step. They count toward `routes`.
        on_invalid: "terminate", or "raise" to make a masked action an error.

    `reset(options=...)` takes `alpha` and `start` for one episode.
    """

    rules = TransitDynamics

    def path_of(self, action: int) -> tuple[StopId, ...]:
        """The ids of the stops that an action adds, from `near` to `far`; none for a halt."""
        if not self.action_space.contains(action):
            raise WaygymError(f"action {action} is outside the action space, {self.action_space}")
        if not action:
            return ()
        city: City = self.scenario.problem.city
        _, near, far = np.unravel_index(action - 1, (2, len(city), len(city)))
        return city.named([stored_path(city.tables.previous, int(near), int(far))])[0]


class TransitDesignVectorEnv(NativeVectorEnv):
    """`TransitDesignEnv`, many at a time."""

    rules = TransitDynamics
