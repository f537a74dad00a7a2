"""Method `arima`."""

import warnings
from typing import Any

import numpy as np
from statsmodels.tsa.arima.estimators.hannan_rissanen import hannan_rissanen

from ...problems.route import Traffic

FITTED_SLOTS, WARM_UP_SLOTS = 4032, 48


class Arima:
    """ARIMA(2, 0, 1) for each link's log delay. The profile takes the place of seasonal differences.

    It is fitted by Hannan and Rissanen's regressions, since maximum likelihood takes seconds per link.
    """

    def __init__(self, training: Traffic) -> None:
        series = _log_delays(training, FITTED_SLOTS)
        self.mean = series.mean(axis=0)
        self.ar1, self.ar2, self.ma = np.array(
            [_fit(link.astype(float)) for link in (series - self.mean).T]
        ).T

    def __call__(self, past: Traffic) -> np.ndarray:
        last = before = surprise = np.zeros_like(self.mean)
        for value in _log_delays(past, WARM_UP_SLOTS) - self.mean:
            surprise = value - (self.ar1 * last + self.ar2 * before + self.ma * surprise)
            before, last = last, value
        rows = []
        for _ in range(past.horizon):
            before, last, surprise = last, self.ar1 * last + self.ar2 * before + self.ma * surprise, 0.0
            rows.append(last)
        return past.usual(past.ahead()) / np.exp((self.mean + rows).clip(-3, 3))


def _log_delays(past: Traffic, slots: int) -> np.ndarray:
    return np.log(past.delays(np.arange(max(len(past) - slots, 0), len(past))))


def _fit(series: np.ndarray) -> np.ndarray:
    """The coefficients of the richest order whose fit is stable, or else zeros."""
    if len(series) >= WARM_UP_SLOTS and series.std() > 1e-6:
        for ma_order, long_order in ((1, 12), (0, None)):
            with warnings.catch_warnings(action="ignore"):
                fit: Any = hannan_rissanen(
                    series, 2, ma_order, demean=False, initial_ar_order=long_order, unbiased=False
                )[0]
            if fit.is_stationary and fit.is_invertible:
                return np.array([*fit.ar_params, *fit.ma_params, 0.0][:3])
    return np.zeros(3)
