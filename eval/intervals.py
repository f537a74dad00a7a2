"""Confidence intervals."""

import numpy as np
from scipy.special import stdtrit


def margin(values: np.ndarray, groups: np.ndarray) -> float | None:
    """Half the 95% interval of the mean. A group, such as one day's queries, counts as one draw."""
    sums = np.bincount(np.unique(groups, return_inverse=True)[1], values - values.mean())
    if len(sums) < 2:
        return None
    return float(stdtrit(len(sums) - 1, 0.975) * sums.std(ddof=1) * len(sums) ** 0.5 / len(values))
