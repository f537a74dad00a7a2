"""Random numbers for kernels: SplitMix64, whose whole state is one array element that a search owns."""

import numpy as np

from ..problems.kernels import inner_leaf, leaf


def new_dice(rng: np.random.Generator) -> np.ndarray:
    dice = np.zeros(16, np.uint64)  # Padded, so that two threads' dice never share a cache line.
    dice[0] = rng.integers(2**63)
    return dice


@inner_leaf
def below(dice: np.ndarray, count: int) -> int:
    """A whole number from 0 to `count` - 1."""
    return _roll(dice) * count >> 32


@leaf
def uniform(dice: np.ndarray) -> float:
    """Above 0 and below 1."""
    return (_roll(dice) + 0.5) / 2**32


@leaf
def weighted(dice: np.ndarray, weights: np.ndarray) -> int:
    """An index, in proportion to its weight."""
    total = 0.0
    for weight in weights:
        total += weight
    left = uniform(dice) * total
    for index in range(len(weights) - 1):
        left -= weights[index]
        if left < 0:
            return index
    return len(weights) - 1


@inner_leaf
def _roll(dice: np.ndarray) -> int:
    """32 random bits."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ dice[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(32))  # pyright: ignore[reportReturnType]
