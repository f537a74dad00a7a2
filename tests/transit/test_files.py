import numpy as np
import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.transit import load_city, read_network
from waygym.problems.transit.network_files import as_text


def edit(path, change):
    path.write_bytes(change(path.read_text()).encode())


def test_times_are_converted_to_minutes(town):
    assert load_city(town, "seconds").minutes[0, 1] == pytest.approx(2 / 60)


def test_streets_listed_once_run_both_ways(town):
    clean = load_city(town)
    edit(town / "links.csv", lambda text: "\n".join(text.split()[::2]))
    assert np.array_equal(load_city(town).minutes, clean.minutes)


def test_a_one_way_link_is_left_out_with_a_warning(town):
    edit(town / "links.csv", lambda text: text + "A,C,1\n")
    with pytest.warns(UserWarning, match="left out 1 one-way"):
        assert load_city(town).minutes[0, 2] == np.inf


@pytest.mark.parametrize(
    ("file", "line", "message"),
    [
        ("links.csv", "A,Z,1", r"links.csv, line 14: to 'Z' is not an id"),
        ("links.csv", "A,C,-1", "line 14: travel_time '-1' must be above 0"),
        ("links.csv", "A,C,NaN", "line 14: travel_time 'NaN' is not a finite number"),
        ("links.csv", "A,C", "line 14: travel_time '' is not"),
        ("links.csv", "A,C,1,5", "line 14: there are more cells than headings"),
        ("demand.csv", "A,C,5", "line 5: the pair from A to C is listed twice"),
        ("nodes.csv", "A,0,0,1", "line 7: id 'A' stands on an earlier line"),
        ("nodes.csv", "F,0,0,2", "line 7: terminal '2' must be 0 or 1"),
        ("nodes.csv", "F,0,0,1", "no streets lead from stop A to stop F"),
    ],
)
def test_a_bad_line_is_named(town, file, line, message):
    edit(town / file, lambda text: text + line)
    with pytest.raises(WaygymError, match=message):
        load_city(town)


def test_missing_parts_are_named(town):
    edit(town / "links.csv", lambda text: text.replace("travel_time", "km"))
    with pytest.raises(WaygymError, match="needs a header with the columns from, to, travel_time"):
        load_city(town)
    (town / "links.csv").unlink()
    with pytest.raises(WaygymError, match=r"needs one file named \*links"):
        load_city(town)
    with pytest.raises(WaygymError, match="neither a folder nor a transit data set"):
        load_city("mumford9")


@pytest.mark.parametrize(
    "text",
    [
        "A-B-C\nD-E",
        'Plan 2013 - A\n"A-B-C",,\n,,\n# old: A-B\nD\N{EN DASH}E',
        "\ufeffMy two-route plan\r\n2\r\nA - B - C\r\n\r\n# the short one\r\nD-E\r\n",
        '{"waygym_format": 1, "routes": [["A", "B", "C"], ["D", "E"]]}',
    ],
)
def test_network_files(town, tmp_path, text):
    (tmp_path / "routes").write_bytes(text.encode())
    assert read_network(tmp_path / "routes", load_city(town)) == (tuple("ABC"), tuple("DE"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A-B\nA-Q", "line 2: .* has no stop Q"),
        ("Q-A\nA-B", "line 1: .* has no stop Q"),
        ("One\nA-B\nTwo\nB-C", "holds 2 network.*--set"),
        ("One\n3\nA-B\nB-C", "line 2: it announces 3 routes, but 2 follow"),
        ("A-B\nA,B,C", "line 2: 'A,B,C' is not a route"),
        ("A-B\n03-Apr", "line 2: '03-Apr' is not a route"),
        ("Alfa-Beta\nA-B", "line 1: 'Alfa-Beta' is not a route"),
        ("A-B\nthe end", "line 2: 'the end' is not a route"),
        ("a-b\nA-B", "line 1: .* has no stop a"),
        ("A title", "holds no routes"),
        ('{"routes": 3}', "a list of lists"),
        ('{"routes": [', "not valid JSON"),
        ('{"waygym_format": 2}', "upgrade waygym"),
    ],
)
def test_bad_network_files(town, tmp_path, text, message):
    (tmp_path / "routes").write_text(text)
    with pytest.raises(WaygymError, match=message):
        read_network(tmp_path / "routes", load_city(town))


@pytest.mark.parametrize("name", ["S-1", "B-C", "B - C", "Park - North", "A\N{EN DASH}B", "#1"])
def test_routes_whose_ids_hold_hyphens_read_back(town, tmp_path, name):
    for table in town.iterdir():
        table.write_text(table.read_text().replace("A", name), "utf-8")
    network = ((name, "B"), ("C", "D"))
    (tmp_path / "routes.txt").write_text(as_text(network), "utf-8")
    assert read_network(tmp_path / "routes.txt", load_city(town)) == network
