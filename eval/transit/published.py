"""Table I of Holliday and Dudek, "Augmenting Transit Network Design Algorithms with Deep Learning" (2023)."""

from ...problems.transit import Problem
from ...problems.transit.problem import TRANSFER_MINUTES

METRICS = ("att", "rtt", "d0", "d1", "d2", "dun")

FOOTNOTE = (
    "paper: Holliday and Dudek 2023, Table I. The authors' code of that time found trips without the\n"
    "transfer penalty and added it afterwards, which overstates ATT by up to about 7%."
)

# The operator's Mumford0 columns do not add up to 100 in print, so there dun is what d0 to d2 leave.
TABLE_I = {
    ("mumford0", "passenger", "lp"): (16.60, 434, 46.70, 45.65, 7.03, 0.62),
    ("mumford0", "operator", "lp"): (26.31, 152, 19.60, 36.51, 28.15, 15.74),
    ("mumford1", "passenger", "lp"): (24.29, 1238, 34.43, 46.04, 17.65, 1.88),
    ("mumford1", "operator", "lp"): (30.97, 720, 20.34, 31.82, 28.81, 19.03),
    ("mumford2", "passenger", "lp"): (26.04, 4534, 39.52, 47.49, 11.90, 1.09),
    ("mumford2", "operator", "lp"): (29.94, 2806, 20.59, 40.09, 26.87, 12.45),
    ("mumford3", "passenger", "lp"): (28.76, 5349, 36.98, 49.49, 12.78, 0.74),
    ("mumford3", "operator", "lp"): (31.74, 3628, 20.98, 42.11, 27.84, 9.07),
}


def published(problem: Problem, method: str) -> dict[str, float] | None:
    """The paper's figures, if this is one of its experiments."""
    figures = TABLE_I.get((problem.city.name, problem.objective, method))
    as_in_paper = problem.limits == problem.city.limits and problem.transfer_minutes == TRANSFER_MINUTES
    return dict(zip(METRICS, figures, strict=True)) if figures and as_in_paper else None
