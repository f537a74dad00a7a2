import json

import pytest

TRIP = ["--source", "A", "--target", "C", "--departure", "2024-03-07T08:10"]


def test_solve_prints_and_saves_a_route_in_the_users_ids(waygym, village, tmp_path):
    command = ["solve", "route", "--data", village, "--method", "oracle", *TRIP, "--out", tmp_path / "out"]
    result = json.loads(waygym(*command, "--json")[1])
    assert result["path"] in (["A", "B", "C"], ["A", "D", "C"])
    assert result["predicted_s"] == result["real_s"] == result["oracle_s"]
    assert json.loads((tmp_path / "out" / "solution.json").read_text())["links"] == result["links"]
    assert (tmp_path / "out" / "map.png").stat().st_size > 10_000
    assert "already exists" in waygym(*command)[2]


def test_solve_needs_no_data(waygym):
    code, out, _ = waygym("solve", "route", "--source", 0, "--target", 143, "--departure", "2024-01-17T08:00")
    assert code == 0
    assert "(simulated)" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "E"], "no road leads from A to E"),
        (["--target", "Z"], "has no node 'Z'"),
        (["--method", "waze"], "unknown route method 'waze'"),
        (["--method", "ridge+luck"], "unknown heuristic 'luck'"),
        (["--split-days", "9,9,9"], "cannot be split"),
        (["--checkpoint", "nowhere"], "not a folder that `waygym train route` has filled"),
    ],
)
def test_bad_input_gets_a_message(waygym, village, options, message):
    code, out, errors = waygym("solve", "route", "--data", village, *TRIP, *options)
    assert (code, out) == (2, "")
    assert message in errors


def test_eval_gives_every_table_and_both_figures(waygym, village, tmp_path):
    options = ["--tables", "2,3,4,5,6", "--effort", 0.004, "--per-class", 1, "--out", tmp_path / "out"]
    code, out, _ = waygym("eval", "route", "--data", village, *options)
    assert code == 0
    assert all(title in out for title in ("Table 2", "Table 3", "Table 4", "Tables 5 and 6"))
    saved = json.loads((tmp_path / "out" / "results.json").read_text())
    assert {"data", "method", "n", "length_class", "fr1", "fr2", "expanded"} <= saved["rows"][0].keys()
    assert all(saved[key] for key in ("ablations", "forecasts", "heuristics"))
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "results.json",
        "speeds.png",
        "search.png",
    }


def test_train_resume_and_use(waygym, village, tmp_path):
    command = ["train", "route", "--out", tmp_path / "run", "--json"]
    result = json.loads(waygym(*command, "--data", village, "--effort", 0.004, "--episodes", 32)[1])
    assert (result["episodes"], [*result["fitting_seconds"]]) == (32, ["nasf"])
    assert "already exists" in waygym(*command)[2]
    result = json.loads(waygym(*command, "--resume", "--episodes", 64)[1])
    assert (result["episodes"], result["fitting_seconds"]) == (64, {})

    solve = ["solve", "route", "--checkpoint", tmp_path / "run", "--method", "agent"]
    assert json.loads(waygym(*solve, "--data", village, *TRIP, "--json")[1])["path"][-1] == "C"
    assert "cannot use" in waygym(*solve, "--source", 0, "--target", 9, "--departure", "2024-01-17")[2]
