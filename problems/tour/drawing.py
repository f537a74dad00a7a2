"""Maps of tours."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..pictures import spread
from .counts import counts_of
from .trajectories import Trajectories

COLUMNS, TOUR_COLOUR, LABEL_INCHES = 3, "#0072b2", 0.5
SPREADING_ROUNDS = 4


def draw_tours(
    history: Trajectories, tours: Mapping[str, Sequence[int]], end: int, heading: str, whole: bool = False
) -> Figure:
    """One panel for each tour, finished or not. It also frames the first tour, or the `whole` city."""
    columns, rows = min(len(tours), COLUMNS), -(-len(tours) // COLUMNS)
    side = 6.4 if len(tours) == 1 else 4.6
    figure = Figure(figsize=(side * columns, side * rows + 0.6), dpi=100, layout="constrained")
    remoteness = np.median(history.sights.km, axis=1)
    shown = (
        np.flatnonzero(remoteness <= 4 * np.median(remoteness)).tolist()
        if whole
        else next(iter(tours.values()))
    )
    for index, (label, tour) in enumerate(tours.items(), start=1):
        axes = figure.add_subplot(rows, columns, index)
        xy = draw_pois(axes, history, [*shown, *tour, end], color="0.8")
        labelled = [*dict.fromkeys([*tour, end])]
        low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
        room = LABEL_INCHES / side * (high[0] - low[0])
        for _ in range(SPREADING_ROUNDS):  # A label that left the frame would lose its arrow.
            xy[labelled] = spread(xy[labelled], room).clip(low + room / 2, high - room / 2)
        axes.scatter(xy[[*tour], 0], xy[[*tour], 1], 1500, TOUR_COLOUR, alpha=0.12, linewidths=0)
        for a, b in pairwise(tour):
            arrow = {
                "arrowstyle": "-|>",
                "color": TOUR_COLOUR,
                "linewidth": 3.2,
                "mutation_scale": 18,
                "shrinkA": 11,
                "shrinkB": 11,
            }
            axes.annotate(
                "", tuple(xy[b]), tuple(xy[a]), arrowprops=arrow | {"connectionstyle": "arc3,rad=0.12"}
            )
        for poi, colour in (dict.fromkeys(tour, "white") | {end: "#f5b79b", tour[0]: "#a6dfc4"}).items():
            box = {"boxstyle": "circle,pad=0.35", "facecolor": colour, "edgecolor": TOUR_COLOUR}
            name = str(history.sights.ids[poi])
            axes.text(
                xy[poi, 0], xy[poi, 1], name, bbox=box, ha="center", va="center", size=10, parse_math=False
            )
        axes.set_title(label, parse_math=False, size=11)
    figure.suptitle(heading, parse_math=False)
    figure.supxlabel(
        "A dot's area shows a POI's visitors. Green is the start, and orange the end.", size=9, color="0.4"
    )
    return figure


def draw_pois(axes: Axes, history: Trajectories, shown: Sequence[int], **style: object) -> np.ndarray:
    """Frame only `shown` and their nearest, as a far POI would squeeze the rest. Returns positions in km."""
    sights, users = history.sights, counts_of(history).users
    xy = 111.195 * np.column_stack([sights.lon * np.cos(np.radians(sights.lat.mean())), sights.lat])
    axes.scatter(xy[:, 0], xy[:, 1], 15 + 300 * users / max(users.max(), 1), linewidths=0, **style)  # pyright: ignore
    framed = xy[sights.nearest[list(shown), :3].ravel()]
    middle, reach = (framed.min(axis=0) + framed.max(axis=0)) / 2, 0.58 * np.ptp(framed, axis=0).max() + 0.05
    axes.set(
        xlim=middle[0] + [-reach, reach],
        ylim=middle[1] + [-reach, reach],
        xticks=[],
        yticks=[],
        aspect="equal",
    )
    axes.set_xlabel(f"{2 * reach:.1f} km", size=9, color="0.4")
    axes.spines[:].set_color("0.85")
    return xy
