import hashlib
import shutil
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pooch
import pytest

from waygym.problems.datasets import dataset
from waygym.problems.errors import WaygymError
from waygym.problems.route import load_traffic
from waygym.problems.route.query_files import read_queries


def edit(path, change):
    path.write_bytes(change(path.read_text()).encode())


def shuffled(text):
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(reversed(rows))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: (
            "Exported today\n\n" + text.replace(",", "; ").replace("timestamp", "Timestamp") + "\n\n"
        ),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace(":00,", ":00+01:00,"),
        lambda text: text.replace(":00,", ":00+01,"),
        shuffled,
    ],
)
def test_speeds_as_people_save_them_read_like_clean_ones(village, change):
    clean = load_traffic(village)
    edit(village / "speeds.csv", change)
    assert np.array_equal(load_traffic(village).readings, clean.readings, equal_nan=True)
    assert load_traffic(village).midnight == clean.midnight


@pytest.mark.parametrize("index", [None, "timestamp"])
def test_parquet_reads_like_csv(village, index):
    clean = load_traffic(village)
    frame = pd.read_csv(village / "speeds.csv", parse_dates=["timestamp"], index_col=index)
    frame.iloc[:, ::-1].to_parquet(village / "speeds.parquet")
    with pytest.raises(WaygymError, match="keep one"):
        load_traffic(village)
    (village / "speeds.csv").unlink()
    assert np.array_equal(load_traffic(village).readings, clean.readings, equal_nan=True)


def test_environments_share_a_folders_traffic_until_it_changes(village):
    first = load_traffic(village)
    assert load_traffic(village) is first is not load_traffic(village, split_days=[1, 1, 1])
    edit(village / "edges.csv", lambda text: text.replace("1200", "1300"))
    assert load_traffic(village).roads.graph.metres[0] == 1300


def test_a_missing_row_is_a_gap(village):
    edit(village / "speeds.csv", lambda text: "".join(np.delete(text.splitlines(keepends=True), 3)))
    assert np.flatnonzero(np.isnan(load_traffic(village).readings).all(axis=1)).tolist() == [2]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("nodes.csv", "B,0,", "A,0,", "line 3: node_id 'A' stands on an earlier line"),
        ("nodes.csv", "B,0,", "B,5000,", "lat '5000' is not in degrees"),
        ("edges.csv", "AB,A,B", "AB,A,Z", "line 2: target 'Z' is not an id in nodes.csv"),
        ("edges.csv", "1200", "0", "length_m '0' must be above 0"),
        ("speeds.csv", "AB", "XY", "column 'XY' is not an edge_id"),
        ("speeds.csv", "AB", "BA", "two columns are called"),
        ("speeds.csv", ".5,", ".5 km/h,", "line 2: link AB has the speed"),
        ("speeds.csv", ".5,", ".5,1,", "more cells than headings"),
        ("speeds.csv", "2024-03-04 00:30", "2024-03-04 00:31", "does not begin a slot of 1800 s"),
        ("speeds.csv", "2024-03-04 00:30", "half past twelve", "line 3: timestamp .* is not a time"),
    ],
)
def test_a_fault_is_named(village, file, old, new, message):
    edit(village / file, lambda text: text.replace(old, new, 1))
    with pytest.raises(WaygymError, match=message):
        load_traffic(village)


def test_a_graph_with_no_speeds_must_be_simulated(village):
    (village / "speeds.csv").unlink()
    with pytest.raises(WaygymError, match="--simulate-days"):
        load_traffic(village)
    assert load_traffic(village, simulate_days=3).simulated


def test_networkx_and_osmnx_graphml(tmp_path):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((node, {"x": str(10 + node / 100), "y": "56"}) for node in (7, 8, 9))
    graph.add_edge(7, 8, length="620.5", highway="['primary', 'secondary']", speed_kph="55")
    graph.add_edge(7, 8, length="0", highway="residential")
    graph.add_edge(8, 9, length="700", highway="residential")
    nx.write_graphml(graph, tmp_path / "city.graphml")
    for data in (graph, tmp_path / "city.graphml"):
        roads = load_traffic(data, simulate_days=2).roads
        assert (roads.ids, roads.graph.metres.tolist()) == ([7, 8, 9], [620.5, 0.01, 700])
        assert (roads.category[0], roads.expected_kmh[0]) == ("primary", 55)
        assert roads.straight_metres[0] == pytest.approx(622, abs=1)
    assert load_traffic(nx.Graph(graph), simulate_days=2).roads.links == 4
    graph.add_edge(9, 7)
    with pytest.raises(WaygymError, match="edge 9-7 needs a number under 'length_m' or 'length'"):
        load_traffic(graph, simulate_days=2)


def test_queries_are_classed_and_checked(village, tmp_path):
    traffic, path = load_traffic(village), tmp_path / "queries.csv"
    path.write_text("source,target,departure\nA,B,2024-03-07 08:10\nA,C,2024-03-07T09:00\nA,A,2024-03-07\n")
    queries = read_queries(path, traffic, (1, 1.5, 2))
    assert queries.classes.tolist() == [0, 2, -1]
    assert queries.departures[0] == 3 * 86400 + 8 * 3600 + 600
    edit(path, lambda text: text.replace("A,C", "A,Q"))
    with pytest.raises(WaygymError, match="line 3: target 'Q' is not an id"):
        read_queries(path, traffic)


def test_the_raw_aarhus_samples_give_the_prepared_columns(public_data, tmp_path, monkeypatch):
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path)
    monkeypatch.delenv("WAYGYM_DATA")
    raw, entry = (
        shutil.copytree(public_data / "aarhus" / "raw", tmp_path / "aarhus" / "raw"),
        dataset("aarhus"),
    )
    sums = {hashlib.sha256(path.read_bytes()).hexdigest() for path in raw.iterdir()}
    at_hand = {file: checksum for file, checksum in entry.files.items() if checksum in sums}
    assert len(at_hand) == 7
    made, given = replace(entry, files=at_hand).fetch(), public_data / "aarhus"

    speeds, edges = pd.read_parquet(made / "speeds.parquet"), pd.read_csv(made / "edges.csv", index_col=0)
    assert speeds.shape == (61 * 288, 7)
    pd.testing.assert_frame_equal(speeds, pd.read_parquet(given / "speeds.parquet")[speeds.columns], False)
    pd.testing.assert_frame_equal(
        edges, pd.read_csv(given / "edges.csv", index_col=0).loc[edges.index], False
    )
    pd.testing.assert_frame_equal(
        pd.read_csv(made / "nodes.csv"), pd.read_csv(given / "nodes.csv"), atol=2e-6
    )
