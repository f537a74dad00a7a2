"""Seeded traffic for any street graph: rush hours, weekends, incidents and queues that spill upstream."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from ..errors import WaygymError, require_count
from ..kernels import kernel
from .astar import Speeds, search
from .roads import Graph, Roads
from .traffic import MOST_READINGS, Traffic
from .tree import new_tree

START = datetime(2024, 1, 1)  # A Monday.
SLOT_SECONDS, DAY_SLOTS = 300, 288
FREE_KMH = {"motorway": 100, "trunk": 80, "primary": 60, "secondary": 50, "tertiary": 40, "residential": 30}
OTHER_KMH = 35
INCIDENT_CHANCE = 1 / (10 * DAY_SLOTS)  # Per slot, on a link that is full.
CAPACITY_LEFT = 0.2  # During an incident.
DRAIN, SPILL = 0.75, 0.2  # Per slot: the share of a queue that stays, and of the next link's that joins it.


class Links(NamedTuple):
    free_kmh: np.ndarray
    load: np.ndarray  # flow over capacity when the demand is 1
    inbound: np.ndarray  # the cosine between the link and the way to the middle


def simulate(roads: Roads, days: int, seed: int = 0, split_days: Sequence[int] | None = None) -> Traffic:
    require_count("the simulated days", days, 2)
    if days * DAY_SLOTS * roads.links > MOST_READINGS:
        most = MOST_READINGS // (DAY_SLOTS * roads.links)
        raise WaygymError(f"at most {most} days can be simulated on {roads.links:,} links")
    rng = np.random.default_rng(seed)
    readings = _run(roads.graph, _describe(roads, rng), *_demand(days, rng), rng)
    return Traffic(roads, readings, START, SLOT_SECONDS, split_days=split_days, simulated=True)


def _describe(roads: Roads, rng: np.random.Generator) -> Links:
    """A link is as loaded as it is popular with the quickest routes, for a road of its speed."""
    graph = roads.graph
    by_category = [FREE_KMH.get(name.removesuffix("_link"), OTHER_KMH) for name in roads.category]
    free_kmh = np.where(np.isnan(roads.expected_kmh), by_category, roads.expected_kmh)
    free_kmh = free_kmh * rng.uniform(0.9, 1.1, roads.links)
    empty = Speeds(free_kmh[None].astype(np.float32), 1.0)
    use = np.sqrt(_routes_over(graph, empty, rng.integers(len(roads), size=(64, 65))) / free_kmh)
    load = 0.15 + 0.75 * np.minimum(use / max(np.quantile(use, 0.95), 1e-9), 1.15)
    tail, along = graph.xy[:, graph.tail], graph.xy[:, graph.head] - graph.xy[:, graph.tail]
    return Links(free_kmh, load, -(tail * along).sum(axis=0) / (np.hypot(*tail) * roads.straight_metres + 1))


def _demand(days: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each slot: the city's demand, and its tide, which runs inward in the morning."""
    hour = np.arange(DAY_SLOTS) * 24 / DAY_SLOTS + rng.normal(0, 0.2, (days, 1))
    morning, midday, evening = (
        np.exp(-0.5 * ((hour - peak) / width) ** 2) for peak, width in ((8, 0.9), (13.5, 4.5), (17.3, 1.2))
    )
    working = (np.arange(days) % 7 < 5)[:, None]
    demand = (0.15 + 0.5 * midday + 0.6 * working * (morning + 0.85 * evening)) * rng.normal(
        1, 0.07, (days, 1)
    )
    return demand.ravel(), (0.2 * working * (morning - evening)).ravel()


@kernel
def _routes_over(graph: Graph, speeds: Speeds, trips: np.ndarray) -> np.ndarray:
    """Each row of `trips` is a source and its targets."""
    nodes, routes = len(graph.first) - 1, np.zeros(len(graph.head))
    tree, nothing = new_tree(nodes), np.zeros(nodes, np.float32)
    for trip in trips:
        search(graph, speeds, nothing, tree, trip[0], -1, 0.0)
        for target in trip[1:]:
            link = tree.via[target] if tree.arrival[target] < np.inf else -1
            while link >= 0:
                routes[link] += 1
                link = tree.via[graph.tail[link]]
    return routes


@kernel
def _run(
    graph: Graph, links: Links, demand: np.ndarray, tide: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    count = len(graph.head)
    readings = np.empty((len(demand), count), np.float32)
    drift, queue, before, blocked_until = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count)
    for slot in range(len(demand)):
        before, queue = queue, before
        for link in range(count):
            drift[link] = 0.95 * drift[link] + 0.12 * (rng.random() - 0.5)
            load = (
                links.load[link] * demand[slot] * (1 + tide[slot] * links.inbound[link]) * (1 + drift[link])
            )
            if rng.random() < INCIDENT_CHANCE * load:
                blocked_until[link] = slot + 4 + 14 * rng.random()
            load = min(load / (CAPACITY_LEFT if slot < blocked_until[link] else 1.0), 1.6)
            ahead, node = 0.0, graph.head[link]
            for following in range(graph.first[node], graph.first[node + 1]):
                if graph.head[following] != graph.tail[link]:
                    ahead = max(ahead, before[following])
            grown = DRAIN * before[link] + 0.5 * max(load - 1, 0.0) + SPILL * ahead * min(2 * load, 1.0)
            queue[link] = min(grown, 1.0) if grown > 1e-3 else 0.0
            delay = 1 + 0.7 * load * load + 5 * queue[link]
            readings[slot, link] = links.free_kmh[link] / delay * (0.95 + 0.1 * rng.random())
    return readings
