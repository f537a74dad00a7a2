"""The entry points of `FastestRoute-v0`."""

from typing import Any

from ..single import SingleEnv
from ..vector import NativeVectorEnv
from .dynamics import RouteDynamics


class FastestRouteEnv(SingleEnv):
    """Steer an A* search for the fastest route through changing traffic, as in Wu et al.'s Algorithm 1.

    The search knows only a forecast. g is a node's forecast arrival, h the heuristic's estimate of the
    rest, and the key is g + h. The episode ends when the target is expanded.

    Actions, in `Discrete(table)`:
        The row to expand, in a table of the open nodes with the lowest keys. Row 0 at every step is A*.
        Rows are masked only while few nodes are open. A closed node opens again when a quicker way to it
        turns up, until the search has made twice as many expansions as there are nodes.

    Observation, clipped to ±4. Times are in units of a rough guess at the trip, and distances in units of
    the straight line from source to target:
        open (table, 11): ten times the key's lead over row 0's; g; h; ten times the key's rise from the
            parent, and h's fall; the forecast speed of the link in, over 50 km/h; the way to the target
            east, north and straight; 1 if the parent was expanded last; 1 for the target.
        progress (7,): the sine and cosine of the time of day; 1 at a weekend; ½ √(expansions / √nodes);
            √(open nodes / √nodes); row 0's key; the guess at the trip, over 30 minutes.
        action_mask: 1 for each row that holds a node.

    Reward:
        Each expansion costs 1 / √nodes. The last step also costs `excess_weight` times the share, up to 1,
        by which the route really takes longer than the fastest one. A masked action ends the episode, at
        a cost that no legal episode reaches.

    Info:
        At reset, `data`: the traffic's name, which says if it is simulated. At the last step, `path` (in the
        data's ids), `predicted_s`, `real_s`, `oracle_s`, `expanded` and `invalid_action`.

    Args:
        data: What `load_traffic` takes. By default, a generated town with simulated traffic.
        forecaster: "historical", "static", or any `Forecaster`. It gets only the slots before departure, and
            its first `traffic.horizon` rows are used. Its answer for a departure is cached.
        heuristic: "euclidean", "landmark", "dijkstra" (h = 0), or any `Heuristic`.
        table: The table's rows (8).
        excess_weight: The cost of a route that takes twice as long as it need (100).
        reward: "search", as above, or a function of the last step's `info`; see `Scorer`.
        queries: A function from a NumPy generator to each episode's reset options.
        days: Episodes leave on the hour on the "validation" days or the "test" days. They never leave on
            the training days, which the profile and the forecasters have seen whole.
        class_km, split_days, simulate_days: As for the commands.
        on_invalid: "terminate", or "raise" to make a masked action an error.

    `reset(options=...)` takes `source`, `target` and `departure` for one episode.
    """

    rules = RouteDynamics

    @property
    def query(self) -> dict[str, Any]:
        """This episode's, in the form that `reset` takes as options."""
        scenario, ids = self.scenario, self.dynamics.roads.ids
        return {
            "source": ids[scenario.source],
            "target": ids[scenario.target],
            "departure": scenario.departure,
        }

    def open_nodes(self) -> list[Any]:
        """The id of the node in each row of the table."""
        state, ids = self._started().state, self.dynamics.roads.ids
        listed = 0 if state.done[0] else state.mask[0].sum()
        return [ids[node] for node in state.trees.heap[0, state.places[0, :listed]]]


class FastestRouteVectorEnv(NativeVectorEnv):
    """`FastestRouteEnv`, many at a time."""

    rules = RouteDynamics
