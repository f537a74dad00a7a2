from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from slow_tours import every_path, held_karp, path_value

from waygym.baselines.tour.decoders import by_ilp, by_search, by_viterbi
from waygym.baselines.tour.pers_tour import orienteer
from waygym.baselines.tour.rank_svm import fit_ranker
from waygym.problems.solving import Budget


def clustered_weights(rng, nodes):
    """Best walks circle in the tight clusters, and many paths tie."""
    cluster = rng.integers(nodes // 3, size=nodes)
    weights = np.where(cluster == cluster[:, None], 0.0, -2.0) - rng.random((nodes, nodes)).round(1)
    np.fill_diagonal(weights, -1000)
    return weights


@pytest.mark.parametrize("seed", range(12))
def test_decoders_agree_with_trying_everything(seed):
    rng = np.random.default_rng(seed)
    weights, length = clustered_weights(rng, 8), 2 + seed % 7
    best = max(path_value(weights, inner) for inner in every_path(8, length))
    for decoder in (by_search, by_ilp):
        inner, proved = decoder(weights, length, Budget())
        assert (path_value(weights, inner), len(set(inner)), proved) == (
            pytest.approx(best),
            length - 2,
            True,
        )
    best = max(path_value(weights, inner) for inner in product(range(1, 7), repeat=length - 2))
    assert path_value(weights, by_viterbi(weights, length, Budget())[0]) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(4))
def test_a_search_that_needs_tolls_agrees_with_held_and_karp(seed):
    weights = clustered_weights(np.random.default_rng(seed), 20)
    assert not by_search(weights, 18, Budget(iterations=1))[1]
    inner, proved = by_search(weights, 18, Budget())
    assert (path_value(weights, inner), len(set(inner)), proved) == (
        pytest.approx(held_karp(weights, 18)),
        16,
        True,
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_orienteer_agrees_with_trying_everything(seed):
    rng = np.random.default_rng(seed)
    xy, profit, allowed = rng.random((8, 2)), rng.random(8), rng.uniform(2, 5)
    seconds = np.linalg.norm(xy - xy[:, None], axis=2) + rng.uniform(0, 0.5, 8)
    paths = [
        path
        for length in range(2, 9)
        for path in every_path(8, length)
        if path_value(seconds, path) <= allowed
    ]
    inner, proved = orienteer(profit, seconds, allowed, 10**6)
    assert proved
    assert tuple(inner) in paths
    assert profit[inner].sum() == pytest.approx(max(profit[[*path]].sum() for path in paths))


@pytest.mark.parametrize("block_rows", [1, 40, 1000])
def test_the_rank_svm_reaches_the_optimum(monkeypatch, block_rows):
    monkeypatch.setattr("waygym.baselines.tour.rank_svm.BLOCK_ROWS", block_rows)
    rng = np.random.default_rng(0)
    features = rng.normal(size=(12, 7, 4))
    labels = (features[..., 0] + rng.normal(size=(12, 7))).clip(0).astype(int)
    apart = (features[:, :, None] - features[:, None])[labels[:, :, None] > labels[:, None]]
    best = minimize(lambda w: w @ w / 2 + 10 * ((1 - apart @ w).clip(0) ** 2).sum(), np.zeros(4)).x
    assert fit_ranker(features, labels) == pytest.approx(best, abs=1e-5)
