"""Saved comparisons, as tables with intervals."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ...problems.errors import WaygymError
from ...problems.files import read_json
from .formats import Estimate, Table, differences


class Layout(NamedTuple):
    labels: tuple[str, ...]
    metrics: dict[str, tuple[str, int]]
    """From a heading to the row's key, with a point before a key within a key, and the digits."""
    caption: str


POOLED = "Runs that differ only in their seed are pooled, and ± is then over them."
ROUTES = Layout(
    ("data", "length_class"),
    {"queries": ("n", 0), "FR1": ("fr1", 3), "FR2": ("fr2", 5), "expanded": ("expanded", 1)},
    f"FR1 and FR2 are fractions, and ± is a 95% interval over the days. {POOLED}",
)
LAYOUTS = {
    ("transit", "rows"): Layout(
        ("data", "objective"),
        {
            "seeds": ("n", 0),
            "feasible": ("feasible_share", 2),
            "ATT": ("att", 2),
            "paper's ATT": ("paper.att", 2),
        }
        | {"RTT": ("rtt", 0), "paper's RTT": ("paper.rtt", 0)}
        | {name: (name, 2) for name in ("d0", "d1", "d2", "dun")},
        f"Times are in minutes, and ± is a 95% interval over the seeds. {POOLED}",
    ),
    ("route", "rows"): ROUTES,
    ("route", "ablations"): ROUTES,
    ("route", "forecasts"): Layout(
        ("data",),
        {f"{minutes} min": (f"mae.{minutes}", 2) for minutes in (5, 15, 30, 60)},
        "The mean absolute error in km/h.",
    ),
    ("route", "heuristics"): Layout(
        ("data", "length_class"),
        {
            "queries": ("n", 0),
            "AEE": ("aee", 2),
            "OE": ("oe", 3),
            "OP": ("op", 3),
            "expanded": ("expanded", 1),
        },
        "AEE is in minutes, and OE and OP are fractions.",
    ),
    ("tour", "rows"): Layout(
        ("data", "subset"),
        {"queries": ("n", 0), "F1": ("f1", 3), "poster's F1": ("paper.f1", 3)}
        | {"pairs-F1": ("pairs_f1", 3), "poster's pairs-F1": ("paper.pairs_f1", 3)},
        f"± is a 95% interval over the users. PersTour and bayes-user see the user. {POOLED}",
    ),
}


def evaluation_tables(paths: Iterable[Path]) -> list[Table]:
    results = []
    for path in paths:
        results.append(read_json(path))
        if not {"problem", "protocol", "rows"} <= results[-1].keys():
            raise WaygymError(f"{path} was not written by `waygym eval --out` or `waygym reproduce`")
    tables = []
    for (problem, key), layout in LAYOUTS.items():
        if chosen := [result for result in results if result["problem"] == problem and result.get(key)]:
            name = problem if key == "rows" else f"{problem}-{key}"
            tables.append(Table(name, layout.caption, _rows(chosen, key, layout)))
    return tables


def _rows(results: list[dict[str, Any]], key: str, layout: Layout) -> list[dict[str, Any]]:
    groups: dict[tuple[Any, ...], dict[Any, dict[str, Any]]] = defaultdict(dict)
    for result, apart in zip(results, differences([result["protocol"] for result in results]), strict=True):
        for row in result[key]:
            run = result["runs"].get(row["method"], {})
            labels = tuple(row[label] for label in layout.labels)
            family = (labels, apart, result["data"].get(row["data"]), run.get("recipe", row["method"]))
            # Two answers under one name, as from a function that was changed, each keep a line.
            version = 0
            while not _agrees(groups[*family, version].setdefault(run.get("seed"), row), row, layout):
                version += 1
    rows = []
    for (labels, apart, *_), members in groups.items():
        names = [row["method"] for row in members.values()]
        method = names[0] if len(names) == 1 else f"{_pattern(names)} ({len(names)} runs)"
        cells = dict(zip(layout.labels, labels, strict=True)) | {"method": method, "protocol": apart}
        for heading, (metric, digits) in layout.metrics.items():
            values = [_value(row, metric) for row in members.values()]
            estimate = Estimate.over(values, digits)
            if estimate and (len(values) == 1 or metric == "n"):
                estimate = estimate._replace(margin=next(iter(members.values())).get(f"{metric}_margin"))
            cells[heading] = estimate
        rows.append(cells)
    return rows


def _pattern(names: list[str]) -> str:
    start = os.path.commonprefix(names)  # noqa: RUF071 (it is to go by characters)
    end = os.path.commonprefix([name[len(start) :][::-1] for name in names])[::-1]  # noqa: RUF071
    return f"{start}*{end}" if start or end else " + ".join(names)


def _agrees(a: dict[str, Any], b: dict[str, Any], layout: Layout) -> bool:
    return all(_value(a, metric) == _value(b, metric) for metric, _ in layout.metrics.values())


def _value(row: Any, metric: str) -> float | None:
    if metric.startswith("paper.") and not row.get("as_in_paper", True):
        return None
    for key in metric.split("."):
        row = row and row.get(key)
    return row
