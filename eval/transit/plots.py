"""Figures of the harness's results."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...problems.transit import Problem
from .harness import TARGETS, Outcome, Row
from .head_start import curves, races

AXIS_LABELS = {"att": "average trip time (min)", "rtt": "route time (min)"}


def plot_front(problem: Problem, front: Sequence[Outcome], path: Path) -> None:
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.add_subplot(xlabel=AXIS_LABELS["rtt"], ylabel=AXIS_LABELS["att"])
    points = [(outcome.score.rtt, outcome.score.att) for outcome in front]
    axes.plot(*zip(*points, strict=True), "o-", markersize=5)
    for number, point in enumerate(points, start=1):
        axes.annotate(str(number), point, xytext=(4, 5), textcoords="offset points", size=8, color="0.3")
    axes.set_title(
        f"{problem.city.name}, {problem.limits}: the networks that no other beats", parse_math=False
    )
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=130)


def plot_races(rows: Sequence[Row], path: Path) -> None:
    """The paper's Figure 3, with a panel for each city and objective."""
    found = [race for race in races(rows) if race.neural.method == "nihh"]
    objectives = len({race.neural.problem.objective for race in found})
    figure = Figure(
        figsize=(max(3.2 * len(found) / objectives, 7), 2.8 * objectives + 0.7), layout="constrained"
    )
    shares = np.linspace(0, 1, 1001)
    for axes, race in zip(
        figure.subplots(objectives, len(found) // objectives, squeeze=False).flat, found, strict=True
    ):
        problem = race.neural.problem
        for row, style, label in (
            (race.plain, "C1--", "plain start (phh)"),
            (race.neural, "C0-", "neural start (nihh)"),
        ):
            values = curves(row, shares)
            axes.plot(100 * shares, np.median(values, axis=0), style, label=label)
            axes.fill_between(
                100 * shares, values.min(axis=0), values.max(axis=0), color=style[:2], alpha=0.2, lw=0
            )
        final = np.median(curves(race.plain, shares)[:, -1])
        axes.axhline(final, color="0.4", linestyle=":", label="plain run's final value")
        crossing = np.median(race.shares)
        axes.plot(
            [100 * crossing if crossing < np.inf else np.nan], [final], "kx", label="neural start reaches it"
        )
        axes.set(xlabel="share of the run (%)", ylabel=AXIS_LABELS[TARGETS[problem.objective]])
        axes.set_title(f"{problem.city.name}, {problem.objective}", parse_math=False)
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    figure.suptitle("Best network so far: median over the seeds, with their range")
    figure.savefig(path, dpi=110)
