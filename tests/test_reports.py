import csv
import json

import pytest
from matplotlib.image import imread
from scipy import stats

from waygym.eval.cells import Cells
from waygym.eval.reports import report
from waygym.eval.run_logs import write_log
from waygym.problems.errors import WaygymError
from waygym.suite.comparing import compare

AWKWARD = "=a_b $1 <x> | 50% $"


def log(folder, seed, costs, data="city", **training):
    config = {
        "task": {"problem": "transit", "data": data},
        "training": {"algo": "ppo", "seed": seed, "episodes": 20, "validate_every": 10, **training},
    }
    entries = [
        {"episodes": 10 * i + seed * (i > 0), "seconds": 1.0, "validation_cost": c}
        for i, c in enumerate(costs)
    ]
    folder.mkdir()
    write_log(
        folder / "metrics.jsonl", {"config": config, "seed": seed, "data": {}, "random_cost": 9.0}, entries
    )


def test_runs_give_a_t_interval_over_their_seeds(tmp_path):
    for seed, best in enumerate([1.0, 2.0, 4.0]):
        log(tmp_path / f"a{seed}", seed, [8.0, best, 5.0], clip=0.1)
    log(tmp_path / "b", 3, [8.0, 3.0], clip=0.1)
    log(tmp_path / "c", 0, [8.0, 3.0], data=AWKWARD, clip=0.2)
    report([tmp_path], tmp_path / "out")
    three, one, _ = csv.DictReader((tmp_path / "out" / "runs.csv").read_text().splitlines())
    low, high = stats.ttest_1samp([1, 2, 4], 0).confidence_interval()
    assert (three["training"], three["seeds"], one["best validation margin"]) == ("ppo", "3", "")
    assert one["training"] == "ppo: cut_short_at=50%"
    assert float(three["best validation"]) == pytest.approx((low + high) / 2)
    assert float(three["best validation margin"]) == pytest.approx((high - low) / 2)
    assert "| 2.333 ± 3.795 |" in (tmp_path / "out" / "runs.md").read_text("utf-8")
    assert r"& 2.333 $\pm$ 3.795 &" in (tmp_path / "out" / "runs.tex").read_text()
    assert imread(tmp_path / "out" / "curves.png").std() > 0.01
    with pytest.raises(WaygymError, match="already exists"):
        report([tmp_path], tmp_path / "out")


def test_names_stay_text_in_every_format(tmp_path):
    compare("tour", {AWKWARD: "popularity"}, limit=9, out=tmp_path)
    report([tmp_path], tmp_path)
    (row,) = csv.DictReader((tmp_path / "tour.csv").read_text().splitlines())
    assert row["method"] == f"'{AWKWARD}"
    assert float(row["pairs-F1 margin"]) > 0
    assert r"| =a\_b \$1 \<x\> \| 50% \$ |" in (tmp_path / "tour.md").read_text("utf-8")
    escaped = r"=a\_b \$1 \textless{}x\textgreater{} \textbar{} 50\% \$"
    assert escaped in (tmp_path / "tour.tex").read_text()


def test_comparisons_under_other_options_are_not_pooled(tmp_path):
    for name, transfer in (("a", 5), ("same", 5), ("b", 9)):
        compare(
            "transit",
            ["random"],
            objective="operator",
            seeds=2,
            transfer_minutes=transfer,
            out=tmp_path / name,
        )
    (table,) = report([tmp_path])
    assert [row["protocol"] for row in table.rows] == ["transfer_minutes=5", "transfer_minutes=9"]
    assert all(row["ATT"].margin > 0 for row in table.rows)


def test_cells_outlive_a_torn_line_but_not_other_settings(tmp_path):
    path = tmp_path / "cells.jsonl"
    assert Cells(path, {"a": 1}).get(lambda: [1.5], "x") == [1.5]
    path.write_text(path.read_text() + '{"key": "y", "val')
    Cells(path, {"a": 1}).get(lambda: 2, "y")
    assert Cells(path, {"a": 1}).kept == {"x": [1.5], "y": 2}
    with pytest.raises(WaygymError, match="other settings"):
        Cells(path, {"a": 2})


@pytest.mark.parametrize(
    ("problem", "options"),
    [
        ("transit", "--data generated-8 --seeds 1 --iterations 5 --threads 1"),
        ("route", "--data town --tables 2,4,5 --methods static,historical --per-class 1"),
        ("tour", "--data generated-9-80 --methods random,popularity --threads 1"),
    ],
)
def test_an_interrupted_reproduction_keeps_its_finished_cells(
    waygym, tmp_path, monkeypatch, problem, options
):
    def reproduce(out):
        return waygym("reproduce", problem, *options.split(), "--out", tmp_path / out, "--json")

    def untimed(printed):
        return [
            {k: v for k, v in row.items() if not k.endswith(("seconds", "_s"))}
            for row in json.loads(printed)["rows"]
        ]

    get, worked = Cells.get, []

    def counted(cells, work, *key):
        def once():
            worked.append(key)
            if len(worked) == 2:
                raise KeyboardInterrupt
            return work()

        return get(cells, once, *key)

    whole = untimed(reproduce("whole")[1])
    monkeypatch.setattr(Cells, "get", counted)
    assert reproduce("broken")[0] == 130
    assert untimed(reproduce("broken")[1]) == whole
    assert (worked.count(worked[0]), worked.count(worked[1])) == (1, 2)
    done = len(worked)
    assert (untimed(reproduce("broken")[1]), len(worked)) == (whole, done)
    assert all(
        (tmp_path / "broken" / f"{problem}.{ending}").stat().st_size for ending in ("md", "csv", "tex")
    )
