import numpy as np
import pytest
from oracles import awkward_city, random_walk

from waygym.baselines.transit.parts import count_joins, label_parts
from waygym.baselines.transit.quick_trips import board, leave_out, new_trips, time_saved, to_ticks
from waygym.problems.transit import City, CityGenerator, Limits, Problem, score
from waygym.problems.transit.scoring import pack


def check_savings(problem, rng, tolerance):
    """On top of a route along every street, so that all trips have a path."""
    city, ticks = problem.city, to_ticks(problem)
    base = city.named(np.argwhere(np.triu(np.isfinite(city.minutes))))
    base += city.named(random_walk(city, rng, 9) for _ in range(len(city) // 2))
    trips, dropped = new_trips(ticks), city.named([random_walk(city, rng, 9)])
    leave_out(trips, ticks, pack(city, dropped + base), 0, -1)
    for count in (1, 2, 1, 2):
        focus = city.named(random_walk(city, rng, 25) for _ in range(count))
        expected = score(problem, base).att - score(problem, base + focus).att
        stops, _ = board(trips, ticks, pack(city, focus))
        assert time_saved(trips, ticks, stops) == pytest.approx(expected, abs=tolerance)
    return ticks


@pytest.mark.parametrize("seed", range(20))
def test_savings_are_exact_for_times_with_a_common_unit(seed):
    problem = Problem(awkward_city(seed, [9, 33, 70][seed % 3]), Limits(20, 2, 25), seed // 2 % 2, seed % 5)
    check_savings(problem, np.random.default_rng(seed), 1e-6)


@pytest.mark.parametrize(("whole", "dtype", "tolerance"), [(True, np.uint8, 1e-6), (False, np.uint16, 2e-3)])
def test_whole_minutes_take_one_byte_and_others_two(whole, dtype, tolerance):
    city = CityGenerator(130)(np.random.default_rng(0))
    city = City(np.ceil(city.minutes), city.demand, city.xy) if whole else city
    ticks = check_savings(Problem(city, Limits(30, 2, 25)), np.random.default_rng(0), tolerance)
    assert ticks.street.dtype == dtype


@pytest.mark.parametrize("seed", range(20))
def test_parts_and_joins(seed):
    rng, city = np.random.default_rng(seed), awkward_city(seed, 20)
    routes = [random_walk(city, rng, 5) for _ in range(6)]

    def slow_parts(routes):
        parts = [{stop} for stop in range(20)]
        for route in map(set, routes):
            parts = [p for p in parts if not p & route] + [set().union(*(p for p in parts if p & route))]
        return len(parts)

    part, network = np.zeros(20, np.int64), pack(city, city.named(routes))
    for count, second in ((1, -1), (2, 1)):
        assert label_parts(part, network, 0, second) == slow_parts(routes[count:])
        joins = count_joins(part, pack(city, city.named(routes[:count])), np.zeros(20, np.int8))
        assert joins == slow_parts(routes[count:]) - slow_parts(routes)
