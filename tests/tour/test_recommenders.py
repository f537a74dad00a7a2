from itertools import permutations

import numpy as np
import pytest
from slow_tours import slow_pairs_f1, with_other_inner_pois

from waygym.baselines.tour.attributes import fixed_attributes
from waygym.baselines.tour.bayes import Bayes, ExpectedScore, Weights
from waygym.baselines.tour.path_model import next_odds
from waygym.eval.tour import evaluate, select
from waygym.problems.errors import WaygymError
from waygym.problems.solving import Result
from waygym.problems.tour import Sights, generate_city, load_trajectories
from waygym.problems.tour.features import tables_of
from waygym.suite.tour.comparing import has_seen
from waygym.suite.tour.methods import LEARNED, POSTER, TourMethods

CITY = generate_city(14, 150)


@pytest.mark.parametrize("method", [method for method in (*POSTER, *LEARNED) if method != "perstour"])
def test_the_held_out_trajectory_does_not_reach_the_answer(method):
    for index in CITY.long[CITY.lengths[CITY.long] <= 6][:4]:
        other = with_other_inner_pois(CITY, index)
        other._derived[fixed_attributes,] = CITY.derived(fixed_attributes)  # The poster's known, slight leak.
        ours, theirs = (TourMethods(city).solver(method)(city.hold_out(index)) for city in (CITY, other))
        assert ours == theirs


@pytest.mark.parametrize("method", [*POSTER, *LEARNED])
@pytest.mark.parametrize(("end", "length"), [(5, 2), (5, 6), (3, 2), (3, 5), (5, 14), (3, 15)])
def test_every_query_gets_a_tour(method, end, length):
    tour = TourMethods(CITY, alpha=0.5).solver(method)(CITY.ask(3, end, length)).solution
    assert (tour[0], tour[-1]) == (3, end)
    assert len(tour) == length or method == "perstour"
    assert not {3, end} & set(tour[1:-1])
    assert len(set(tour[1:-1])) == len(tour) - 2 or method.endswith("markov")


def test_bayes_gives_the_tour_of_highest_expected_pairs_f1():
    city = generate_city(7, 80)
    bayes, request = Bayes(Weights.shipped(city.sights)), city.ask(0, 6, 5)
    tours = [request.through(inner) for inner in permutations(range(1, 6), 3)]
    model = (tables_of(city), bayes.weights.plain, np.zeros((7, 2)))
    chances = np.prod(
        [[next_odds(*model, np.array(tour), at)[tour[at]] for at in (1, 2, 3)] for tour in tours], axis=1
    )
    expected = {tour: chances @ [slow_pairs_f1(truth, tour) for truth in tours] for tour in tours}
    assert chances.sum() == pytest.approx(1)
    assert [ExpectedScore(bayes, city)({"tour": tour}) for tour in tours] == pytest.approx(
        [*expected.values()], abs=0.01
    )
    found = bayes.tours(request, 4, draws=10**5)
    assert found[0] == max(expected, key=expected.get)
    assert len({frozenset(tour) for tour in found}) == 4
    assert [expected[tour] for tour in found] == sorted((expected[tour] for tour in found), reverse=True)


def test_fitted_weights_beat_popularity_and_learn_the_users_taste(tmp_path):
    city = load_trajectories("generated-30-6000")
    Weights.fit([city]).save(tmp_path / "bayes.json")
    methods = TourMethods(city, tmp_path)
    solvers = {method: methods.solver(method) for method in ("random", "popularity", "bayes", "bayes-user")}
    scores = [row.outcomes["pairs_f1"].mean() for row in evaluate(city, solvers, select(city, "test"))]
    assert max(scores[:2]) + 0.1 < min(scores[2:])
    assert has_seen(solvers["bayes"], city)
    assert Weights.load(tmp_path / "bayes.json").personal[:, -1].sum() > 0


def test_a_city_is_known_though_it_gain_a_poi():
    sights = CITY.sights
    grown = Sights([*sights.lat, 1], [*sights.lon, 1], ["Park"] * 15)
    assert grown.among(sights.marks)
    assert not grown.among(generate_city(14, 150, seed=1).sights.marks)


def test_the_harness_checks_tours_and_marks_repeats():
    def gamed(request, **_):
        return Result((request.start,) * 3 + (request.end,) * 3)

    entry = evaluate(CITY, {"gamed": gamed})[0].as_dict()
    assert entry["repeats"] == 1
    assert entry["other_length"] > 0.5
    with pytest.raises(WaygymError, match="a tour must be POI positions"):
        evaluate(CITY, {"lost": lambda request, **_: Result((request.start, 99, request.end))})
