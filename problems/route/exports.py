"""Save a route in every format."""

import os
from typing import Any

import numpy as np

from ..exports import Line, save_solution
from .astar import drive
from .routing import Routes, Trips, seconds_to_each_link
from .traffic import Traffic


def describe_route(traffic: Traffic, trips: Trips, routes: Routes) -> dict[str, Any]:
    """The first trip's, in the data's ids."""
    roads, links, slot, clock = traffic.roads, routes.links[0], len(trips.past), float(trips.clocks[0])
    return {
        "data": traffic.name,
        "simulated": traffic.simulated,
        "departure": traffic.time(slot * traffic.slot_seconds + clock).isoformat(),
        "path": roads.named(trips.sources[0], links),
        "links": [roads.link_ids[link] for link in links],
        "predicted_s": float(routes.predicted_s[0]),
        "real_s": drive(roads.graph, traffic.truth(slot), links, clock),
        "expanded": float(routes.expanded[0]) if np.isnan(routes.expanded[0]) else int(routes.expanded[0]),
    }


def save_route(
    traffic: Traffic,
    trips: Trips,
    routes: Routes,
    folder: str | os.PathLike[str],
    about: dict[str, Any] | None = None,
) -> None:
    """Write the first trip's route as `exports.FILES`."""
    from .drawing import draw_speeds  # Loads matplotlib.

    result = describe_route(traffic, trips, routes) | (about or {})
    roads, links, slot = traffic.roads, routes.links[0], len(trips.past)
    nodes = [trips.sources[0], *roads.graph.head[links]]
    seconds = seconds_to_each_link(roads.graph, traffic.truth(slot), links, float(trips.clocks[0]))
    stops = {
        "id": result["path"],
        "lon": roads.lon[nodes].tolist(),
        "lat": roads.lat[nodes].tolist(),
        "edge_id": [None, *result["links"]],
        "metres": np.append(0, roads.graph.metres[links].cumsum()).round(6).tolist(),
        "seconds": np.append(seconds, result["real_s"]).round(6).tolist(),
    }
    totals = {name: result[name] for name in ("departure", "predicted_s", "real_s")}
    picture = save_solution(folder, result, [Line({}, stops, totals)])
    label = f"{result.get('method', 'the route')}: {result['real_s'] / 60:.1f} min"
    draw_speeds(traffic, slot, {label: links}, trips.sources[0], trips.targets[0]).savefig(picture, dpi=130)
