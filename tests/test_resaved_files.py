"""Files as people save them give the clean file's result or, if they are ambiguous, a message."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.route import load_traffic
from waygym.problems.route.query_files import read_queries
from waygym.problems.table_files import read_table
from waygym.problems.tour import load_trajectories
from waygym.problems.transit import load_city

DATE = r"(\d{4})-(\d\d)-(\d\d)"


def header(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


def rows(change):
    return lambda text: "\n".join(map(change, text.splitlines()))


def dates(form):
    stamps = DATE + r" \d\d:\d\d:\d\d"
    return lambda text: re.sub(stamps, lambda found: f"{pd.Timestamp(found[0]):{form}}", text)


RESAVED = {
    "crlf and byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac line ends": lambda text: text.replace("\n", "\r"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "thousands": lambda text: text.replace(",1200", ',"1,200.0"'),
    "thousands points": lambda text: text.replace(",", ";").replace(".", ",").replace(";1200", ";1.200,0"),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "upper-case header": header(str.upper),
    "header in words": header(lambda line: re.sub("(?<=[a-z])(?=[A-Z])|_", " ", line)),
    "title": lambda text: "Survey of 2020, part one\n\n" + text,
    "title of two lines": lambda text: '"Survey\nof 2020",,\n' + text,
    "title with an open quote": lambda text: '"Survey\n' + text,
    "separator after rows only": lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
    "two blank notes": lambda text: text.replace("\n", ",,\n").replace(",,\n", ',"a\nnote",\n', 1),
    "short month and year": dates("%d-%b-%y %H:%M"),
    "separator line": lambda text: "sep=,\n" + text,
    "code fence": lambda text: f"```csv\n{text}```\n",
    "blank rows": lambda text: text.replace("\n", "\n\n", 2) + ",,\n   \n",
    "columns reversed": rows(lambda line: ",".join(line.split(",")[::-1])),
    "extra column": lambda text: text.replace("\n", ",note\n"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "quotes": rows(lambda line: '"' + line.replace(",", '","') + '"'),
    "whole numbers with a point": lambda text: re.sub(r"(?<![^,\n])(\d+)(?=[,\n])", r"\1.0", text),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "day first": dates("%d/%m/%Y %H:%M"),
    "month first": dates("%m/%d/%y %I:%M %p"),
    "dotted dates": dates("%d.%m.%Y %H:%M:%S"),
    "year first": dates("%Y/%m/%d %H:%M"),
    "month by name": dates("%d %b %Y %H:%M"),
    "offsets": dates("%Y-%m-%dT%H:%M:%S+01:00"),
    "serial dates": lambda text: re.sub(
        DATE + r" [\d:]+",
        lambda found: str((pd.Timestamp(found[0]) - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D")),
        text,
    ),
}


def transit(folder):
    city = load_city(folder)
    return city.sha256, city.ids, city.xy.tolist()


def route(folder):
    traffic = load_traffic(folder)
    return (
        traffic.sha256,
        traffic.midnight,
        traffic.roads.ids,
        traffic.roads.link_ids,
        traffic.roads.lat.tolist(),
    )


def tour(folder):
    city = load_trajectories(folder)
    return city.sha256, city.sights.ids, city.ids.tolist(), city.user_ids, city.sights.categories.tolist()


def edit(path, change):
    path.write_bytes(change(path.read_text("utf-8")).encode())


@pytest.mark.filterwarnings("ignore:.*name no link")
@pytest.mark.parametrize("how", RESAVED)
@pytest.mark.parametrize(("sample", "read"), [("town", transit), ("village", route), ("resort", tour)])
def test_a_resaved_file_reads_like_the_clean_one(request, sample, read, how):
    folder = request.getfixturevalue(sample)
    clean = read(folder)
    for path in sorted(folder.iterdir()):
        edit(path, RESAVED[how])
        path.rename(path.with_suffix(".CSV"))
        assert read(folder) == clean


@pytest.mark.parametrize("how", ["semicolons", "title", "blank rows", "trailing separator", "serial dates"])
def test_speeds_may_have_an_unnamed_index_of_times(village, how):
    clean = route(village)
    edit(village / "speeds.csv", lambda text: RESAVED[how](text.removeprefix("timestamp")))
    assert route(village) == clean


@pytest.mark.parametrize(
    ("head", "message"),
    [
        (",AB,BC\n,BC,AB", "line 2: timestamp '' is not a time"),
        ("time,AB,BC\n,BC,AB", "it lacks timestamp"),
        (",AB,BC\ntimestamp,,", "names no link"),
    ],
)
def test_no_later_row_passes_for_the_header_of_speeds(village, head, message):
    (village / "speeds.csv").write_text(f"{head}\n2024-03-04 00:00,30,40\n2024-03-04 01:00,30,40\n")
    with pytest.raises(WaygymError, match=message):
        route(village)


def column(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, "utf-8")
    return read_table(tmp_path / "table.csv", ["id", "x"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,x\na,1.234\nb,5", [1.234, 5]),
        ("id;x\na;1.234\nb;0.5", [1.234, 0.5]),
        ("id;x\na;1.234\nb;0,5", [1234, 0.5]),
        ("id;x;y\na;1,234;2,5\nb;7;1", [1.234, 7]),
        ('id,x,y\na,"1,234",2.5\nb,7,1', [1234, 7]),
        ("id;x\na;1\N{NO-BREAK SPACE}234,5\nb;\N{MINUS SIGN}2", [1234.5, -2]),
        ("id,x\na,1e3\nb,2.5\nTotal,1002.5", [1000, 2.5]),
        ("id,x\na,1\nb,2\nTotal,4", [1, 2, 4]),
    ],
)
def test_a_numbers_spelling_follows_from_its_table(tmp_path, text, expected):
    assert column(tmp_path, text).numbers("x").tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        "id;x\na;1.234\nb;5",
        "id\tx\tversion\na\t1.234\t1.1\nb\t5\t1.1",
        "id;x\na;1,234\nb;5",
        'id,x\na,"1,234"\nb,5',
    ],
)
def test_an_ambiguous_number_gets_a_message(tmp_path, text):
    with pytest.raises(
        WaygymError, match=r"line 2: x '1.234' may have its mark before decimals or between thousands"
    ):
        column(tmp_path, text).numbers("x")


def test_an_id_that_became_a_number_is_found_unless_it_could_be_two(tmp_path):
    table = column(tmp_path, "id;x\n7,0;1.000\n1E+03;1\n1.000;1")
    assert table.positions("id", [7, 1000], "the nodes").tolist() == [0, 1, 1]
    with pytest.raises(WaygymError, match=r"line 2: x '1\.000' is not an id"):
        table.positions("x", [1, 1000], "the nodes")


def test_an_ambiguous_date_gets_a_message_unless_the_data_settles_it(tmp_path, village):
    with pytest.raises(WaygymError, match="line 2: x '03/04/2024' may have its day or its month first"):
        column(tmp_path, "id,x\na,03/04/2024\nb,05/04/2024").times("x")
    assert str(column(tmp_path, "id,x\na,03/04/2024\nb,13/04/2024").times("x")[0]) == "2024-04-03T00:00:00"
    with pytest.raises(WaygymError, match="is not a time"):
        column(tmp_path, "id,x\na,04/13/2024\nb,13/04/2024").times("x")
    for departure in ("07/03/2024 08:00", "3/7/2024 8:00"):
        (tmp_path / "queries.csv").write_text(f"source,target,departure\nA,B,{departure}")
        assert read_queries(tmp_path / "queries.csv", load_traffic(village)).departures == [
            3 * 86400 + 8 * 3600
        ]


def test_lines_are_counted_through_a_wrapped_cell_and_a_stray_quote_is_named(tmp_path):
    with pytest.raises(WaygymError, match="line 4: x 'two'"):
        column(tmp_path, 'id,x,note\na,1,"one\nmore"\nb,two,').numbers("x")
    with pytest.raises(WaygymError, match="line 2: a quote opens here"):
        column(tmp_path, 'id,x,note\na,1,"big\nb,2,\nc,3,"small')


@pytest.mark.parametrize(
    "spell",
    [
        lambda seconds: f"{seconds / 86400 + 25569:.8f}",
        lambda seconds: pd.Timestamp(seconds, unit="s", tz=f"Etc/GMT{seconds // 600 % 5 - 2:+}").isoformat(),
    ],
)
def test_visits_keep_their_order_and_stays(resort, spell):
    clean = tour(resort)
    edit(resort / "traj.csv", lambda text: re.sub(r"\d{10}", lambda found: spell(int(found[0])), text))
    assert tour(resort) == clean


@pytest.mark.parametrize(
    ("pattern", "new", "message"),
    [
        (r"\d{10}", "1.4E+09", "too coarse"),
        (r"\d{10}", "2014-05-13", "too coarse"),
        ("u1", "1.23457E+11", "was rounded"),
    ],
)
def test_digits_that_a_spreadsheet_has_lost_are_missed(resort, pattern, new, message):
    edit(resort / "traj.csv", lambda text: re.sub(pattern, new, text))
    with pytest.raises(WaygymError, match=message):
        load_trajectories(resort)


def test_visits_may_have_dates_for_unix_seconds(resort):
    clean = tour(resort)
    edit(
        resort / "traj.csv",
        lambda text: re.sub(r"\d{10}", lambda n: f"{pd.Timestamp(int(n[0]), unit='s'):%d/%m/%Y %X}", text),
    )
    assert tour(resort) == clean


@pytest.mark.parametrize(("first_day", "hour", "speed"), [("2024-03-29", 2, np.nan), ("2024-10-25", 2, 50)])
def test_a_clock_change_leaves_a_gap_or_a_mean(village, first_day, hour, speed, recwarn):
    times = pd.date_range(first_day, periods=4 * 48, freq="30min", tz="Europe/Copenhagen", name="timestamp")
    summer = np.array([bool(time.dst()) for time in times])
    pd.DataFrame({"AB": np.where(summer, 60, 40)}, times).sample(frac=1, random_state=0).to_csv(
        village / "speeds.csv"
    )
    readings = load_traffic(village).readings[:, 0]
    changed = 2 * 48 + 2 * hour
    assert np.array_equal(readings[changed : changed + 2], [speed, speed], equal_nan=True)
    assert {readings[changed - 1], readings[changed + 2]} == {40, 60}
    assert ["2 row(s) repeat a time" in str(warning.message) for warning in recwarn] == [True] * (speed == 50)
