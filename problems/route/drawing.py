"""Maps of searches and of speeds, as in the paper's Figs. 3 and 2."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .astar import trace
from .roads import Roads
from .traffic import Traffic
from .tree import CLOSED, EXPANDED, Tree

ROUTE_COLOURS = ("#0072b2", "#00d69a", "#cc79a7", "#56b4e9")


def draw_searches(roads: Roads, trees: Mapping[str, Tree], source: int, target: int) -> Figure:
    """One panel for each tree, under its heading."""
    figure = Figure(figsize=(6.4 * len(trees), 7), dpi=100)
    for index, (heading, tree) in enumerate(trees.items()):
        axes = figure.add_axes(((index + 0.02) / len(trees), 0.07, 0.96 / len(trees), 0.84))
        _draw_links(axes, roads, slice(None), 0.8, colors="0.85")
        searched = tree.via[tree.place == CLOSED]
        _draw_links(axes, roads, searched[searched >= 0], 1.3, colors="#d55e00", label="searched")
        x, y = roads.graph.xy[:, tree.place >= 0]
        axes.scatter(x, y, (3.5 * _width(roads)) ** 2, "#e69f00", zorder=3, label="open")
        links = np.empty(len(roads), np.int32)
        route = (
            links[trace(roads.graph, tree, target, links) :] if tree.place[target] == CLOSED else links[:0]
        )
        _draw_links(axes, roads, route, 2.5, colors=ROUTE_COLOURS[0], label="route")
        _finish(axes, roads, source, target, f"{heading}\n{tree.counts[EXPANDED]:,} nodes expanded")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="lower center", ncols=5, frameon=False)
    return figure


def draw_speeds(
    traffic: Traffic, slot: int, routes: Mapping[str, np.ndarray], source: int, target: int
) -> Figure:
    """The real speeds at departure and a quarter of an hour on, under the labelled routes' links."""
    roads, figure = traffic.roads, Figure(figsize=(13, 7.2), dpi=100, layout="constrained")
    shades, lines = Normalize(0.2, 1.1), None
    later = min(slot + max(900 // traffic.slot_seconds, 1), len(traffic) - 1)
    free_flow = np.quantile(traffic.profile[0], 0.85, axis=0)
    for axes, shown in zip(figure.subplots(1, 2), (slot, later), strict=True):
        share = traffic.speeds[shown] / free_flow
        order = np.argsort(-share)  # The slower direction shows.
        lines = _draw_links(axes, roads, order, 1.2, array=share[order], cmap="YlOrRd_r", norm=shades)
        for index, (label, links) in enumerate(routes.items()):
            style = {"colors": ROUTE_COLOURS[index % len(ROUTE_COLOURS)], "label": label, "zorder": 3}
            _draw_links(axes, roads, links, 2.2 * (len(routes) - index) / _width(roads), **style)
        _finish(
            axes, roads, source, target, f"{traffic.time(shown * traffic.slot_seconds):%a %d %b %Y %H:%M}"
        )
    figure.suptitle(traffic.name, parse_math=False)
    assert lines
    figure.colorbar(lines, ax=figure.axes, shrink=0.6, label="speed, as a share of the link's free flow")
    key = figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return figure


def _width(roads: Roads) -> float:
    return float(np.clip(40 / len(roads) ** 0.5, 0.7, 2.0))


def _ends(roads: Roads, links: Any) -> list[np.ndarray]:
    graph = roads.graph
    return list(graph.xy.T[np.column_stack([graph.tail[links], graph.head[links]])])


def _draw_links(axes: Axes, roads: Roads, links: Any, weight: float, **style: Any) -> LineCollection:
    lines = LineCollection(_ends(roads, links), linewidths=weight * _width(roads), capstyle="round", **style)
    axes.add_collection(lines)
    return lines


def _finish(axes: Axes, roads: Roads, source: int, target: int, heading: str) -> None:
    for node, marker, size, label in ((source, "o", 90, "source"), (target, "*", 260, "target")):
        x, y = roads.graph.xy[:, node]
        axes.scatter(x, y, size, "black", marker=marker, edgecolors="white", zorder=4, label=label)
    axes.set_title(heading, parse_math=False)
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
