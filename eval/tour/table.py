"""The poster's Tables 1, 3 and 4."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...problems.tour import Trajectories
from ..tables import text_table
from .harness import Row

MARKED = {
    "perstour": "* PersTour sees the user, and a time budget made from the answer.",
    "perstour-l": "† It sees the user.",
    "bayes-user": "† It sees the user.",
}


def city_facts(city: Trajectories) -> dict[str, Any]:
    """The poster's "visits" are the photos on trajectories. Its count of all photos is not in the data."""
    return {
        "data": city.name,
        "pois": len(np.unique(city.visits.poi)),
        "photos": int(city.visits.photos.sum()),
        "trajectories": len(city),
        "long": len(city.long),
        "users": len(np.unique(city.visits.user)),
    }


def cities_table(cities: Sequence[Trajectories]) -> str:
    facts = [[*city_facts(city).values()] for city in cities]
    header = ["data", "POIs visited", "visits (photos)", "trajectories", "of 3 or more", "users"]
    return text_table(header, [[name, *(f"{count:,}" for count in counts)] for name, *counts in facts])


def results_table(rows: Sequence[Row]) -> str:
    entries = [row.as_dict() for row in rows]
    reference = next(filter(None, (entry["reference"] for entry in entries)), "")
    header = ["data", "method", "n", "F1", "poster", "pairs-F1", "poster", f"less {reference}'s"]
    header += ["repeats", "other length", "unproved"]
    lines, methods = [*map(_cells, entries)], dict.fromkeys(entry["method"] for entry in entries)
    if len(entries) > len(methods):
        lines += [_mean([entry for entry in entries if entry["method"] == method]) for method in methods]
    notes = {
        "± is a score's standard deviation, and the 95% interval of a paired difference in pairs-F1.": True,
        "repeats: tours that have a POI twice, which pairs-F1 rewards.": any(e["repeats"] for e in entries),
        "unproved: answers that a search did not prove optimal.": any(e["unproved"] for e in entries),
        "The poster scores other trajectories; --subset poster takes the same ones.": any(
            entry["paper"] and not entry["as_in_paper"] for entry in entries
        ),
    } | {MARKED[method]: True for method in methods if method in MARKED}
    return "\n".join([text_table(header, lines, text_columns=2), "", *filter(notes.get, notes)])


def _label(method: str) -> str:
    return method + MARKED.get(method, "")[:1]


def _cells(entry: dict[str, Any]) -> list[str]:
    cells = [entry["data"], _label(entry["method"]), str(entry["n"])]
    for name in ("f1", "pairs_f1"):
        cells += [
            f"{entry[name]:.3f} ±{entry[f'{name}_sd']:.3f}",
            f"{entry['paper'][name]:.3f}" if entry["paper"] else "",
        ]
    lead, spread = entry["pairs_f1_difference"], entry["pairs_f1_difference_margin"]
    cells.append(("" if lead is None else f"{lead:+.3f}") + ("" if spread is None else f" ±{spread:.3f}"))
    counts = (round(entry[name] * entry["n"]) for name in ("repeats", "other_length", "unproved"))
    return cells + [str(count or "") for count in counts]


def _mean(entries: Sequence[dict[str, Any]]) -> list[str]:
    """Each city counts alike."""
    cells, papers = ["mean", _label(entries[0]["method"]), ""], [entry["paper"] for entry in entries]
    for name in ("f1", "pairs_f1"):
        cells.append(f"{np.mean([entry[name] for entry in entries]):.3f}       ")
        cells.append(f"{np.mean([paper[name] for paper in papers]):.3f}" if all(papers) else "")
    return cells + [""] * 4
