"""A generated street graph, so that everything runs with no data."""

import numpy as np

from ..errors import WaygymError, require_count
from .roads import METRES_PER_DEGREE, Roads

MOST_JUNCTIONS = 10**6


def generate_town(junctions: int = 144, seed: int = 0, side_km: float = 13.0) -> Roads:
    """A bent square grid of about this many junctions, with main roads and some side streets missing."""
    require_count("junctions", junctions, 4)
    if junctions > MOST_JUNCTIONS:
        raise WaygymError(f"a generated town has at most {MOST_JUNCTIONS:,} junctions")
    rng, side = np.random.default_rng(seed), round(junctions**0.5)
    grid = np.arange(side * side).reshape(side, side)
    xy = (np.indices((side, side)).reshape(2, -1) + rng.uniform(-0.3, 0.3, (2, side * side))) / (side - 1)
    spacing = max(round(side**0.5), 2)
    kinds = np.where(np.arange(side) % spacing == 1, "secondary", "residential")
    kinds[1 + spacing :: 2 * spacing] = "primary"
    ends = np.concatenate([[lines[:, :-1].ravel(), lines[:, 1:].ravel()] for lines in (grid, grid.T)], axis=1)
    category = np.tile(np.repeat(kinds, side - 1), 2)
    # Only cross streets go missing, so the town stays connected.
    crossing = np.arange(len(category)) >= len(category) // 2
    kept = ~crossing | (category != "residential") | (rng.random(len(category)) < 0.7)
    (tails, heads), category = np.hstack([ends[:, kept], ends[::-1, kept]]), np.tile(category[kept], 2)
    xy *= 1000 * side_km
    metres = np.hypot(*(xy[:, heads] - xy[:, tails])) * np.tile(rng.uniform(1, 1.15, kept.sum()), 2)
    lon, lat = xy / METRES_PER_DEGREE
    return Roads(lat, lon, tails, heads, metres, category=category, name="generated town")
