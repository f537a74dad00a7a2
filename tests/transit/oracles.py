"""Slow, obvious versions of the transit rules, and awkward cities to try them on."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise, permutations

import networkx as nx
import numpy as np

from waygym.problems.transit import City, CityGenerator, score


def awkward_city(seed, stops=9):
    """Many ties, quarter minutes, different times each way, sparse one-way demand, terminals, text ids."""
    rng = np.random.default_rng(seed)
    plain = CityGenerator(stops, "mixed", terminal_share=0.7)(rng)
    minutes = rng.integers(1, 9, (stops, stops)) / rng.choice([1, 4])
    minutes = np.where(np.isfinite(plain.minutes), minutes if seed % 2 else minutes + minutes.T, np.inf)
    demand = rng.integers(1, 50, (stops, stops)) * (rng.random((stops, stops)) < rng.choice([0.1, 1]))
    demand[0, 1] = 7
    ids = [f"s{stop}" for stop in rng.permutation(stops)]
    return City(minutes, demand, plain.xy, terminal=plain.terminal, ids=ids)


def street_graph(city):
    graph = nx.DiGraph()
    for a, b in np.argwhere(np.isfinite(city.minutes)).tolist():
        graph.add_edge(a, b, weight=Fraction(city.minutes[a, b]))
    return graph


def random_walk(city, rng, most):
    graph, route = street_graph(city), [int(rng.integers(len(city)))]
    while len(route) < most and (free := [stop for stop in graph[route[-1]] if stop not in route]):
        route.append(int(rng.choice(free)))
    return route


def slow_score(problem, network):
    """In exact fractions, for routes that follow the streets and repeat no stop."""
    city, limits, penalty = problem.city, problem.limits, Fraction(problem.transfer_minutes)
    streets, routes = street_graph(city), [[city.ids.index(stop) for stop in route] for route in network]
    per_leg = Fraction(1, 10**30)
    rides = nx.MultiDiGraph()
    rides.add_nodes_from(streets)
    for way in (way for route in routes for way in (route, route[::-1])):
        for first in range(len(way)):
            for last in range(first + 1, len(way)):
                time = nx.path_weight(streets, way[first : last + 1], "weight")
                rides.add_edge(way[first], way[last], weight=time + penalty + per_leg)

    longest = max(max(times.values()) for _, times in nx.all_pairs_dijkstra_path_length(streets))
    trips = dict(nx.all_pairs_dijkstra(rides))
    pairs = [(a, b) for a, b in permutations(streets, 2) if city.demand[a, b]]
    minutes, lost, lost_pairs, by_transfers = 0, 0, 0, [0, 0, 0, 0]
    for a, b in pairs:
        share = city.demand[a, b] / city.demand.sum()
        times, paths = trips[a]
        if b in times:
            minutes += share * float(times[b] - penalty)
        else:
            lost, lost_pairs = lost + share, lost_pairs + 1
        by_transfers[min(len(paths[b]) - 2, 3) if b in times else 3] += 100 * share
    rtt = sum(city.minutes[a, b] + city.minutes[b, a] for route in routes for a, b in pairwise(route)) / 2

    lengths = [len(route) for route in routes] + [0] * (limits.routes - len(routes))
    wrong_length = sum(max(limits.min_stops - n, 0) + max(n - limits.max_stops, 0) for n in lengths)
    other = sum(not city.terminal[stop] for route in routes for stop in (route[0], route[-1]))
    other += max(len(routes) - limits.routes, 0) * limits.min_stops
    other += 0 if lost_pairs else len(city) - len(trips[0][0])
    least = limits.routes * limits.min_stops
    violation = sum(x + 0.1 for x in (lost_pairs / len(pairs), wrong_length / least, other / least) if x)
    passenger, operator = minutes / longest + 2 * lost, 2 * rtt / (limits.routes * longest)
    return {
        "cost": max(problem.alpha, 1e-10) * passenger
        + max(1 - problem.alpha, 1e-10) * operator
        + 5 * violation,
        "att": np.inf if lost_pairs else minutes,
        "rtt": rtt,
        "feasible": violation == 0,
        **dict(zip(("d0", "d1", "d2", "dun"), by_transfers, strict=True)),
    }


def stored_path(city, a, b):
    path = [b]
    while path[0] != a:
        path.insert(0, int(city.tables.previous[a, path[0]]))
    return path


def algorithm_1(city, route, max_stops):
    """Every route that one step of the paper's Algorithm 1 can make of this one."""
    stops, grown = range(len(city)), set()
    for path in (stored_path(city, a, b) for a in stops for b in stops):
        if len(path) + len(route) > max_stops or set(path) & set(route):
            continue
        if not route or np.isfinite(city.minutes[route[-1], path[0]]):
            grown.add((*route, *path))
        if route and np.isfinite(city.minutes[path[-1], route[0]]):
            grown.add((*path, *route))
    return grown


def can_finish(city, route, limits):
    if len(route) >= limits.min_stops and city.terminal[route[0]] and city.terminal[route[-1]]:
        return True
    longer = [
        (*way, stop)
        for way in (route, route[::-1])
        for stop in np.flatnonzero(np.isfinite(city.minutes[way[-1]]))
        if stop not in route
    ]
    return len(route) < limits.max_stops and any(can_finish(city, way, limits) for way in longer)


def every_network(problem):
    """The scores of all feasible networks of a tiny city."""
    city, limits = problem.city, problem.limits
    streets, ends = street_graph(city), np.flatnonzero(city.terminal).tolist()
    routes = [
        path
        for a, b in combinations(ends, 2)
        for path in nx.all_simple_paths(streets, a, b, limits.max_stops - 1)
        if len(path) >= limits.min_stops
    ]
    networks = combinations_with_replacement(routes, limits.routes)
    covering = (network for network in networks if len(set().union(*network)) == len(city))
    return [result for network in covering if (result := score(problem, city.named(network))).feasible]
