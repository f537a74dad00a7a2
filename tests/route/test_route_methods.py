import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import ttest_1samp
from slow_routes import awkward_traffic, with_future

from waygym.agents.route.distilled import compare, survey
from waygym.agents.route.models import Fitted, shipped
from waygym.agents.route.policy import ExpansionPolicy
from waygym.agents.route.steering import Steered
from waygym.eval.intervals import margin
from waygym.eval.route import Benchmark, evaluate
from waygym.eval.route.diagnostics import forecast_errors, heuristic_quality
from waygym.problems.errors import WaygymError
from waygym.problems.route import (
    Forecast,
    Router,
    Routes,
    Trips,
    draw_queries,
    historical,
    landmark,
    load_traffic,
)
from waygym.problems.route.query_files import read_queries
from waygym.problems.solving import Result
from waygym.suite.route.methods import ABLATIONS, FORECASTERS, RouteMethods
from waygym.train.route.descent import FitSettings
from waygym.train.route.fitting import fit

QUICK = {"effort": 0.005, "show_progress": False, "device": "cpu"}


@pytest.fixture(scope="module")
def town_test():
    traffic = load_traffic()
    return Benchmark(traffic, draw_queries(traffic, per_class=8)), RouteMethods(traffic)


def figures(benchmark, methods, *names):
    rows = evaluate(benchmark, {name: methods.solver(name) for name in names})
    return {row.method: row.as_dict() for row in rows if row.length_class == "all"}


def test_the_published_aarhus_times_and_the_shipped_weights(public_data):
    traffic, file = load_traffic("aarhus"), public_data / "checks" / "aarhus_queries.csv"
    benchmark = Benchmark(traffic, read_queries(file, traffic))
    assert np.abs(benchmark.oracle_s - pd.read_csv(file)["oracle_s"]).max() < 0.01
    found = figures(benchmark, RouteMethods(traffic), "static", "historical", "ridge", "nasf")
    assert (found["static"]["fr1"], found["historical"]["fr1"]) == pytest.approx((0.304, 0.292), abs=1e-3)
    assert (found["static"]["fr2"], found["historical"]["fr2"]) == pytest.approx((0.02157, 0.02245), abs=2e-5)
    assert found["nasf"]["fr2"] < min(0.6 * found["static"]["fr2"], found["ridge"]["fr2"])


@pytest.mark.parametrize("method", [*FORECASTERS, "agent", "nasf+k-paths", "ridge+distilled"])
def test_only_the_oracle_sees_the_future(method):
    traffic, slot = awkward_traffic(0, nodes=20, links=90), 620  # On the validation day.
    answers = []
    for data in (traffic, with_future(traffic, slot)):
        trips = Trips(data.before(slot), np.arange(20), np.arange(20)[::-1].copy(), np.full(20, 30.0))
        routes = RouteMethods(data, **QUICK).solver(method)(trips).solution
        answers.append(([route.tolist() for route in routes.links], routes.predicted_s.tolist()))
    assert (answers[0] == answers[1]) == (method != "oracle")


def test_forecasters_that_see_the_present_beat_the_profile(town_test):
    names = ["arima", "svr", "ridge", "stgcn", "nasf"]
    found = figures(*town_test, "oracle", "static", "historical", "t-drive", "iafp", *names)
    assert found["oracle"]["fr1"] == found["oracle"]["fr2"] == 0
    assert all(found[name]["fr2"] < 0.7 * found["historical"]["fr2"] for name in names)
    assert all(found[name]["fr2"] < 2.5 * found["historical"]["fr2"] for name in ("t-drive", "iafp"))
    assert found["nasf"]["fr2"] < found["static"]["fr2"]


def test_the_learned_searches_expand_less_and_lose_little(town_test):
    found = figures(*town_test, "nasf+landmark", "nasf", "agent")
    exact = found.pop("nasf+landmark")
    for row in found.values():
        assert row["expanded"] < 0.95 * exact["expanded"]
        assert row["fr2"] < exact["fr2"] + 0.001


def test_tables_4_to_6(town_test):
    benchmark, methods = town_test
    benchmark = benchmark.select(np.arange(0, len(benchmark.queries), 41))
    oracle, last = forecast_errors(
        benchmark, {name: methods.forecaster(name) for name in ("oracle", "static")}
    )
    assert not any(oracle["mae"].values())
    assert 0 < last["mae"][5] < last["mae"][60]
    names = ["oracle+landmark", "nasf+euclidean", "nasf+k-paths"]
    rows = heuristic_quality(benchmark, {name: methods.solver(name) for name in names})
    exact, plain, learned = (row for row in rows if row["length_class"] == "long")
    assert (exact["oe"], exact["op"]) == (0, 1)
    assert plain["aee"] < learned["aee"] < 0
    assert learned["expanded"] < plain["expanded"]


def test_the_numba_heuristic_is_the_torch_one():
    traffic = load_traffic()
    student, forecast = (
        shipped("nasf", traffic).networks["distilled"],
        Forecast.of(historical, traffic.before(5000)),
    )
    features, unit = compare(survey(forecast), 0)
    expected = unit * student(torch.tensor(features.T)).detach().numpy()
    assert student.heuristic(forecast)(0)[1:] == pytest.approx(expected[1:], rel=1e-4)


def test_an_untrained_policy_plays_astar(town_test):
    benchmark = town_test[0].select(np.arange(40))
    steered = benchmark.run(Router(historical, landmark, Steered(ExpansionPolicy())))
    plain = benchmark.run(Router(historical, landmark))
    assert np.array_equal(steered[["real_s", "expanded"]], plain[["real_s", "expanded"]])


@pytest.mark.parametrize("options", [{}, {"loss": "paper", "teacher": "k-paths"}])
def test_fitting_learns_and_survives_a_file(options, tmp_path):
    traffic = load_traffic("town-25", simulate_days=8)
    fit("nasf", traffic, FitSettings(**QUICK | {"effort": 0.15} | options)).save(tmp_path / "nasf.pt")
    fitted, benchmark = (
        Fitted.load(tmp_path / "nasf.pt"),
        Benchmark(traffic, draw_queries(traffic, per_class=1)),
    )
    nasf, profile = forecast_errors(
        benchmark, {"nasf": fitted.networks["forecaster"].forecast, "usual": historical}
    )
    assert nasf["mae"][5] < 0.8 * profile["mae"][5]
    assert fitted.misfit(traffic) is None
    assert "links or slots" in fitted.misfit(load_traffic())
    assert "has seen the speeds until" in fitted.misfit(
        load_traffic("town-25", simulate_days=8, split_days=(3, 1, 4))
    )


def test_each_ablation_is_another_network():
    traffic = awkward_traffic(0)
    methods, past = RouteMethods(traffic, **QUICK), traffic.before(700)
    assert len({methods.forecaster(name)(past).tobytes() for name in ("nasf", *ABLATIONS)}) == 7


def test_the_harness_scores_your_own_solver_and_trusts_it_in_nothing(village):
    traffic = load_traffic(village)
    queries = draw_queries(traffic, per_class=4)
    benchmark = Benchmark(traffic, queries[(queries.sources == 0) & (queries.targets == 1)])

    def along(path):
        return lambda trips, **_: Result(Routes.of(traffic.roads, [path] * len(trips.sources)))

    rows = evaluate(benchmark, {"direct": along("AB"), "round": along("ADCB")})
    assert (rows[0].as_dict()["fr1"], rows[-1].as_dict()["fr1"]) == (0, 1)
    with pytest.raises(WaygymError, match="route does not lead from A to B"):
        benchmark.run(along("AD"))
    with pytest.raises(WaygymError, match="no link from A to C"):
        benchmark.run(along("ACB"))


def test_the_interval_is_students_over_days():
    values = np.random.default_rng(0).normal(size=(6, 50))
    low, high = ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert margin(values.ravel(), np.repeat(np.arange(6), 50)) == pytest.approx((high - low) / 2)
