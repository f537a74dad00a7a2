"""Confidence intervals."""

from typing import Any

import numpy as np
from scipy.special import stdtrit


def margin(values: Any, groups: np.ndarray | None = None) -> float | None:
    """Half the 95% interval of the mean. A group, such as one day's queries, counts as one draw."""
    values = np.asarray(values, float)
    if not np.isfinite(values).all():
        return None
    sums = values - values.mean()
    if groups is not None:
        sums = np.bincount(np.unique(groups, return_inverse=True)[1], sums)
    if len(sums) < 2:
        return None
    return float(stdtrit(len(sums) - 1, 0.975) * sums.std(ddof=1) * len(sums) ** 0.5 / len(values))
