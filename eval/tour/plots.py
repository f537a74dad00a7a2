"""The poster's Figures 3, 4 and 6. The last also shows its Figure 5: Viterbi's tour beside the path."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...problems.tour import Request
from ...problems.tour.drawing import draw_pois, draw_tours
from .harness import Row


def plot_ranks(request: Request, chances: np.ndarray, path: Path) -> None:
    sights, figure = request.history.sights, Figure(figsize=(7.6, 7.2), layout="constrained")
    order = request.open_pois()[np.argsort(-chances[request.open_pois()])]
    ranks, axes = np.full(len(sights), np.nan), figure.add_subplot()
    ranks[order] = np.arange(1, len(order) + 1)
    xy = draw_pois(
        axes, request.history, request.through(order[: len(order) // 2 + 1]), c=ranks, cmap="viridis_r"
    )
    figure.colorbar(axes.collections[0], shrink=0.7, label="rank").ax.invert_yaxis()
    for poi, marker, label in ((request.start, "^", "start"), (request.end, "*", "end")):
        axes.scatter(xy[poi, 0], xy[poi, 1], 170, "#d55e00", marker=marker, edgecolors="white", label=label)
    for place, poi in enumerate(order[:3], start=1):
        axes.annotate(str(place), tuple(xy[poi]), ha="center", va="center", size=9)
    axes.legend(frameon=False)
    best = ", ".join(sights.describe(poi) for poi in order[:3])
    axes.set_title(
        f"{request.history.name}: PoiRank for a tour of {request.length}\nbest three: {best}",
        parse_math=False,
    )
    figure.savefig(path, dpi=130)


def plot_transitions(matrices: Mapping[str, tuple[Sequence[str], np.ndarray]], city: str, path: Path) -> None:
    """Each matrix, under its attribute's name and with its values' names."""
    figure = Figure(figsize=(6 * len(matrices), 5.6), layout="constrained")
    for index, (attribute, (values, matrix)) in enumerate(matrices.items(), start=1):
        axes = figure.add_subplot(1, len(matrices), index)
        figure.colorbar(axes.imshow(matrix, cmap="Blues", vmin=0), shrink=0.7, label="chance of the move")
        axes.set_xticks(range(len(values)), values, rotation=45, ha="right", parse_math=False)
        axes.set_yticks(range(len(values)), values, parse_math=False)
        axes.set(xlabel="to", ylabel="from")
        axes.set_title(f"{city}: moves by {attribute}", parse_math=False)
    figure.savefig(path, dpi=130)


def telling_example(rows: Sequence[Row]) -> int:
    """The place among the held-out of a trajectory of about six POIs on which the methods differ most."""
    lengths = rows[0].city.lengths[rows[0].held_out]
    answers = [len(set(tours)) for tours in zip(*(row.tours for row in rows), strict=True)]
    return int(np.argmax(answers - 10 * np.abs(lengths - 6)))


def plot_tours(rows: Sequence[Row], example: int, path: Path) -> None:
    city, index = rows[0].city, rows[0].held_out[example]
    tours = {
        f"{row.method}: pairs-F1 {row.outcomes['pairs_f1'][example]:.2f}": row.tours[example] for row in rows
    }
    truth, heading = city[index].tolist(), f"{city.name}, trajectory {city.ids[index]}"
    draw_tours(city, {"the real trajectory": truth, **tours}, truth[-1], heading).savefig(path, dpi=110)
