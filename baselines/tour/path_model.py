"""A log-linear model of the next POI, given the query and the tour so far."""

from collections.abc import Sequence

import numpy as np

from ...problems.errors import WaygymError
from ...problems.kernels import kernel
from ...problems.tour import Trajectories
from ...problems.tour.features import FEATURES, WHOLE, Tables, describe, table_without, tables_of

PERSONAL = 2
MOST_CHOICES = 500_000  # Of one city, in fitting.
PENALTY, FOLDS = 0.3, 10


def personal_features(history: Trajectories, user: int, left_out: int = -1) -> np.ndarray:
    """(POIs, PERSONAL): the user's visits there, and the share of their visits that went to its category."""
    theirs = (history.visits.user == user) & (np.arange(len(history)) != left_out)
    visits = np.bincount(
        history.visits.poi[np.repeat(theirs, history.lengths)], minlength=len(history.sights)
    )
    category = history.sights.category
    return np.column_stack([np.log1p(visits), np.bincount(category, visits)[category] / (visits.sum() + 3)])


def fit_weights(cities: Sequence[Trajectories], personal: bool = False) -> np.ndarray:
    """By maximum likelihood, with each trajectory's fold left out of its features.

    A feature's weight is its first row plus its second over the stops still to choose, so that the end can
    pull harder as it nears. The last columns are those of the personal features.
    """
    from scipy.optimize import minimize

    if not any(len(city.long) for city in cities):
        raise WaygymError("there is no training trajectory of three or more POIs to learn from")
    examples = [_examples(city, personal) for city in cities if len(city.long)]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(2, -1)
        total, gradient = PENALTY * flat @ flat / 2, PENALTY * weights
        for features, barred, chosen, mix in examples:
            logits = (features @ (mix @ weights).astype(np.float32)[..., None])[..., 0].astype(float) + barred
            odds, rows = np.exp(logits - logits.max(axis=1, keepdims=True)), np.arange(len(chosen))
            odds /= odds.sum(axis=1, keepdims=True)
            total -= np.log(odds[rows, chosen] + 1e-300).sum()
            odds[rows, chosen] -= 1
            gradient = gradient + mix.T @ (odds[:, None].astype(np.float32) @ features)[:, 0]
        return float(total), gradient.ravel()

    start = np.zeros(2 * (FEATURES + PERSONAL))
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 400}).x.reshape(2, -1)


def _examples(city: Trajectories, personal: bool) -> tuple[np.ndarray, ...]:
    """For each real choice: every POI's features, -inf for those taken, the choice, and the weights' mix."""
    pois, order = len(city.sights), np.random.default_rng(0).permutation(city.long)
    order = order[: max(int(((city.lengths[order] - 2).cumsum() * pois <= MOST_CHOICES).sum()), 1)]
    count = int((city.lengths[order] - 2).sum())
    features, barred = np.zeros((count, pois, FEATURES + PERSONAL), np.float32), np.zeros((count, pois))
    chosen, mix, row = np.empty(count, int), np.ones((count, 2)), 0
    folds = FOLDS if pois <= 1000 else 3  # Each has a table of all pairs.
    tables, table = tables_of(city, folds), table_without(city, folds).tolist()
    for index in order.tolist():
        stops, steps = city[index], city.lengths[index] - 2
        if personal:
            features[row : row + steps, :, FEATURES:] = personal_features(
                city, int(city.visits.user[index]), index
            )
        for step in range(steps):
            features[row, :, :FEATURES] = _described(tables, table[index], stops[0], stops[step], stops[-1])
            barred[row, [*stops[: step + 1], stops[-1]]] = -np.inf
            chosen[row], mix[row, 1], row = stops[step + 1], 1 / (steps - step), row + 1
    return features, barred, chosen, mix


@kernel
def _described(tables: Tables, table: int, start: int, here: int, end: int) -> np.ndarray:
    features = np.empty((len(tables.km), FEATURES), np.float32)
    describe(tables, table, start, here, end, features)
    return features


@kernel
def next_odds(
    tables: Tables, weights: np.ndarray, personal: np.ndarray, tour: np.ndarray, place: int
) -> np.ndarray:
    """The chance of each POI at this place, given the places before it and the last."""
    features = _described(tables, WHOLE, tour[0], tour[place - 1], tour[-1])
    mixed = (weights[0] + weights[1] / (len(tour) - 1 - place)).astype(np.float32)
    logits = np.empty(len(features))
    for poi in range(len(logits)):
        logit = np.float32(0)
        for feature in range(FEATURES):
            logit += mixed[feature] * features[poi, feature]
        logits[poi] = logit + mixed[FEATURES] * personal[poi, 0] + mixed[FEATURES + 1] * personal[poi, 1]
    logits[tour[-1]] = -np.inf
    for earlier in range(place):
        logits[tour[earlier]] = -np.inf
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


@kernel
def sample_tours(
    tables: Tables,
    weights: np.ndarray,
    personal: np.ndarray,
    blank: np.ndarray,
    count: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Distinct tours with the ends and the length of `blank`, and how many of `count` draws gave each.

    Draws with the same beginning share one evaluation, and split evenly by its odds.
    """
    tours, draws = blank.reshape(1, -1).copy(), np.full(1, count)
    for place in range(1, len(blank) - 1):
        longer, shares, size = np.empty((count, len(blank)), np.int64), np.empty(count, np.int64), 0
        for row in range(len(tours)):
            odds, reach, given = next_odds(tables, weights, personal, tours[row], place), rng.random(), 0
            for poi in range(len(odds)):
                reach += odds[poi] * draws[row]
                due = min(int(reach), draws[row]) - given
                if due > 0:
                    longer[size], shares[size] = tours[row], due
                    longer[size, place], size, given = poi, size + 1, given + due
        tours, draws = longer[:size], shares[:size]
    return tours, draws
