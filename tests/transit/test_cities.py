import networkx as nx
import numpy as np
import pytest
from oracles import awkward_city, stored_path, street_graph

from waygym.problems.errors import WaygymError
from waygym.problems.transit import City, CityGenerator, Limits, Problem
from waygym.problems.transit.generators import PATTERNS


@pytest.mark.parametrize("streets", PATTERNS)
@pytest.mark.parametrize("stops", [2, 3, 7, 20, 131])
def test_generated_cities_are_connected_labelled_and_seeded(streets, stops):
    city, again, other = (CityGenerator(stops, streets)(np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert len(city) == stops
    assert nx.is_strongly_connected(street_graph(city))
    assert city.name == f"generated ({streets} streets)"
    assert np.array_equal(city.minutes, again.minutes)
    assert not np.array_equal(city.minutes, other.minutes)


def test_the_default_city_is_the_papers():
    city = CityGenerator()(np.random.default_rng(0))
    complete = nx.from_numpy_array(np.linalg.norm(city.xy - city.xy[:, None], axis=2) * 1000 / 15 / 60)
    expected = nx.minimum_spanning_tree(complete)
    for a, b, time in sorted(complete.edges(data="weight"), key=lambda link: link[2]):
        if expected.number_of_edges() < 38:
            expected.add_edge(a, b, weight=time)
    assert city.minutes == pytest.approx(nx.to_numpy_array(expected, nonedge=np.inf))
    demand = city.demand[~np.eye(20, dtype=bool)]
    assert 60 <= demand.min() < 100 < 760 < demand.max() <= 800
    assert np.array_equal(city.demand, city.demand.T)


@pytest.mark.parametrize("seed", range(10))
def test_stored_paths_are_shortest_and_the_same_both_ways(seed):
    city = awkward_city(seed, stops=14)
    graph = nx.from_numpy_array(np.nan_to_num(city.minutes + city.minutes.T, posinf=0))
    for a, times in nx.all_pairs_dijkstra_path_length(graph):
        for b, time in times.items():
            assert nx.path_weight(graph, stored_path(city, a, b), "weight") == time
            assert stored_path(city, a, b) == stored_path(city, b, a)[::-1]


def line_city(minutes=((0, 1, np.inf), (1, 0, 2), (np.inf, 2, 0)), demand=((0, 1, 1),) * 3, **options):
    return City(minutes, demand, np.zeros((3, 2)), **options)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (
            lambda: line_city(minutes=[[0, -1, 1], [1, 0, 1], [1, 1, 0]]),
            "from stop 0 to stop 1 must be above 0",
        ),
        (
            lambda: line_city(minutes=[[0, 1, 1], [1, 0, np.nan], [1, 1, 0]]),
            "stop 1 to stop 2 must be above 0",
        ),
        (lambda: line_city(minutes=np.full((3, 3), np.inf)), "no streets lead from stop 0 to stop 1"),
        (lambda: line_city(minutes=np.full((3, 3), 1e30)), "past the limit"),
        (lambda: line_city(demand=np.eye(3)), "no demand"),
        (lambda: line_city(demand=-np.ones((3, 3))), "not negative"),
        (lambda: line_city(demand=np.ones((2, 2))), r"demand must have the shape \(3, 3\)"),
        (lambda: line_city(ids="aab"), "3 different names"),
        (lambda: line_city(terminal=[1, 0, 0]), "two stops must be terminals"),
        (lambda: CityGenerator(10**6), "past the limit of 10000"),
        (lambda: CityGenerator(streets="maze"), "unknown street pattern 'maze'"),
        (lambda: Limits(3, 5, 4), "max_stops must be a whole number of at least 5"),
        (lambda: Limits(2.5, 2, 4), "routes must be a whole number"),
        (lambda: Problem(line_city(), Limits(1, 2, 3), alpha=2), "alpha must be from 0 to 1"),
        (lambda: Problem(line_city(), Limits(1, 2, 3), transfer_minutes=-1), "transfer_minutes must be"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(WaygymError, match=message):
        build()
