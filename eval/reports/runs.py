"""Runs, grouped over their seeds: a table and learning curves."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...problems.errors import WaygymError
from ..intervals import margin
from ..run_logs import cut_short_at, read_log
from .formats import Estimate, Table, differences

CAPTION = (
    "A cost is minus the mean return on held-out instances, and ± its 95% interval over the seeds. "
    "The best validation also chose the checkpoint; the test did not."
)
ONE_CITY = " A transit run on one city is validated and tested on that same city."
COLUMNS = 3
PROBLEMS = ("transit", "route", "tour")


@dataclass(frozen=True)
class Record:
    path: Path
    about: dict[str, Any]
    entries: list[dict[str, Any]]

    @property
    def curve(self) -> np.ndarray:
        """The episodes, and the validation cost after them."""
        return np.array(
            [(e["episodes"], e["validation_cost"]) for e in self.entries if "validation_cost" in e]
        ).T

    @property
    def facts(self) -> dict[str, Any]:
        """The latest of each."""
        return {name: value for entry in (self.about, *self.entries) for name, value in entry.items()}


Groups = dict[str, dict[str, list[Record]]]
"""By task, whose costs can be compared, and then by the way of training."""


def group_runs(paths: Iterable[Path]) -> Groups:
    tasks: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    records = [Record(path, *read_log(path)) for path in paths]
    for record in sorted(
        records, key=lambda record: PROBLEMS.index(record.about["config"]["task"]["problem"])
    ):
        config, sums = record.about["config"], sorted(record.about["data"].values())
        task = config["task"] | {"checksum": "+".join(each[:8] for each in sums)}
        training = {name: value for name, value in config["training"].items() if name not in ("seed", "test")}
        training["cut_short_at"] = cut_short_at(config, record.facts["episodes"])
        seeds = tasks[json.dumps(task)][json.dumps(training)]
        for twin in (other for other in seeds if other.about["seed"] == record.about["seed"]):
            raise WaygymError(f"{twin.path.parent} and {record.path.parent} are one run twice; leave one out")
        seeds.append(record)
    return {title: _labelled(ways, "algo") for title, ways in _labelled(tasks, "problem").items()}


def runs_table(groups: Groups) -> Table:
    rows = []
    for task, ways in groups.items():
        for way, records in ways.items():
            facts = [record.facts for record in records]
            costs = {
                "best validation": [record.curve[1].min() for record in records],
                "masked random": [fact["random_cost"] for fact in facts],
                "test": [fact.get("test_cost") for fact in facts],
                "masked random on test": [fact.get("random_test_cost") for fact in facts],
            }
            row = {"task": task, "training": way, "seeds": len(records)}
            row["episodes"] = min(fact["episodes"] for fact in facts)
            row["seconds"] = round(float(np.mean([fact["seconds"] for fact in facts])))
            rows.append(row | {name: Estimate.over(values, 3) for name, values in costs.items()})
    tasks = [records[0].about["config"]["task"] for ways in groups.values() for records in ways.values()]
    one_city = any(task["problem"] == "transit" and task["data"] for task in tasks)
    return Table("runs", CAPTION + ONE_CITY * one_city, rows)


def plot_curves(groups: Groups, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, LogFormatter

    columns, rows = min(len(groups), COLUMNS), -(-len(groups) // COLUMNS)
    key_inches = 0.2 * max(map(len, groups.values()))
    figure = Figure(figsize=(max(4.6 * columns, 7), (4.2 + key_inches) * rows), layout="constrained")
    for index, (task, ways) in enumerate(groups.items(), start=1):
        axes = figure.add_subplot(rows, columns, index, xlabel="episodes", ylabel="validation cost")
        chance = float(np.mean([record.about["random_cost"] for seeds in ways.values() for record in seeds]))
        lines, means = [], [np.array([chance])]
        for number, records in enumerate(ways.values()):
            episodes, costs = _aligned(records)
            mean, spread = costs.mean(axis=0), np.array([margin(column) or 0.0 for column in costs.T])
            style: dict[str, Any] = {
                "color": f"C{number % 10}",
                "linestyle": ("-", "-.", ":")[number // 10 % 3],
            }
            lines += axes.plot(episodes, mean, marker=".", **style)
            axes.fill_between(episodes, mean - spread, mean + spread, color=style["color"], alpha=0.18, lw=0)
            means.append(mean)
        lines.append(axes.axhline(chance, color="0.35", linestyle="--"))
        labels = [f"{way} ({len(seeds)} seed{'s' * (len(seeds) > 1)})" for way, seeds in ways.items()]
        key = axes.legend(
            lines, [*labels, "masked random"], loc="upper center", bbox_to_anchor=(0.5, -0.16), frameon=False
        )
        for text in key.get_texts():
            text.set(parse_math=False, fontsize=9)
        low, high = np.concatenate(means).min(), np.concatenate(means).max()
        if 0 < 8 * low < high:  # An untrained policy must not flatten the rest.
            axes.set(yscale="log", ylim=(low / 1.3, high * 1.3))
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
        elif low < high:
            axes.set_ylim(low - 0.15 * (high - low), high + 0.15 * (high - low))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.set_title(task, parse_math=False, size=11, wrap=len(task) > 60 and "$" not in task)
        axes.grid(alpha=0.3)
    figure.suptitle(
        "The greedy policy on the validation instances: mean and 95% interval over the seeds", size=11
    )
    figure.savefig(path, dpi=110)


def _aligned(records: list[Record]) -> tuple[np.ndarray, np.ndarray]:
    """At the validations of the shortest run. PPO's fall at slightly other counts for each seed."""
    episodes = min((record.curve[0] for record in records), key=np.max)
    return episodes, np.array([np.interp(episodes, *record.curve) for record in records])


def _labelled(by_settings: dict[str, Any], kind: str) -> dict[str, Any]:
    """Each under its kind, and whatever sets it apart from others of that kind."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for key in by_settings:
        kinds[json.loads(key)[kind]].append(key)
    labelled = {}
    for name, keys in kinds.items():
        settings = [*map(json.loads, keys)]
        if len({str(each.get("data")) for each in settings}) == len(
            {each.get("checksum") for each in settings}
        ):
            settings = [each | {"checksum": None} for each in settings]  # The names say as much.
        for key, apart in zip(keys, differences(settings), strict=True):
            label = f"{name}: {apart}" if apart else name
            labelled[f"{label} ({len(labelled) + 1})" if label in labelled else label] = by_settings[key]
    return labelled
