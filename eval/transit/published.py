"""Table I of Holliday and Dudek, "Augmenting Transit Network Design Algorithms with Deep Learning" (2023)."""

from ...problems.transit import Problem
from ...problems.transit.problem import TRANSFER_MINUTES

METRICS = ("att", "rtt", "d0", "d1", "d2", "dun")

FOOTNOTE = (
    "paper: Holliday and Dudek 2023, Table I. The authors' code of that time found trips without the\n"
    "transfer penalty and added it afterwards, which overstates ATT by up to about 7%."
)
ILLEGAL_FOOTNOTE = (
    "* From illegal networks: no routes within the limits take this long, so they must have skipped stops."
)
ILLEGAL = {("passenger", "phh"), ("passenger", "nihh")}

# The operator's Mumford0 columns do not add up to 100 in print, so there dun is what d0 to d2 leave.
TABLE_I = {
    ("mumford0", "passenger", "lp"): (16.60, 434, 46.70, 45.65, 7.03, 0.62),
    ("mumford0", "passenger", "phh"): (14.13, 1576, 81.10, 18.63, 0.27, 0.00),
    ("mumford0", "passenger", "nihh"): (14.13, 1582, 80.65, 19.34, 0.01, 0.00),
    ("mumford0", "passenger", "pbco"): (17.39, 333, 41.65, 48.13, 10.13, 0.09),
    ("mumford0", "passenger", "nibco"): (15.92, 537, 53.82, 40.73, 5.14, 0.32),
    ("mumford0", "operator", "lp"): (26.31, 152, 19.60, 36.51, 28.15, 15.74),
    ("mumford0", "operator", "phh"): (32.25, 94, 14.34, 22.06, 26.33, 37.27),
    ("mumford0", "operator", "nihh"): (31.07, 94, 15.96, 25.70, 23.50, 34.84),
    ("mumford0", "operator", "pbco"): (32.33, 129, 17.37, 25.99, 14.63, 42.01),
    ("mumford0", "operator", "nibco"): (29.41, 126, 16.68, 28.27, 28.29, 26.76),
    ("mumford1", "passenger", "lp"): (24.29, 1238, 34.43, 46.04, 17.65, 1.88),
    ("mumford1", "passenger", "phh"): (22.59, 4913, 39.14, 58.56, 2.30, 0.00),
    ("mumford1", "passenger", "nihh"): (22.42, 5065, 41.21, 57.50, 1.30, 0.00),
    ("mumford1", "passenger", "pbco"): (27.28, 886, 23.23, 42.53, 25.20, 9.04),
    ("mumford1", "passenger", "nibco"): (24.33, 1438, 35.66, 42.31, 18.24, 3.79),
    ("mumford1", "operator", "lp"): (30.97, 720, 20.34, 31.82, 28.81, 19.03),
    ("mumford1", "operator", "phh"): (32.62, 489, 16.30, 32.63, 27.96, 23.11),
    ("mumford1", "operator", "nihh"): (47.32, 437, 16.47, 23.62, 18.61, 41.30),
    ("mumford1", "operator", "pbco"): (29.34, 599, 20.07, 43.73, 27.43, 8.76),
    ("mumford1", "operator", "nibco"): (30.04, 683, 19.12, 31.72, 28.98, 20.18),
    ("mumford2", "passenger", "lp"): (26.04, 4534, 39.52, 47.49, 11.90, 1.09),
    ("mumford2", "passenger", "phh"): (25.91, 18080, 32.58, 64.21, 3.21, 0.00),
    ("mumford2", "passenger", "nihh"): (24.97, 15375, 45.41, 53.93, 0.66, 0.00),
    ("mumford2", "passenger", "pbco"): (26.08, 2818, 25.62, 44.90, 23.49, 5.99),
    ("mumford2", "passenger", "nibco"): (25.91, 4215, 38.60, 48.04, 12.77, 0.58),
    ("mumford2", "operator", "lp"): (29.94, 2806, 20.59, 40.09, 26.87, 12.45),
    ("mumford2", "operator", "phh"): (33.81, 2374, 13.21, 27.70, 27.91, 31.18),
    ("mumford2", "operator", "nihh"): (31.70, 1974, 15.11, 34.43, 30.14, 20.31),
    ("mumford2", "operator", "pbco"): (29.35, 2472, 23.79, 44.50, 24.95, 6.77),
    ("mumford2", "operator", "nibco"): (36.79, 1947, 11.42, 22.94, 27.45, 38.19),
    ("mumford3", "passenger", "lp"): (28.76, 5349, 36.98, 49.49, 12.78, 0.74),
    ("mumford3", "passenger", "phh"): (28.81, 24904, 29.01, 65.62, 5.32, 0.05),
    ("mumford3", "passenger", "nihh"): (27.59, 19660, 44.37, 55.13, 0.50, 0.00),
    ("mumford3", "passenger", "pbco"): (30.18, 4330, 26.94, 48.50, 22.28, 2.28),
    ("mumford3", "passenger", "nibco"): (28.81, 5221, 36.62, 49.68, 12.76, 0.94),
    ("mumford3", "operator", "lp"): (31.74, 3628, 20.98, 42.11, 27.84, 9.07),
    ("mumford3", "operator", "phh"): (35.93, 3207, 11.66, 27.59, 31.07, 29.68),
    ("mumford3", "operator", "nihh"): (34.21, 2662, 13.90, 31.09, 30.57, 24.43),
    ("mumford3", "operator", "pbco"): (32.71, 3203, 21.54, 46.32, 25.09, 7.05),
    ("mumford3", "operator", "nibco"): (36.59, 2470, 12.59, 26.61, 27.18, 33.62),
}

# The share of its run at which nihh reached phh's final cost, from the text on Fig. 3.
CATCH_UP = {
    ("mumford1", "passenger"): 0.15,
    ("mumford2", "passenger"): 0.04,
    ("mumford3", "passenger"): 0.02,
    ("mumford1", "operator"): 0.35,
    ("mumford2", "operator"): 0.10,
    ("mumford3", "operator"): 0.04,
}


def published(problem: Problem, method: str) -> dict[str, float] | None:
    """The paper's figures, if this is one of its experiments."""
    figures = TABLE_I.get((problem.city.name, problem.objective, method))
    as_in_paper = problem.limits == problem.city.limits and problem.transfer_minutes == TRANSFER_MINUTES
    return dict(zip(METRICS, figures, strict=True)) if figures and as_in_paper else None
