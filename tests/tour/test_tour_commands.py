import json

import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.tour import load_trajectories

CHEN = {
    "poi-Spa.csv": "poiID,poiCat,poiLat,poiLon\n"
    "10,Park,50,5\n9,Museum,50.01,5\n3,park,50,5.01\n7,Park,50.1,5\n",
    "traj-Spa.csv": "userID,trajID,poiID,startTime,endTime,#photo\n"
    "ann,1,3,500,600,2\nann,1,9,100,130,2\nann,1,10,500,500,1\nann,1,9,900,900,1\nbo,2,7,5,5,1\n",
}
LIM = {
    "POI-Spa.csv": "poiID;poiName;lat;long;theme\n10;Old_Caf%C3%A9;50;5;Park\n9;B;50.01;5;Museum\n"
    "3;C;50;5.01;Park\n7;D;50.1;5;Park\n",
    "userVisits-Spa.csv": '"userID";"dateTaken";"poiID";"seqID"\n'
    '"ann";600;3;1\n"ann";100;9;1\n"ann";500;3;1\n'
    '"ann";130;9;1\n"ann";500;10;1\n"bo";5;7;2\n',
}
QUERY = ["--start", 1, "--end", 2, "--length", 5]


def folder_of(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(("files", "photos"), [(CHEN, [3, 2, 1, 1]), (LIM, [2, 2, 1, 1])])
def test_both_formats_go_by_time_then_id_and_merge_a_revisit(files, photos, tmp_path):
    city = load_trajectories(folder_of(files, tmp_path))
    assert [city.sights.named(city[index]) for index in (0, 1)] == [(9, 3, 10), (7,)]
    assert (city.visits.seconds.tolist(), city.visits.photos.tolist()) == ([30, 100, 0, 0], photos)
    assert city.sights.describe(3) == ("10 (Old Café)" if files is LIM else "10 (park)")
    assert len(city.sights.categories) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bo,2,7", "bo,2,8", "line 6: poiid '8' is not an id in the table of POIs"),
        ("bo,2,7", "bo,1,7", "belongs to another user"),
        ("500,600", "500,400", "lies before starttime"),
        ("500,600", "500,1700000000000", "not in Unix seconds"),
        ("trajID", "trip", "needs a header with the columns"),
    ],
)
def test_a_fault_is_named(old, new, message, tmp_path):
    with pytest.raises(WaygymError, match=message):
        load_trajectories(folder_of({name: text.replace(old, new) for name, text in CHEN.items()}, tmp_path))


def test_solve_gives_several_tours_and_a_map(waygym, tmp_path):
    result = json.loads(waygym("solve", "tour", *QUERY, "--tours", 3, "--out", tmp_path, "--json")[1])
    assert (len(result["tours"]), result["tours"][0], result["simulated"]) == (3, result["tour"], True)
    assert {path.name for path in tmp_path.iterdir()} == {
        "solution.json",
        "solution.csv",
        "solution.geojson",
        "map.png",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--end", 99], "has no POI '99'"),
        (["--length", 31], "too few for a tour of 31"),
        (["--length", 1], "at least 2"),
        (["--method", "rank", "--tours", 2], "only bayes"),
        (["--user", 1], "--user goes with bayes-user"),
        (["--hours", 2], "--hours goes with perstour"),
        (["--method", "bayes-user", "--user", "zoe"], "has no user 'zoe'"),
        (["--method", "perstour", "--hours", 0.001], "alone take"),
    ],
)
def test_bad_input_gets_a_message(waygym, options, message):
    code, out, errors = waygym("solve", "tour", *QUERY, *options)
    assert (code, out) == (2, "")
    assert message in errors


def test_eval_gives_the_tables_and_the_figures(waygym, tmp_path):
    code, out, _ = waygym("eval", "tour", "--data", "generated-12-80", "--out", tmp_path)
    assert code == 0
    assert "a time budget made from the answer" in out
    rows = json.loads((tmp_path / "results.json").read_text())["rows"]
    assert len(rows) == 11
    assert {"data", "method", "n", "f1", "pairs_f1"} <= rows[0].keys()
    assert len([*tmp_path.glob("*.png")]) == 3


def test_trained_weights_are_scored_only_on_what_they_have_not_seen(waygym, tmp_path):
    result = json.loads(
        waygym("train", "tour", "--out", tmp_path, "--episodes", 8000, "--no-warm-up", "--json")[1]
    )
    assert result["validation_cost"] < result["history"][0]["validation_cost"] - 0.05
    command = ["eval", "tour", "--methods", "agent,bayes", "--checkpoint", tmp_path, "--limit", 5]
    assert "--subset test" in waygym(*command, "--subset", "all")[2]
    assert "Only the test split" in waygym(*command)[1]
    assert waygym(*command, "--subset", "test")[0] == waygym(*command, "--data", "generated-12-80")[0] == 0
