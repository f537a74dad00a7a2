"""Maps of networks."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..pictures import frame_of, spread
from .city import City, Network
from .problem import Problem
from .scoring import score

MOST_LABELLED_STOPS = 130
PALETTE = [
    colormaps["tab20"](index) for index in (0, 2, 4, 6, 8, 10, 12, 16, 18, 1, 3, 5, 7, 9, 11, 13, 17, 19)
]
MARGIN = 0.04  # Of the city's longer side.
WIDEST_CITY = 10  # In degrees.
MAP_POINTS = 470  # The map's width on the page.


def draw_map(problem: Problem, network: Network, in_progress: int | None = None) -> Figure:
    """Routes that share a street run side by side. The route with the index `in_progress` is black."""
    city, result = problem.city, score(problem, network)
    xy = _on_a_plane(city)
    xy = (xy - xy.min(axis=0)) / (np.ptp(xy, axis=0).max() or 1)
    xy = spread(xy, 1.15 * _stop_width(len(xy)) / MAP_POINTS)
    routes = [city.positions(route) for route in network]
    figure = Figure(figsize=(7.2, 7.6), dpi=100)
    axes = figure.add_axes((0.02, 0.04, 0.96, 0.88), aspect="equal")
    axes.set_axis_off()
    streets = np.argwhere(np.triu(np.isfinite(city.minutes)))
    axes.add_collection(LineCollection(list(xy[streets]), colors="0.85", linewidths=0.9, zorder=1))
    _draw_routes(axes, xy, routes, in_progress)
    _draw_stops(axes, city, xy, routes)
    (west, south), (east, north) = xy.min(axis=0) - MARGIN, xy.max(axis=0) + MARGIN
    axes.set(xlim=(west, east), ylim=(south, north))

    trips = f"average trip {result.att:.2f} min" if np.isfinite(result.att) else "some trips have no path"
    verdict = "" if result.feasible or in_progress is not None else ", infeasible"
    heading = f"{city.name}: {len(network)} of {problem.limits}"
    figure.suptitle(f"{heading}\n{trips}, route time {result.rtt:.0f} min{verdict}", parse_math=False)
    key = "Red rings are stops on no route." + ("" if city.terminal.all() else " Squares are terminals.")
    figure.text(0.5, 0.015, f"Grey lines are streets. {key}", ha="center", color="0.4", size=9)
    return figure


def draw_frame(problem: Problem, network: Network, in_progress: int | None = None) -> np.ndarray:
    return frame_of(draw_map(problem, network, in_progress))


def save_map(problem: Problem, network: Network, path: str | Path) -> None:
    draw_map(problem, network).savefig(path, dpi=150)


def _on_a_plane(city: City) -> np.ndarray:
    """Degrees of longitude narrow toward the poles. The Mumford cities' are far too wide apart to be real."""
    real = city.degrees and np.ptp(city.xy, axis=0).max() < WIDEST_CITY and abs(city.xy[0, 1]) < 90
    return city.xy * (np.cos(np.radians(city.xy[:, 1].mean())), 1) if real else city.xy


def _stop_width(stops: int) -> float:
    return min(100 / np.sqrt(stops), 17)


def _draw_routes(axes: Axes, xy: np.ndarray, routes: list[list[int]], in_progress: int | None) -> None:
    users: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, route in enumerate(routes):
        for a, b in pairwise(route):
            users[min(a, b), max(a, b)].append(index)
    widest_band, widest_lane = 75 / np.sqrt(len(xy)), min(16 / np.sqrt(len(xy)), 3)
    segments, colours, widths = [], [], []
    for (a, b), indices in users.items():
        lane = min(widest_lane, widest_band / len(indices))
        along = xy[b] - xy[a]
        across = np.array([-along[1], along[0]]) / (np.hypot(*along) or 1) * lane / MAP_POINTS
        for place, index in enumerate(indices):
            segments.append(xy[[a, b]] + across * (place - (len(indices) - 1) / 2))
            colours.append("black" if index == in_progress else PALETTE[index % len(PALETTE)])
            widths.append(0.85 * lane)
    axes.add_collection(LineCollection(segments, colors=colours, linewidths=widths, zorder=2))


def _draw_stops(axes: Axes, city: City, xy: np.ndarray, routes: list[list[int]]) -> None:
    served = np.isin(np.arange(len(city)), [stop for route in routes for stop in route])
    width = _stop_width(len(city))
    square = city.terminal & ~city.terminal.all()
    for marker, chosen in (("s", square), ("o", ~square)):
        rings = ["0.25" if on_a_route else "red" for on_a_route in served[chosen]]
        x, y = xy[chosen].T
        axes.scatter(x, y, width**2, "white", marker=marker, edgecolors=rings, linewidths=0.9, zorder=3)
    if len(city) <= MOST_LABELLED_STOPS:
        for stop, (x, y) in zip(city.ids, xy, strict=True):
            axes.text(x, y, str(stop), size=0.48 * width, ha="center", va="center_baseline", parse_math=False)
