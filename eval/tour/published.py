"""From Chen, Ong and Xie's poster, "Learning Points and Routes to Recommend Trajectories" (2016)."""

from ...problems.tour import Trajectories

CITIES = ("edinburgh", "glasgow", "melbourne", "osaka", "toronto")
SIZES = ((5028, 634), (2227, 112), (5106, 442), (1115, 47), (6057, 335))
"""Their trajectories, and those of three or more POIs."""

F1 = {
    "random": (0.570, 0.632, 0.558, 0.621, 0.621),
    "perstour": (0.656, 0.801, 0.483, 0.686, 0.720),
    "perstour-l": (0.651, 0.660, 0.576, 0.686, 0.643),
    "popularity": (0.701, 0.745, 0.620, 0.663, 0.678),
    "rank": (0.700, 0.768, 0.637, 0.745, 0.754),
    "markov": (0.645, 0.725, 0.577, 0.697, 0.669),
    "markov-path": (0.678, 0.732, 0.595, 0.706, 0.688),
    "rank-markov": (0.659, 0.754, 0.613, 0.715, 0.723),
    "rank-markov-path": (0.697, 0.762, 0.639, 0.732, 0.751),
}
PAIRS_F1 = {
    "random": (0.261, 0.320, 0.248, 0.304, 0.310),
    "perstour": (0.417, 0.643, 0.216, 0.468, 0.504),
    "perstour-l": (0.359, 0.352, 0.266, 0.406, 0.333),
    "popularity": (0.436, 0.507, 0.316, 0.365, 0.384),
    "rank": (0.432, 0.548, 0.339, 0.511, 0.518),
    "markov": (0.417, 0.495, 0.288, 0.445, 0.407),
    "markov-path": (0.400, 0.485, 0.294, 0.442, 0.405),
    "rank-markov": (0.444, 0.545, 0.351, 0.486, 0.512),
    "rank-markov-path": (0.428, 0.533, 0.344, 0.489, 0.514),
}

# The long trajectories that the poster does not score: those for which PersTour gave no answer.
LEFT_OUT = {
    "edinburgh": (1989, 2979, 4235, 4490),
    "glasgow": (683,),
    "melbourne": (
        14, 394, 395, 724, 835, 1149, 1191, 1203, 1685, 1935, 1936, 1938, 2042, 2144, 2519, 2526, 2691,
        2904, 2907, 2908, 2909, 3729, 3735, 3736, 3767, 3771, 3772, 3774, 3775, 3844, 3869, 4199, 4202,
        4203, 4204, 4205, 4206, 4209, 4210, 4211, 4212, 4213, 4214, 4245, 4436, 4726, 4890, 4907, 4915,
    ),
}  # fmt: skip


def poster_name(city: Trajectories) -> str:
    """Which of the poster's cities this is, also in a folder of another name; or nothing."""
    return dict(zip(SIZES, CITIES, strict=True)).get((len(city), len(city.long)), "")


def published(city: str, method: str) -> dict[str, float] | None:
    """The means of its Tables 3 and 4."""
    if city not in CITIES or method not in F1:
        return None
    return {"f1": F1[method][CITIES.index(city)], "pairs_f1": PAIRS_F1[method][CITIES.index(city)]}
