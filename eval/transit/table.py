"""The harness's rows as a table, with the paper's figures beside them."""

from collections.abc import Sequence

from ..tables import text_table
from .harness import Row
from .published import FOOTNOTE, published

HEADER = (
    "data",
    "objective",
    "method",
    "feasible",
    "ATT",
    "paper",
    "RTT",
    "paper",
    "d0",
    "d1",
    "d2",
    "dun",
    "s",
)


def results_table(rows: Sequence[Row]) -> str:
    notes = ["ATT is the average trip time and RTT the route time, in minutes; d0 to dun are percentages."]
    if any(len(row.outcomes) > 1 for row in rows):
        notes.append("Each figure is a mean over the seeds; ± gives the standard deviation.")
    if any(published(row.problem, row.method) for row in rows):
        notes.append(FOOTNOTE)
    return "\n".join([text_table(HEADER, [_cells(row) for row in rows], text_columns=3), "", *notes])


def _cells(row: Row) -> list[str]:
    paper = published(row.problem, row.method)
    cells = [row.problem.city.name, row.problem.objective, row.method]
    cells.append(f"{row.values('feasible').sum()}/{len(row.outcomes)}")
    for name, digits in (("att", 2), ("rtt", 0)):
        spread = row.spread(name)
        cells.append(
            f"{row.values(name).mean():.{digits}f}" + ("" if spread is None else f" ±{spread:.{digits}f}")
        )
        cells.append(f"{paper[name]:.{digits}f}" if paper else "")
    return cells + [f"{row.values(name).mean():.2f}" for name in ("d0", "d1", "d2", "dun", "seconds")]
