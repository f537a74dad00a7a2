"""The harness's rows as a table, with the paper's figures beside them."""

from collections.abc import Sequence

from ..tables import text_table
from .harness import Row
from .published import FOOTNOTE, ILLEGAL, ILLEGAL_FOOTNOTE, published

SHARES = ("d0", "d1", "d2", "dun")
HEADER = ("data", "objective", "method", "feasible", "ATT", "paper", "RTT", "paper", "gap", *SHARES, "s")


def results_table(rows: Sequence[Row], att_digits: int = 2) -> str:
    cells = [_cells(row, att_digits) for row in rows]
    notes = {
        "ATT is the average trip time and RTT the route time, in minutes; d0 to dun are percentages.": True,
        "gap: how far the objective lies above a lower bound.": any(row.gap is not None for row in rows),
        "Each figure is a mean over the seeds; ± gives the standard deviation.": len(rows[0].outcomes) > 1,
        FOOTNOTE: any(published(row.problem, row.method) for row in rows),
        ILLEGAL_FOOTNOTE: any(line[HEADER.index("paper")].endswith("*") for line in cells),
    }
    return "\n".join([text_table(HEADER, cells, text_columns=3), "", *filter(notes.get, notes)])


def _cells(row: Row, att_digits: int) -> list[str]:
    paper = published(row.problem, row.method)
    mark = "*" if (row.problem.objective, row.method) in ILLEGAL else ""
    cells = [row.problem.city.name, row.problem.objective, row.method]
    cells.append(f"{row.values('feasible').sum()}/{len(row.outcomes)}")
    for name, digits in (("att", att_digits), ("rtt", 0)):
        mean, spread = row.values(name).mean(), row.spread(name)
        cells.append(f"{mean:.{digits}f}" + ("" if spread is None else f" ±{spread:.{digits}f}"))
        cells.append(f"{paper[name]:.{digits}f}{mark}" if paper else "")
    cells.append("" if row.gap is None else f"{row.gap:.1%}")
    return cells + [f"{row.values(name).mean():.2f}" for name in (*SHARES, "seconds")]
