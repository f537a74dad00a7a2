"""Every way in for a city gives the same city."""

import json

import networkx as nx
import numpy as np
import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.transit import City, from_networkx, load_city, load_problem, read_networks, score

INF = np.inf
MINUTES = np.array([[INF, 2, INF, 9], [4, INF, 3.5, INF], [INF, 3.5, INF, 1], [9, INF, 1, INF]])
DEMAND = np.array([[0, 0, 10, 0], [0, 0, 0, 5], [30, 0, 0, 0], [0, 0, 0, 0]])
XY = [[0, 0], [1.5, 0], [1, 1], [0, -1]]
CITY = City(MINUTES, DEMAND, XY, ids=range(1, 5))


def matrix(rows, between="  "):
    return "".join(
        between.join(f"{cell:g}".replace("inf", "Inf") for cell in row) + " \r\n\r\n" for row in rows
    )


@pytest.fixture
def mumford(tmp_path):
    (tmp_path / "TinyCoords.txt").write_text("4\n" + matrix(XY))
    (tmp_path / "TinyTravelTimes.txt").write_text(matrix(np.where(np.eye(4), 0, MINUTES), "\t"))
    (tmp_path / "TinyDemand.txt").write_text(matrix(DEMAND))
    return tmp_path


def write_tntp(folder, links, trips, first_through=1):
    lines = "".join(f"\t{a}\t{b}\t900\t7\t{time}\t0.15\t4\t;\n" for a, b, time in links)
    about = (
        f"<FIRST THRU NODE> {first_through}\n<NUMBER OF LINKS> {len(links)}\n<END OF METADATA>\n\n~ from to\n"
    )
    (folder / "Tiny_net.tntp").write_text(about + lines)
    (folder / "Tiny_trips.tntp").write_text("<TOTAL OD FLOW> 45.0\n<END OF METADATA>\n" + trips)
    return folder


@pytest.fixture
def tntp(tmp_path):
    links = [(a + 1, b + 1, 60 * MINUTES[a, b]) for a, b in np.argwhere(MINUTES < INF)]
    trips = "Origin 1\n 2 : 0.0; 3 : 10.0;\nOrigin \t2\n4:5;\nOrigin 3\n 1 : 30.0;\n"
    return write_tntp(tmp_path, [*links, (1, 2, 999)], trips)


def test_mumfords_matrices(mumford):
    city = load_city(mumford)
    assert (city.sha256, city.ids, city.xy.tolist()) == (CITY.sha256, CITY.ids, XY)
    (mumford / "TinyCoords.txt").unlink()
    (mumford / "TinyTravelTimes.txt").write_text(matrix(MINUTES, ";").replace(".", ","))
    assert (load_city(mumford).sha256, load_city(mumford).places) == (CITY.sha256, None)


def test_tntp(tntp):
    with pytest.raises(WaygymError, match="give --time-unit"):
        load_city(tntp)
    assert (load_city(tntp, "seconds").sha256, load_city(tntp, "seconds").places) == (CITY.sha256, None)
    (tntp / "Tiny_node.tntp").write_text(
        "Node X Y ;\n" + "".join(f"{n} {x} {y} ;\n" for n, (x, y) in enumerate(XY, 1))
    )
    assert load_city(tntp, "seconds").xy.tolist() == XY


def test_tntp_zones_are_no_stops(tmp_path):
    links = [(1, 3, 0), (3, 1, 0), (1, 5, 2), (2, 5, 0), (3, 4, 6), (4, 3, 6), (4, 5, 7), (5, 4, 7)]
    with pytest.warns(UserWarning, match="trips of 2 zone"):
        city = load_city(write_tntp(tmp_path, links, "Origin 1\n2 : 45;", first_through=3), "minutes")
    assert (city.ids, city.demand[0, 2], city.longest_drive) == ((3, 4, 5), 45, 13)


@pytest.mark.parametrize(
    ("sample", "file", "old", "new", "message"),
    [
        ("mumford", "TinyCoords.txt", "4", "5", "line 1: it must begin with the count of stops"),
        ("mumford", "TinyDemand.txt", "10", "-10", "line 1: -10 is wrong in column 3"),
        ("mumford", "TinyDemand.txt", "30  0", "30", "line 5: it has 3 numbers; each line needs 4"),
        ("mumford", "TinyTravelTimes.txt", "3.5", "NaN", "line 3: nan is wrong in column 3"),
        ("mumford", "TinyTravelTimes.txt", "3.5", "far", "line 3: .*'far'"),
        ("mumford", "TinyTravelTimes.txt", "Inf", "0", "line 1: 0 is wrong in column 3"),
        ("mumford", "TinyDemand.txt", "30", "1,200", "line 5: '1,200' may have its mark"),
        ("tntp", "Tiny_net.tntp", "120.0", "-1", "line 6: '-1' must be a number of 0 or more"),
        ("tntp", "Tiny_net.tntp", "120.0", "0", "line 6: the free-flow time must be above 0"),
        ("tntp", "Tiny_net.tntp", "LINKS> 9", "LINKS> 12", "has 9 links, not the 12"),
        ("tntp", "Tiny_trips.tntp", "4:5", "8:5", "line 6: node 8 is on no link"),
    ],
)
def test_a_fault_is_named(request, sample, file, old, new, message):
    folder = request.getfixturevalue(sample)
    (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
    with pytest.raises(WaygymError, match=f"{file},? {message}"):
        load_city(folder, "minutes")


def test_networkx_with_a_one_way_link():
    graph = nx.MultiDiGraph(demand={(1, 3): 10, (2, 4): 5, (3, 1): 30})
    graph.add_nodes_from(range(1, 5))
    graph.add_weighted_edges_from([(a + 1, b + 1, MINUTES[a, b]) for a, b in np.argwhere(MINUTES < INF)])
    graph.add_weighted_edges_from([(1, 2, 50), (1, 3, 1)])
    with pytest.warns(UserWarning, match="left out 1 one-way link"):
        assert load_city(graph).sha256 == CITY.sha256
    grid = nx.grid_2d_graph(2, 2)
    with pytest.raises(WaygymError, match="needs its time as a number under travel_time"):
        from_networkx(grid, DEMAND)
    nx.set_edge_attributes(grid, 90, "seconds")
    city = from_networkx(grid, DEMAND, time="seconds", time_unit="seconds")
    assert (city.ids[1], city.longest_drive) == ("(0, 1)", 3)


def test_each_direction_has_its_own_time_and_a_route_their_mean():
    result = score(load_problem(CITY, routes=1, max_stops=4), [[1, 2, 3, 4]])
    assert result.att == pytest.approx((10 * 5.5 + 5 * 4.5 + 30 * 7.5) / 45)
    assert result.rtt == 3 + 3.5 + 1


def test_with_no_positions_the_layout_follows_the_drives(town):
    (town / "nodes.csv").write_text("id,remark\nA,\nB,\nC,\nD,\nE,\n")
    city = load_city(town)
    apart = np.linalg.norm(city.xy - city.xy[:, None], axis=2)
    assert np.corrcoef(apart.ravel(), city.tables.drive.ravel())[0, 1] > 0.95


def test_sioux_falls(public_data):
    city = load_city("sioux-falls")
    assert (len(city), np.isfinite(city.minutes).sum(), city.demand.sum(), city.minutes[0, 1]) == (
        24,
        76,
        360_600,
        6,
    )


def test_mandls_file_of_many_networks(waygym, public_data):
    (path,) = (public_data / "mandl").glob("literature*")
    assert len(read_networks(path, load_city("mandl"))) == 122
    first, *_ = json.loads(waygym("score", "transit", "--data", "mandl", path, "--json")[1])["networks"]
    chosen = json.loads(waygym("score", "transit", "--data", "mandl", path, "--set", 1, "--json")[1])
    assert (first["title"], first["feasible"], first["att"]) == (
        "Nikolic (2013) 4 routes",
        True,
        chosen["att"],
    )
