"""A city's points of interest (POIs)."""

import unicodedata
import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import WaygymError

EARTH_KM, MOST_POIS = 6371.0088, 3000


class Sights:
    """Arrays count POIs by their position in `ids`."""

    def __init__(
        self,
        lat: Any,
        lon: Any,
        category: Any,
        *,
        ids: Sequence[Hashable] | None = None,
        labels: Sequence[str] | None = None,
        name: str = "city",
    ) -> None:
        self.lat, self.lon, self.name = np.asarray(lat, float), np.asarray(lon, float), name
        if not 3 <= len(self.lat) <= MOST_POIS:
            raise WaygymError(f"{name} has {len(self.lat):,} POIs; it needs 3 to {MOST_POIS:,}")
        if not ((np.abs(self.lat) <= 90).all() and (np.abs(self.lon) <= 180).all()):
            raise WaygymError(f"the positions of {name} must be latitudes and longitudes, in degrees")
        folded = [unicodedata.normalize("NFKC", str(text)).casefold().rstrip(".") for text in category]
        _, first, self.category = np.unique(folded, return_index=True, return_inverse=True)
        self.categories = np.asarray(category, str)[first]
        self.ids: list[Any] = list(range(len(self.lat)) if ids is None else ids)
        self.labels = list(labels or ())

    def __len__(self) -> int:
        return len(self.ids)

    def position(self, poi: Hashable) -> int:
        if str(poi) not in self._positions:
            raise WaygymError(f"{self.name} has no POI {str(poi)!r}; use an id of its POIs")
        return self._positions[str(poi)]

    def describe(self, position: int) -> str:
        """Its id, and its name or else its category."""
        about = self.labels[position] if self.labels else self.categories[self.category[position]]
        return f"{self.ids[position]} ({about})"

    def named(self, positions: Iterable[int]) -> tuple[Any, ...]:
        return tuple(map(self.ids.__getitem__, positions))

    @cached_property
    def km(self) -> np.ndarray:
        """(POIs, POIs) along the great circle."""
        lat, lon = np.radians(self.lat), np.radians(self.lon)
        across = np.cos(lat) * np.cos(lat)[:, None] * np.sin((lon - lon[:, None]) / 2) ** 2
        return 2 * EARTH_KM * np.arcsin(np.sqrt(np.sin((lat - lat[:, None]) / 2) ** 2 + across).clip(max=1))

    @cached_property
    def nearest(self) -> np.ndarray:
        """(POIs, POIs): for each, all of them from the nearest on."""
        return np.argsort(self.km, kind="stable")

    @cached_property
    def marks(self) -> list[int]:
        """A checksum of each position, to about 10 m."""
        places = np.round(10_000 * np.column_stack([self.lat, self.lon])).astype("<i4")
        return [zlib.crc32(place.tobytes()) for place in places]

    def among(self, marks: Iterable[int]) -> bool:
        """Whether those include this city's, though it be renamed or have gained or lost some POIs."""
        return len(set(self.marks) & set(marks)) >= min(len(set(self.marks)) / 2, 10)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {str(poi): position for position, poi in enumerate(self.ids)}
