"""The harness's rows as the paper's Table 2."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ...problems.route.queries import CLASSES
from ..tables import text_table
from .harness import Row

NOTES = """FR1: the share of routes that are not the fastest. FR2: their mean excess time, in percent.
daytime: FR2 on weekdays from 7 to 18. ± gives a 95% interval over the days; a difference is paired by day.
µs: wall time per query, without the forecast. ms: wall time per forecast."""


def results_table(rows: Sequence[Row]) -> str:
    entries = [row.as_dict() for row in rows]
    reference = next(filter(None, (entry["reference"] for entry in entries)), "")
    header = ["data", "method", *(f"{rate} {name}" for rate in ("FR1", "FR2") for name in CLASSES), "FR2 all"]
    header += [f"less {reference}", "daytime", "expanded", "µs", "ms"]
    lines = [
        _cells({entry["length_class"]: entry for entry in group})
        for _, group in groupby(entries, lambda entry: (entry["data"], entry["method"]))
    ]
    return f"{text_table(header, lines, text_columns=2)}\n\n{NOTES}"


def _cells(by_class: dict[str, dict[str, Any]]) -> list[str]:
    whole = by_class["all"]
    return [
        whole["data"],
        whole["method"],
        *(f"{by_class[name]['fr1']:.3f}" if name in by_class else "" for name in CLASSES),
        *(_percent(by_class.get(name, {}).get("fr2")) for name in CLASSES),
        _percent(whole["fr2"], whole["fr2_margin"]),
        _percent(whole["fr2_difference"], whole["fr2_difference_margin"]),
        _percent(whole["fr2_daytime"]),
        f"{whole['expanded']:.1f}".replace("nan", ""),
        f"{1e6 * whole['search_s']:.0f}",
        f"{1e3 * whole['forecast_s']:.1f}",
    ]


def _percent(value: float | None, margin: float | None = None) -> str:
    return "" if value is None else f"{100 * value:.3f}" + ("" if margin is None else f" ±{100 * margin:.3f}")
