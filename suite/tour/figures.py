"""The poster's figures, for one city's results."""

from collections.abc import Sequence
from pathlib import Path

from ...baselines.tour.attributes import fixed_attributes
from ...baselines.tour.markov import attribute_transitions
from ...baselines.tour.poi_rank import Ranker
from ...eval.tour import Row
from ...eval.tour.plots import plot_ranks, plot_tours, plot_transitions, telling_example


def figures(rows: Sequence[Row], ranks: Path, transitions: Path, tours: Path) -> None:
    city, example = rows[0].city, telling_example(rows)
    plot_tours(rows, example, tours)
    request = city.hold_out(rows[0].held_out[example])
    plot_ranks(request, Ranker(request.history, city).log_chances(request), ranks)
    _, (by_category, *_, by_cluster) = attribute_transitions(city, city.derived(fixed_attributes))
    clusters = [str(number + 1) for number in range(len(by_cluster))]
    matrices = {
        "category": (city.sights.categories.tolist(), by_category),
        "neighbourhood": (clusters, by_cluster),
    }
    plot_transitions(matrices, city.name, transitions)
