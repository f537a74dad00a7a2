"""Against the poster's published answers and figures."""

import numpy as np
import pandas as pd
import pytest
from slow_tours import POSTER_CITIES, slow_pairs_f1

from waygym.eval.tour import evaluate, select
from waygym.eval.tour.published import LEFT_OUT, published
from waygym.eval.tour.table import city_facts
from waygym.problems.solving import Budget
from waygym.problems.tour import f1, load_trajectories, pairs_f1
from waygym.suite.tour.comparing import has_seen
from waygym.suite.tour.methods import DETERMINISTIC, POSTER, TourMethods

NAMES = ["Random", "PersTour", "PersTour-L", "PoiPopularity", "PoiRank"]
NAMES += ["Markov", "MarkovPath", "Rank+Markov", "Rank+MarkovPath"]


@pytest.fixture(scope="module")
def answers(public_data):
    return pd.read_csv(public_data / "checks" / "tour_predictions.csv")


def stops(text):
    return np.array(text.split(), int)


def test_the_metrics():
    truth = stops("1 2 3 4")
    for tour, expected in {
        "1 3 2 4": (1, 5 / 6),
        "1 8 9 4": (1 / 2, 1 / 6),
        "1 1 4 4": (1 / 2, 2 / 3),
    }.items():
        assert (f1(truth, stops(tour)), pairs_f1(truth, stops(tour))) == pytest.approx(expected)
    rng = np.random.default_rng(0)
    for _ in range(200):
        truth, tour = rng.permutation(8)[: rng.integers(2, 8)], rng.integers(8, size=rng.integers(2, 9))
        assert pairs_f1(truth, tour) == pytest.approx(slow_pairs_f1(truth, tour))


@pytest.mark.parametrize(("short", "name"), POSTER_CITIES.items())
def test_the_published_answers_give_the_published_cells(answers, short, name):
    city, rows = load_trajectories(name), answers[answers["city"] == short]
    scored = rows[rows["method"] == "PersTour"]["traj_id"]
    assert sorted(scored) == city.ids[select(city, "poster")].tolist()
    assert len(city.long) - len(scored) == len(LEFT_OUT.get(name, ()))
    for theirs, ours in zip(NAMES, POSTER, strict=True):
        chosen = rows[(rows["method"] == theirs) & rows["traj_id"].isin(scored)]
        pairs = [(stops(row.truth), stops(row.prediction)) for row in chosen.itertuples()]
        means = {metric.__name__: np.mean([metric(*pair) for pair in pairs]) for metric in (f1, pairs_f1)}
        assert means == pytest.approx(published(name, ours), abs=5.1e-4)
    truths = dict(zip(chosen["traj_id"], chosen["truth"], strict=True))
    assert all(city.sights.named(city[i]) == (*stops(truths[city.ids[i]]),) for i in select(city, "poster"))


def test_table_1(public_data):
    facts = [city_facts(load_trajectories(name)) for name in POSTER_CITIES.values()]
    assert [entry["photos"] for entry in facts] == [33_944, 11_434, 23_995, 7_747, 39_419]
    assert [entry["trajectories"] for entry in facts] == [5_028, 2_227, 5_106, 1_115, 6_057]
    assert [entry["users"] for entry in facts] == [1_454, 601, 1_000, 450, 1_395]
    assert len(load_trajectories("budapest").long) == 543


@pytest.mark.parametrize("name", ["glasgow", "osaka", "toronto"])
def test_the_deterministic_methods_come_near_the_published_means(public_data, name):
    city = load_trajectories(name)
    solvers = {method: TourMethods(city).solver(method) for method in DETERMINISTIC}
    for row in evaluate(city, solvers, select(city, "poster"), budget=Budget(threads=2)):
        entry, allowed = row.as_dict(), 0.03 if name == "osaka" and "rank-" in row.method else 0.01
        assert {key: entry[key] for key in entry["paper"]} == pytest.approx(entry["paper"], abs=allowed)


def test_our_methods_beat_the_poster(public_data):
    means = []
    for city in map(load_trajectories, POSTER_CITIES.values()):
        solvers = {method: TourMethods(city).solver(method) for method in ("bayes", "agent")}
        assert not any(has_seen(solver, city) for solver in solvers.values())
        rows = evaluate(city, solvers, select(city, "poster"))
        means.append([row.outcomes[name].mean() for row in rows for name in ("f1", "pairs_f1")])
    assert (np.mean(means, axis=0) > [0.735, 0.505, 0.721, 0.470]).all()
