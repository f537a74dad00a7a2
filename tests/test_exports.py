"""Solutions leave in the user's ids and units, and their names stay text."""

import csv
import json
import re

import networkx as nx
import pytest
from matplotlib.image import imread

from waygym.problems.transit import load_problem
from waygym.problems.transit.drawing import draw_map

NAME = "=$\\x_<b>$"


def rename(folder, old, new):
    for path in folder.iterdir():
        path.write_text(re.sub(rf"(?<![^,\n]){old}(?=,|\n)", lambda _: new, path.read_text("utf-8")), "utf-8")
    return folder.rename(folder.with_name(NAME))


def saved(waygym, out, *command):
    assert waygym("solve", *command, "--out", out)[0] == 0
    assert imread(out / "map.png").std() > 0.01
    result, shapes = (
        json.loads((out / f"solution.{kind}").read_text("utf-8")) for kind in ("json", "geojson")
    )
    assert (result["waygym_format"], shapes["type"]) == (1, "FeatureCollection")
    return (
        result,
        [*csv.DictReader((out / "solution.csv").read_text("utf-8").splitlines())],
        shapes["features"],
    )


def test_a_network(waygym, town, tmp_path):
    data = ("--data", rename(town, "A", NAME), "--time-unit", "seconds")
    result, rows, lines = saved(waygym, tmp_path / "out", "transit", *data, "--method", "random")
    assert [row["id"] for row in rows] == [
        f"'{NAME}" if s == NAME else s for route in result["routes"] for s in route
    ]
    assert [line["properties"]["ids"] for line in lines] == result["routes"]
    assert sum(line["properties"]["seconds"] for line in lines) == pytest.approx(60 * result["rtt"])
    assert result["rtt_seconds"] == pytest.approx(60 * result["rtt"])
    places = {NAME: [0, 0], "B": [1, 0], "C": [2, 1], "D": [1, 2], "E": [0, 2]}
    assert lines[0]["geometry"]["coordinates"] == [places[stop] for stop in result["routes"][0]]
    again = json.loads(waygym("score", "transit", *data, tmp_path / "out" / "routes.txt", "--json")[1])
    assert again["routes"] == result["routes"]


def test_a_network_with_no_positions_has_no_geometry(waygym, town, tmp_path):
    (town / "nodes.csv").write_text("id\nA\nB\nC\nD\nE\n")
    _, rows, lines = saved(waygym, tmp_path / "out", "transit", "--data", town, "--method", "random")
    assert ([*rows[0]], lines[0]["geometry"]) == (["route", "position", "id", "minutes"], None)


@pytest.mark.parametrize("axes", [["lon", "lat"], ["x", "y"]])
def test_positions_keep_their_names(waygym, town, tmp_path, axes):
    places = "".join(f"{stop},{10 + place},{50 + place % 2}\n" for place, stop in enumerate("ABCDE"))
    (town / "nodes.csv").write_text(f"id,{','.join(axes)}\n{places}")
    _, rows, lines = saved(waygym, tmp_path / "out", "transit", "--data", town, "--method", "random")
    assert [*rows[0]] == ["route", "position", "id", *axes, "minutes"]
    assert lines[0]["geometry"]["coordinates"][0] == [float(rows[0][axis]) for axis in axes]


@pytest.mark.parametrize(("east", "north", "width"), [("lon", "lat", 0.5), ("x", "y", 1)])
def test_a_map_narrows_degrees_of_longitude(east, north, width):
    graph = nx.Graph([(0, 1, {"weight": 1})], demand=[[0, 1], [1, 0]])
    nx.set_node_attributes(graph, {0: {east: 10, north: 59.9}, 1: {east: 10.2, north: 60.1}})
    drawn = draw_map(load_problem(graph), ((0, 1),)).axes[0].dataLim
    assert drawn.width / drawn.height == pytest.approx(width, abs=0.01)


def test_a_route(waygym, village, tmp_path):
    query = ("--source", NAME, "--target", "B", "--departure", "2024-03-07T08:00", "--method", "static")
    result, rows, (line,) = saved(
        waygym, tmp_path / "out", "route", "--data", rename(village, "A", NAME), *query
    )
    assert [(row["id"], row["edge_id"], row["metres"]) for row in rows] == [
        (f"'{NAME}", "", "0.0"),
        ("B", "AB", "1200.0"),
    ]
    assert float(rows[-1]["seconds"]) == pytest.approx(result["real_s"])
    assert line["geometry"] == {"type": "LineString", "coordinates": [[0, 0], [0.01, 0]]}


def test_tours(waygym, resort, tmp_path):
    query = ("--start", 1, "--end", 5, "--length", 4, "--tours", 2)
    result, rows, lines = saved(
        waygym, tmp_path / "out", "tour", "--data", rename(resort, "Zoo", NAME), *query
    )
    assert [int(row["id"]) for row in rows] == [poi for tour in result["tours"] for poi in tour]
    assert (rows[-1]["tour"], rows[-1]["category"]) == ("2", f"'{NAME}")
    assert lines[1]["geometry"]["coordinates"][0] == [10.125, 56.115]
    assert (
        waygym("eval", "tour", "--data", tmp_path / NAME, "--methods", "rank", "--out", tmp_path / "eval")[0]
        == 0
    )
