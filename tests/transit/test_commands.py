import json

import pytest
from matplotlib.image import imread

METRICS = {"routes", "feasible", "att", "rtt", "d0", "d1", "d2", "dun"}


def test_what_solve_saves_scores_the_same(waygym, town, tmp_path):
    out = tmp_path / "plan"
    command = ("solve", "transit", "--data", town, "--method", "lp", "--json", "--out", out)
    code, printed, _ = waygym(*command)
    solved = json.loads(printed)
    assert (code, solved["feasible"], solved["candidates"]) == (0, True, 1)
    assert solved["seconds"] > 0
    assert imread(out / "map.png").std() > 0.01
    for file in ("routes.txt", "solution.json"):
        scored = json.loads(waygym("score", "transit", "--data", town, out / file, "--json")[1])
        assert {key: scored[key] for key in METRICS} == {key: solved[key] for key in METRICS}
    assert "already exists" in waygym(*command)[2]


def test_score_judges_a_folder_by_the_given_limits_only(waygym, town, tmp_path):
    (tmp_path / "routes").write_text("A-B-C-D-E\n")
    command = ("score", "transit", "--data", town, tmp_path / "routes")
    assert ": feasible" in waygym(*command)[1]
    assert "route 1 has 5 stops, not 2 to 4" in waygym(*command, "--max-stops", 4)[1]
    assert json.loads(waygym(*command, "--time-unit", "hours", "--json")[1])["rtt"] == 630


def test_no_path_is_null_in_json(waygym, town, tmp_path):
    (tmp_path / "routes").write_text("A-B\n")
    result = json.loads(waygym("score", "transit", "--data", town, tmp_path / "routes", "--json")[1])
    assert (result["att"], result["dun"], result["feasible"]) == (None, 100, False)


def test_eval_prints_the_paper_beside_ours(waygym, public_data):
    command = ("eval", "transit", "--data", "mumford0,mandl", "--methods", "lp,random")
    assert "16.60" in waygym(*command)[1]
    assert "16.60" not in waygym(*command, "--routes", 11)[1]
    rows = json.loads(waygym(*command, "--seeds", 2, "--json")[1])["rows"]
    assert [row["objective"] for row in rows] == ["passenger"] * 4 + ["operator"] * 4
    assert all(row.keys() >= METRICS | {"data", "method"} and row["n"] == 2 for row in rows)
    assert rows[0]["att_sd"] == 0 < rows[1]["att_sd"]


def test_train_resume_and_solve_with_the_result(waygym, town, tmp_path):
    command = ("train", "transit", "--out", tmp_path / "run", "--json")
    code, printed, progress = waygym(*command, "--data", town, "--episodes", 32, "--baseline", "value")
    assert (code, json.loads(printed)["episodes"]) == (0, 32)
    assert "32/32" in progress
    assert json.loads(waygym(*command, "--resume", "--episodes", 64)[1])["episodes"] == 64
    solved = waygym("solve", "transit", "--data", town, "--method", "lp", "--checkpoint", tmp_path / "run")
    assert ": feasible" in solved[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve transit --method magic", "unknown transit method 'magic'"),
        ("solve transit --objective both", "unknown objective 'both'"),
        ("solve transit --routes 1 --max-stops 3", "can connect at most 3 of the 5 stops"),
        ("solve transit --seconds -1", "seconds must be above 0"),
        ("solve transit --method lp --checkpoint nowhere.pt", "no checkpoint at nowhere.pt"),
        ("solve transit --checkpoint some.pt", "anneal uses no checkpoint"),
        ("score transit nowhere.txt", "cannot read nowhere.txt"),
        ("train transit --out run --device tpu", "no device 'tpu'"),
        ("train transit --out run --batch-size 7", "must be a multiple of rollouts"),
    ],
)
def test_bad_input_gets_one_line(waygym, town, monkeypatch, arguments, message):
    monkeypatch.chdir(town.parent)
    code, printed, error = waygym(*arguments.split(), "--data", town)
    assert (code, printed, error.count("\n")) == (2, "", 1)
    assert message in error


def test_solve_anneals_by_default_and_keeps_routes(waygym, town, tmp_path):
    (tmp_path / "keep").write_text("E-A")
    command = ("solve", "transit", "--data", town, "--objective", "operator", "--json")
    free, bound = (json.loads(waygym(*command, *extra)[1]) for extra in ((), ("--keep", tmp_path / "keep")))
    assert (free["method"], free["rtt"], free["lower_bound"], free["gap"]) == ("anneal", 10.5, 10.5, 0)
    assert (bound["routes"][0], bound["rtt"]) == (["E", "A"], 6 + 3.5 + 4 + 1)


def test_pareto_saves_a_plot_and_networks_that_rescore(waygym, public_data, tmp_path):
    command = ("pareto", "transit", "--data", "mandl", "--runs", 5, "--iterations", 20_000, "--out", tmp_path)
    points = json.loads(waygym(*command, "--json")[1])["points"]
    assert len(points) == 5
    assert imread(tmp_path / "front.png").std() > 0.01
    for point in points:
        scored = json.loads(
            waygym("score", "transit", "--data", "mandl", tmp_path / point["file"], "--json")[1]
        )
        assert (scored["feasible"], scored["att"], scored["rtt"]) == (True, point["att"], point["rtt"])


def test_reproduce(waygym, public_data, tmp_path):
    command = (
        "reproduce",
        "transit",
        "--data",
        "mumford0",
        "--seeds",
        2,
        "--iterations",
        20,
        "--out",
        tmp_path,
    )
    printed = waygym(*command)[1]
    assert all(part in printed for part in ("14.13*", "illegal networks", "±", "reaches the plain run"))
    assert imread(tmp_path / "races.png").std() > 0.01
    saved = json.loads((tmp_path / "results.json").read_text())
    assert (len(saved["rows"]), len(saved["catch_up"])) == (10, 4)
    assert saved["catch_up"][0]["shares"] == [0, 0]
    assert "14.13" in (tmp_path / "transit.tex").read_text()
    assert "other settings" in waygym(*command, "--experiment", "learning")[2]
    rows = json.loads(waygym(*command, "--experiment", "learning", "--json", "--out", tmp_path / "b")[1])[
        "rows"
    ]
    assert {"anneal", "anneal + lp start", "anneal + random move"} < {row["method"] for row in rows}


def test_demo(waygym, tmp_path):
    code, printed, _ = waygym("demo", "--out", tmp_path, "--episodes", 512)
    costs = [
        float(line.split()[-1])
        for line in printed.splitlines()
        if line.strip()[:1].isdigit() and ". " not in line
    ]
    assert code == 0
    assert costs[-1] < costs[0]
    assert "generated" in printed
    assert imread(tmp_path / "transit.png").std() > 0.01


def test_bench_measures_every_line(waygym, public_data):
    rows = json.loads(waygym("bench", "--seconds", 0.01, "--streets", "town-400", "--json")[1])["rows"]
    assert {row["unit"] for row in rows} >= {"s", "steps/s", "episodes/s", "networks/s", "queries/s"}
    assert all(row["value"] > 0 for row in rows)
