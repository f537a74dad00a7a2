import json
from dataclasses import asdict

import numpy as np
import pytest
from oracles import awkward_city, random_walk, slow_score

from waygym.problems.errors import WaygymError
from waygym.problems.transit import Limits, Problem, load_city, load_problem, score


def test_published_networks(public_data):
    lines = (public_data / "checks" / "transit_route_sets.jsonl").read_text().splitlines()
    published = [json.loads(line) for line in lines]
    cities = {name: load_city(name) for name in {entry["city"] for entry in published}}
    assert len(published) == 123
    for entry in published:
        result = score(load_problem(cities[entry["city"]], routes=len(entry["routes"])), entry["routes"])
        for metric in ("att", "rtt", "d0", "d1", "d2", "dun"):
            assert getattr(result, metric) == pytest.approx(entry[metric], abs=1e-3), entry["source"]
        assert result.feasible == entry["obeys_rules"]


def assert_agrees(problem, network):
    result = asdict(score(problem, network))
    assert bool(result.pop("violations")) != result["feasible"]
    assert result == pytest.approx(slow_score(problem, network), abs=1e-6)


@pytest.mark.parametrize("seed", range(60))
def test_random_networks_agree_with_the_oracle(seed):
    rng, city = np.random.default_rng(seed), awkward_city(seed)
    network = city.named(random_walk(city, rng, rng.integers(1, 8)) for _ in range(rng.integers(0, 8)))
    assert_agrees(Problem(city, Limits(5, 2, 6), rng.choice([0, 0.3, 1]), rng.choice([0, 0.75, 5])), network)


@pytest.mark.parametrize("name", ["rivera", "mandl2"])
def test_real_cities_agree_with_the_oracle(public_data, name):
    rng, problem = np.random.default_rng(0), load_problem(name)
    network = problem.city.named(random_walk(problem.city, rng, 8) for _ in range(len(problem.city)))
    result, expected = score(problem, network), slow_score(problem, network)
    assert (result.cost, result.att, result.rtt) == pytest.approx(
        [expected[k] for k in ("cost", "att", "rtt")]
    )


def test_a_network_worked_by_hand(town):
    result = score(load_problem(town, routes=2), ["ABCD", "DE"])
    assert result.att == pytest.approx((10 * 5.5 + 30 * (4 + 5 + 1) + 20 * (1 + 5 + 7.5)) / 60)
    assert (result.rtt, result.d0, result.d1) == pytest.approx((10.5, 100 / 6, 500 / 6))
    assert result.feasible


@pytest.mark.parametrize(
    ("network", "violation"),
    [
        (["ABCDB", "DE"], "route 1 visits a stop twice"),
        (["ACD", "BDE"], "route 1 hops between stops that no street joins"),
        (["ABCD", "EABDC"], "route 2 ends at a stop that is not a terminal"),
        (["ABCDE", "E"], "route 2 has 1 stops, not 2 to 5"),
        (["ABCDE"], "there are 1 routes, not 2"),
        (["ABCDE", "AB", "DE"], "there are 3 routes, not 2"),
        (["ABCD", "AB"], "the network does not connect stop E to stop A"),
    ],
)
def test_each_broken_rule_is_named_and_charged(town, network, violation):
    result = score(load_problem(town, routes=2, max_stops=5), network)
    assert result.violations == (violation,)
    assert not result.feasible
    assert result.cost > 0.5 + 0.6


def test_an_unknown_stop_is_named(town):
    with pytest.raises(WaygymError, match="has no stop Z"):
        score(load_problem(town), ["AZ"])
