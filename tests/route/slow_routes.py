"""Slow, obvious versions of the route rules, and small awkward inputs."""

import statistics
from datetime import datetime, timedelta

import networkx as nx
import numpy as np

from waygym.problems.route import Roads, Traffic


def awkward_roads(seed, nodes=12, links=40):
    """With parallel links, loops, dead ends, and lengths below the straight line."""
    rng = np.random.default_rng(seed)
    lat, lon = rng.uniform(0, 0.05, (2, nodes))
    category = rng.choice(["main", "side"], links)
    return Roads(
        lat, lon, *rng.integers(nodes, size=(2, links)), rng.uniform(300, 6000, links), category=category
    )


def awkward_traffic(seed, days=9, slot_seconds=900, missing=0.4, **sizes):
    rng, roads = np.random.default_rng(seed), awkward_roads(seed, **sizes)
    readings = rng.uniform(3, 110, (days * 86400 // slot_seconds - 8, roads.links))
    readings[rng.random(readings.shape) < missing * rng.uniform(0, 2.4, roads.links)] = np.nan
    return Traffic(roads, readings, datetime(2024, 5, 2) + timedelta(seconds=8 * slot_seconds), slot_seconds)


def slow_arrival(kmh, slot_seconds, metres, clock):
    """Invert the distance driven as a function of time."""
    times = np.append(np.arange(len(kmh)) * slot_seconds, 1e8)
    driven = np.append(0, np.cumsum(np.diff(times) * kmh.astype(float) / 3.6))
    return np.interp(np.interp(clock, times, driven) + metres, driven, times)


def slow_arrivals(roads, kmh, slot_seconds, source, clock):
    """Bellman and Ford's."""
    graph, arrival = roads.graph, np.full(len(roads), np.inf)
    arrival[source] = clock
    for _ in range(len(roads)):
        for link, (tail, head) in enumerate(zip(graph.tail, graph.head, strict=True)):
            if arrival[tail] < np.inf:
                later = slow_arrival(kmh[:, link], slot_seconds, graph.metres[link], arrival[tail])
                arrival[head] = min(arrival[head], later)
    return arrival


def slow_speed(traffic, slot, link):
    """The gap rule, for a link with training readings."""
    readings, seconds = traffic.readings[:, link], traffic.slot_seconds
    for earlier in range(slot, max(slot - 1800 // seconds, 0) - 1, -1):
        if not np.isnan(readings[earlier]):
            return readings[earlier]
    seen = [other for other in traffic.slots("train") if not np.isnan(readings[other])]

    def alike(other):
        apart = (other - slot) * seconds % 86400
        weekends = {traffic.time(each * seconds).weekday() >= 5 for each in (slot, other)}
        return min(apart, 86400 - apart) <= 900 and len(weekends) == 1

    near = [*filter(alike, seen)]
    return statistics.median(readings[near if len(near) >= 3 else seen])


def as_networkx(roads):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(len(roads)))
    graph.add_weighted_edges_from(zip(*(array.tolist() for array in roads.graph[1:4]), strict=True))
    return graph


def with_future(traffic, slot, seed=0):
    """The same past, and other readings from this slot on."""
    readings, rng = traffic.readings.copy(), np.random.default_rng(seed)
    readings[slot:] = rng.uniform(2, 120, readings[slot:].shape)
    first, seconds = traffic.first_slot, traffic.slot_seconds
    return Traffic(traffic.roads, readings[first:], traffic.time(first * seconds), seconds)
