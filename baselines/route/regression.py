"""Methods `ridge` and `svr`: regressions of the coming delays on the last ones."""

import numpy as np
from scipy.sparse import csr_array

from ...problems.route import Traffic

LAGS = 12
FEATURES = LAGS + 5
MOST_RIDGE_SAMPLES, SAMPLES_AT_ONCE, SVR_SAMPLES = 2 * 10**7, 200_000, 30_000


class Features:
    """The last delays less 1; if the last was observed; its means upstream, downstream and overall; 1."""

    def __init__(self, traffic: Traffic) -> None:
        links, (before, after) = traffic.roads.links, traffic.roads.turns
        self.neighbours = [
            csr_array((1 / np.bincount(own)[own], (own, other)), (links, links), np.float32)
            for own, other in ((after, before), (before, after))
        ]

    def __call__(self, traffic: Traffic, nows: np.ndarray) -> np.ndarray:
        """(links, nows, FEATURES)"""
        features = np.ones((len(nows), FEATURES, traffic.roads.links), np.float32)
        features[:, :LAGS] = traffic.delays((nows[:, None] - np.arange(1, LAGS + 1)).clip(0)) - 1
        features[:, LAGS] = ~np.isnan(traffic.readings[nows - 1])
        for place, side in enumerate(self.neighbours, start=LAGS + 1):
            features[:, place] = (side @ features[:, 0].T).T
        features[:, LAGS + 3] = features[:, 0].mean(axis=1, keepdims=True)
        return np.ascontiguousarray(features.transpose(2, 0, 1))


class Ridge:
    """On pace, since a route's time is a sum of paces: a fit per link and lead, shrunk to the pooled one."""

    def __init__(self, training: Traffic, shrinkage: float = 300.0) -> None:
        links, self.features = training.roads.links, Features(training)
        nows = _spread(training, MOST_RIDGE_SAMPLES // links)
        gram, moments = np.zeros((links, FEATURES, FEATURES)), np.zeros((links, FEATURES, training.horizon))
        for some in np.array_split(nows, min(len(nows) * links // SAMPLES_AT_ONCE + 1, len(nows))):
            inputs = self.features(training, some)
            gram += inputs.mT @ inputs
            moments += inputs.mT @ _coming(training, some, np.arange(training.horizon))
        pooled = np.linalg.solve(gram.sum(axis=0) + np.eye(FEATURES), moments.sum(axis=0))
        self.weights = np.linalg.solve(gram + shrinkage * np.eye(FEATURES), moments + shrinkage * pooled)

    def __call__(self, past: Traffic) -> np.ndarray:
        return _speeds(past, (self.features(past, np.array([len(past)])) @ self.weights)[:, 0].T)


class Svr:
    """One RBF model for all links, by Nyström's approximation. It blends the fits of five leads."""

    def __init__(self, training: Traffic) -> None:
        from sklearn.kernel_approximation import Nystroem
        from sklearn.svm import LinearSVR

        self.features, rng = Features(training), np.random.default_rng(0)
        leads = np.unique(np.geomspace(1, training.horizon, 5).round().astype(int) - 1)
        nows, inputs, targets = _spread(training, 300), [], []
        for now in nows[:, None]:
            links = rng.integers(training.roads.links, size=SVR_SAMPLES // len(nows))
            inputs.append(self.features(training, now)[links, 0])
            targets.append(_coming(training, now, leads)[links, 0])
        self.kernel = Nystroem(gamma=0.1, n_components=100, random_state=0)
        mapped = self.kernel.fit_transform(np.concatenate(inputs))
        self.models = [
            LinearSVR(epsilon=0.05, loss="squared_epsilon_insensitive").fit(mapped, target)
            for target in np.concatenate(targets).T
        ]
        self.blend = np.array(
            [np.interp(range(training.horizon), leads, one) for one in np.eye(len(leads))]
        ).T

    def __call__(self, past: Traffic) -> np.ndarray:
        mapped = self.kernel.transform(self.features(past, np.array([len(past)]))[:, 0])
        return _speeds(past, self.blend @ np.array([model.predict(mapped) for model in self.models]))


def _spread(training: Traffic, most: int) -> np.ndarray:
    nows = training.learnable()
    return np.unique(np.linspace(nows.start, nows.stop - 1, max(most, 1)).astype(int))


def _coming(training: Traffic, nows: np.ndarray, leads: np.ndarray) -> np.ndarray:
    """(links, nows, leads): the delays less 1."""
    return np.ascontiguousarray(training.delays(nows[:, None] + leads).transpose(2, 0, 1)) - 1


def _speeds(past: Traffic, excess: np.ndarray) -> np.ndarray:
    return past.usual(past.ahead()) / np.maximum(1 + excess, 0.3)
