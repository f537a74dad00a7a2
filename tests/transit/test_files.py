import numpy as np
import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.transit import load_city, read_network
from waygym.problems.transit.network_files import as_text


def edit(path, change):
    path.write_bytes(change(path.read_text()).encode())


RESAVED = {
    "crlf and byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "upper case": str.upper,
    "title": lambda text: "Survey of 2020, part one\n\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n", 2) + ",,\n",
    "columns reversed": lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.split()),
    "extra column": lambda text: text.replace("\n", ",note\n"),
    "quotes": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_city_reads_like_the_clean_one(town, how):
    clean = load_city(town)
    for path in town.iterdir():
        edit(path, RESAVED[how])
    city = load_city(town)
    assert city.ids == clean.ids == tuple("ABCDE")
    for name in ("minutes", "demand", "xy", "terminal"):
        assert np.array_equal(getattr(city, name), getattr(clean, name))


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
        ("links.csv", "A,C,NaN", "line 14: travel_time 'NaN' is not a plain finite number"),
        ("links.csv", "A,C", "line 14: travel_time '' is not"),
        ("links.csv", "A,C,1,5", "Expected 3 fields in line 14"),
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
        ("One\nA-B\nTwo\nB-C", "line 3: 'Two' is not a route"),
        ("A,B,C", "holds no routes"),
        ('{"routes": 3}', "a list of lists"),
        ('{"routes": [', "not valid JSON"),
        ('{"waygym_format": 2}', "upgrade waygym"),
    ],
)
def test_bad_network_files(town, tmp_path, text, message):
    (tmp_path / "routes").write_text(text)
    with pytest.raises(WaygymError, match=message):
        read_network(tmp_path / "routes", load_city(town))


def test_routes_whose_ids_hold_hyphens_read_back(town, tmp_path):
    for table in town.iterdir():
        table.write_text(table.read_text().replace("A", "S-1"))
    network = (("S-1", "B"), ("C", "D"))
    (tmp_path / "routes.txt").write_text(as_text(network))
    assert read_network(tmp_path / "routes.txt", load_city(town)) == network
