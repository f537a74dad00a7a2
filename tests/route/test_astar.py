from itertools import islice

import networkx as nx
import numpy as np
import pytest
from slow_routes import as_networkx, awkward_roads, awkward_traffic, slow_arrival, slow_arrivals

from waygym.agents.route.short_paths import short_paths, spell_out
from waygym.problems.errors import WaygymError
from waygym.problems.route import Forecast, Oracle, Router, Trips, dijkstra, euclidean, landmark, static
from waygym.problems.route.astar import drive
from waygym.problems.route.town import generate_town
from waygym.problems.route.tree import OPEN, best_places, new_tree, offer, plant, take
from waygym.problems.solving import Budget


def trips_from(traffic, source, slot=700, clock=123.0):
    nodes = np.arange(len(traffic.roads))
    return Trips(traffic.before(slot), np.full_like(nodes, source), nodes, np.full(len(nodes), clock))


def test_travel_integrates_the_speed_and_nobody_overtakes():
    traffic = awkward_traffic(0)
    graph, truth, clocks = traffic.roads.graph, traffic.truth(len(traffic) - 4), np.linspace(0, 5000, 60)
    for link in range(traffic.roads.links):
        arrivals = [clock + drive(graph, truth, np.array([link]), clock) for clock in clocks]
        assert arrivals == pytest.approx(slow_arrival(truth.kmh[:, link], 900, graph.metres[link], clocks))
        assert (np.diff(arrivals) > 0).all()


@pytest.mark.parametrize("heuristic", [dijkstra, euclidean, landmark])
@pytest.mark.parametrize("seed", range(6))
def test_searches_are_exact_and_their_estimates_admissible(seed, heuristic):
    traffic = awkward_traffic(seed, links=22 if seed % 2 else 40)
    for source in range(0, len(traffic.roads), 3):
        trips = trips_from(traffic, source)
        fastest = slow_arrivals(traffic.roads, traffic.speeds[700:], 900, source, 123.0) - 123
        routes = Router(Oracle(traffic), heuristic)(trips, budget=Budget(threads=2)).solution
        assert routes.predicted_s == pytest.approx(fastest)
        estimator = heuristic(Forecast.of(Oracle(traffic), trips.past))
        assert all(estimator(target)[source] <= fastest[target] for target in trips.targets)


def test_a_closed_node_reopens_under_an_inconsistent_heuristic():
    traffic, rng = awkward_traffic(1, nodes=30, links=120), np.random.default_rng(0)
    trips = trips_from(traffic, 0)
    exact = Router(static)(trips).solution

    def patchy(forecast):
        bounds = landmark(forecast)
        return lambda target: bounds(target) * rng.integers(2, size=30)

    for _ in range(20):
        assert Router(static, patchy)(trips).solution.predicted_s == pytest.approx(exact.predicted_s)


def test_the_heap_lists_its_best_in_order_whatever_is_taken():
    rng, tree, keys, places = np.random.default_rng(0), new_tree(50), {0: 5.0}, np.zeros(8, np.int64)
    plant(tree, 0, 0.0, 5.0)
    for _ in range(3000):
        if keys and rng.random() < 0.4:
            del keys[take(tree, rng.integers(tree.counts[OPEN]))]
        else:
            node = int(rng.integers(50))
            keys[node] = min(float(rng.integers(30)), keys.get(node, np.inf))
            offer(tree, node, 0, 0.0, keys[node])
        listed = tree.heap[places[: best_places(tree, places, 7)]]
        assert [keys[node] for node in listed] == sorted(keys.values())[:7]
        assert len(set(listed)) == len(listed)


@pytest.mark.parametrize(
    ("router", "message"),
    [
        (Router(lambda past: np.ones((2, 3))), "needs the shape"),
        (Router(lambda past: past.readings[-1:]), "finite and above 0"),
        (Router(static, lambda forecast: lambda target: np.zeros(3)), "each of the 12 nodes"),
        (Router(static, lambda forecast: lambda target: np.full(12, np.nan)), "a finite number"),
    ],
)
def test_a_broken_plug_in_gets_a_message(router, message):
    with pytest.raises(WaygymError, match=message):
        router(trips_from(awkward_traffic(0), 0))


@pytest.mark.parametrize("roads", [generate_town(36), awkward_roads(3)], ids=["town", "awkward"])
def test_short_paths_are_loopless_and_begin_with_the_shortest(roads):
    graph, paths = roads.graph, short_paths(roads, 5, 4)
    for node, shortest in nx.shortest_path_length(as_networkx(roads), target=5, weight="weight").items():
        own = np.flatnonzero(paths.length[4 * node : 4 * node + 4]) + 4 * node
        assert len(own) or node == 5
        routes = [spell_out(paths, path[None])[0] for path in own]
        metres = [graph.metres[route].sum() for route in routes]
        assert metres == sorted(metres)
        assert metres[:1] == pytest.approx([shortest] * (node != 5))
        for route in routes:
            assert [*graph.tail[route], 5] == [node, *graph.head[route]]
            assert len({node, *graph.head[route]}) == len(route) + 1


def test_short_paths_are_nearly_always_yens():
    roads = generate_town(36)
    paths, simple, same = short_paths(roads, 5, 4), nx.DiGraph(as_networkx(roads)), []
    for node in range(6, 36):
        exact = [*islice(nx.shortest_simple_paths(simple, node, 5, "weight"), 4)]
        own = [4 * node + k for k in range(4) if paths.length[4 * node + k]]
        found = [list(roads.named(node, spell_out(paths, np.array([path]))[0])) for path in own]
        same += [path in found for path in exact]
    assert np.mean(same) > 0.9


def test_a_solver_can_neither_change_the_truth_nor_leave_the_graph():
    past = awkward_traffic(0).before(700)
    for known in (past.speeds, past.readings, past.profile):
        with pytest.raises(ValueError, match="read-only"):
            known[-1] *= 2
    with pytest.raises(WaygymError, match="positions below 12"):
        Trips(past, np.array([3982]), np.array([0]), np.zeros(1))
