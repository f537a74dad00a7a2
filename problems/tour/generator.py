"""Seeded cities with simulated visitors, so that everything runs with no data."""

import numpy as np

from ..errors import WaygymError, require_count
from ..kernels import kernel
from .sights import MOST_POIS, Sights
from .trajectories import Trajectories, Visits

CATEGORIES = ("Historical", "Museum", "Park", "Shopping", "Sport", "Transport")
LONGEST, MOST_TRAJECTORIES = 15, 10**7


def generate_city(pois: int = 30, trajectories: int = 2000, seed: int = 0) -> Trajectories:
    """The POIs lie in districts. A visitor goes on to one that is famous, near and to their taste."""
    require_count("pois", pois, 3)
    require_count("trajectories", trajectories)
    if pois > MOST_POIS or trajectories > MOST_TRAJECTORIES:
        raise WaygymError(
            f"a generated city has at most {MOST_POIS:,} POIs and {MOST_TRAJECTORIES:,} trajectories"
        )
    rng, districts = np.random.default_rng(seed), max(round(pois**0.5), 2)
    km = rng.normal(0, 0.6 * districts**0.5, (districts, 2))[rng.integers(districts, size=pois)]
    lat, lon = (km + rng.normal(0, 0.45, (pois, 2))).T / 111.195
    sights = Sights(lat, lon, rng.choice(CATEGORIES, pois), name="generated city")
    users = max(trajectories // 4, 1)
    user, taste = rng.integers(users, size=trajectories), rng.lognormal(0, 0.7, (users, len(CATEGORIES)))
    first = np.append(0, np.minimum(rng.geometric(0.5, trajectories), min(LONGEST, pois)).cumsum())
    fame, nearness = rng.lognormal(0, 0.9, pois), (sights.km + 0.25) ** -2.5
    poi = _walk(first, user, taste, sights.category, fame, nearness, rng)
    photos = rng.geometric(0.35, len(poi))
    seconds = ((photos - 1) * rng.lognormal(5.5, 0.6, pois)[poi] * rng.lognormal(0, 0.5, len(poi))).astype(
        np.int64
    )
    visits = Visits(first, user, poi, seconds, photos)
    return Trajectories(sights, visits, np.arange(trajectories), range(users), simulated=True)


@kernel
def _walk(
    first: np.ndarray,
    user: np.ndarray,
    taste: np.ndarray,
    category: np.ndarray,
    fame: np.ndarray,
    nearness: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    stops, pull = np.empty(first[-1], np.int64), np.empty(len(fame))
    for trajectory in range(len(user)):
        begin, likes = first[trajectory], taste[user[trajectory]]
        for visit in range(begin, first[trajectory + 1]):
            for poi in range(len(fame)):
                pull[poi] = (
                    fame[poi]
                    * likes[category[poi]]
                    * (nearness[stops[visit - 1], poi] if visit > begin else 1)
                )
            for earlier in range(begin, visit):
                pull[stops[earlier]] = 0
            lot = rng.random() * pull.sum()
            for poi in range(len(fame)):
                if pull[poi] > 0 and lot >= 0:
                    stops[visit], lot = poi, lot - pull[poi]
    return stops
