from datetime import datetime

import networkx as nx
import numpy as np
import pytest
from slow_routes import as_networkx, awkward_roads, awkward_traffic, slow_speed

from waygym.problems.errors import WaygymError
from waygym.problems.route import Queries, Roads, Traffic, draw_queries, load_traffic, simulate
from waygym.problems.route.town import generate_town

MONDAY = datetime(2024, 1, 1)


@pytest.mark.parametrize("slot_seconds", [300, 600, 3600])
def test_gaps_follow_the_rule(slot_seconds):
    traffic, rng = awkward_traffic(0, slot_seconds=slot_seconds), np.random.default_rng(0)
    links = np.flatnonzero(~np.isnan(traffic.training.readings).all(axis=0))
    for slot, link in zip(rng.integers(len(traffic), size=300), rng.choice(links, 300), strict=True):
        assert traffic.speeds[slot, link] == pytest.approx(slow_speed(traffic, int(slot), link))


def test_a_silent_link_takes_its_expected_speed_or_its_categorys():
    about = {"category": [*"aabaac"], "expected_kmh": [1, 1, 1, 77, np.nan, np.nan]}
    roads = Roads([0, 0.01], [0, 0], [0] * 6, [1] * 6, [1000] * 6, **about)
    readings = np.tile([10, 20, 90, np.nan, np.nan, np.nan], (72, 1))
    assert Traffic(roads, readings, MONDAY, 3600).speeds[0].tolist() == [10, 20, 90, 77, 20, 48.5]
    expected = np.tile([5, 5, 5, 33, np.nan, 44], (72, 1))
    assert Traffic(roads, readings, MONDAY, 3600, expected=expected).speeds[0].tolist() == [
        10,
        20,
        90,
        33,
        20,
        44,
    ]


@pytest.mark.parametrize(
    ("days", "split"), [(61, (43, 6, 12)), (30, (21, 3, 6)), (3, (1, 1, 1)), (2, (1, 0, 1))]
)
def test_the_days_split_70_10_20(days, split):
    assert Traffic(awkward_roads(0), np.ones((24 * days, 40)), MONDAY, 3600).split_days == split


@pytest.mark.parametrize(
    ("readings", "options", "message"),
    [
        (np.ones((24, 40)), {}, "cover 1 calendar day"),
        (np.ones((72, 40)), {"split_days": (2, 1, 1)}, "cannot be split"),
        (np.ones((72, 40)), {"split_days": (0, 1, 1)}, "train days must be"),
        (np.ones((72, 4)), {}, r"shape \(slots, 40\)"),
        (np.zeros((72, 40)), {}, "above 0"),
        (np.full((72, 40), np.nan), {}, "no speed reading"),
    ],
)
def test_bad_speeds_get_a_message(readings, options, message):
    with pytest.raises(WaygymError, match=message):
        Traffic(awkward_roads(0), readings, MONDAY, 3600, **options)


def test_queries_leave_hourly_on_their_days_and_lie_in_their_classes():
    traffic = awkward_traffic(2)
    queries = draw_queries(traffic, "test", 3, (1, 4, 7))
    metres = dict(nx.shortest_path_length(as_networkx(traffic.roads), weight="weight"))
    km = np.array([metres[a][b] for a, b in zip(queries.sources, queries.targets, strict=True)]) / 1000
    assert np.array_equal(np.digitize(km, (1, 4, 7)) - 1, queries.classes)
    assert np.array_equal(np.unique(queries.departures), 3600 * np.arange(7 * 24, 9 * 24))
    assert len(queries) == 48 * 3 * 3


@pytest.mark.parametrize(
    ("departure", "message"),
    [
        ("2024-05-03T08:00", "after the training days"),
        ("2024-05-11T00:00", "until 2024-05-11 00:00"),
        ("8 o'clock", "is not a time"),
        ("2024-05-10T08:00+02:00", "time zone"),
    ],
)
def test_a_bad_departure_gets_a_message(departure, message):
    with pytest.raises(WaygymError, match=message):
        Queries.one(awkward_traffic(0), 0, 1, departure)


def test_simulated_traffic_is_seeded_and_labelled():
    roads = generate_town(25)
    first, again, other = (simulate(roads, 3, seed) for seed in (0, 0, 1))
    assert np.array_equal(first.speeds, again.speeds)
    assert not np.array_equal(first.speeds, other.speeds)
    assert first.simulated
    assert "simulated" in first.name
    assert nx.is_strongly_connected(as_networkx(roads))


def test_the_simulator_has_rush_hours_weekends_and_queues_that_spill_upstream():
    traffic = load_traffic()
    weekday, weekend = traffic.profile.mean(axis=2)
    assert weekday[8 * 12] < 0.9 * min(weekday[3 * 12], weekend[8 * 12])
    delays, (before, after) = traffic.delays(np.arange(len(traffic))), traffic.roads.turns
    jams = (delays[3:-6] > 2) & (delays[:-9] < 1.2)
    assert jams.sum() > 100
    growth = delays[9:] - delays[3:-6]
    assert growth[:, before][jams[:, after]].mean() > max(growth[:, after][jams[:, before]].mean(), 0) + 0.05
