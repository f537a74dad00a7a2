"""The paper's Figs. 2 and 3, for one query."""

from collections.abc import Mapping
from pathlib import Path

from ...problems.route import Forecast, Queries, Router, Traffic, dijkstra
from ...problems.route.astar import search
from ...problems.route.drawing import draw_searches, draw_speeds
from ...problems.route.heuristics import estimates_for
from ...problems.route.routing import astar
from ...problems.route.tree import new_tree
from .harness import real_seconds


def plot_speeds(traffic: Traffic, query: Queries, routers: Mapping[str, Router], path: Path) -> None:
    ((_, trips),), routes = query.by_slot(traffic), {}
    for method, router in routers.items():
        found = router(trips).solution
        routes[f"{method}: {real_seconds(traffic, trips, found)[0] / 60:.1f} min"] = found.links[0]
    draw_speeds(traffic, len(trips.past), routes, trips.sources[0], trips.targets[0]).savefig(path, dpi=130)


def plot_search(traffic: Traffic, query: Queries, method: str, router: Router, path: Path) -> None:
    """A* under the router's heuristic, beside the search with none."""
    ((_, trips),), roads, trees = query.by_slot(traffic), traffic.roads, {}
    forecast, source, target = Forecast.of(router.forecaster, trips.past), trips.sources[0], trips.targets[0]
    label = method if router.searcher is astar else f"plain A* on the key of {method}"
    for heading, heuristic in (("h = 0", dijkstra), (label, router.heuristic)):
        trees[f"{traffic.name}: {heading}"] = tree = new_tree(len(roads))
        estimates = estimates_for(heuristic(forecast), target, len(roads))
        search(roads.graph, forecast.speeds, estimates, tree, source, target, trips.clocks[0])
    draw_searches(roads, trees, source, target).savefig(path, dpi=130)
