"""Whether two photos that look alike show one and the same thing.

Two shrines or two coasts can look more alike than one statue does by day and by night. So looks
only find a pair; it is confirmed by where the two were taken, or by their details.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import aside
from photoseeker.events.clock import Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import load_thumbnail
from photoseeker.models.clip.calibration import Calibration
from photoseeker.photos.coordinates import distance_km
from photoseeker.photos.keypoints import Keypoints, agreeing_points, keypoints

SAME_PLACE_KM, CONFIRMING_POINTS, KEPT_IN_MEMORY = 0.3, 12, 64


def least_cosine(scale: Calibration) -> float:
    return scale.least_similar + scale.similar_margin


def km_apart(catalog: Catalog, a: Rows, b: Rows) -> NDArray[np.float64]:
    """NaN unless both recorded their position. The two are broadcast."""
    first, second = (np.moveaxis(catalog.recorded[rows], -1, 0) for rows in (a, b))
    return distance_km(first[0], first[1], second[0], second[1])


def at_one_place(catalog: Catalog, a: Rows, b: Rows) -> Mask:
    return km_apart(catalog, a, b) <= SAME_PLACE_KM


def point_counter(library: Library) -> Callable[[str, str], float]:
    """Gives the number of details that two photos share, and keeps it in the library's cache."""

    @lru_cache(KEPT_IN_MEMORY)
    def points_of(photo_id: str) -> Keypoints | None:
        with aside():
            picture = load_thumbnail(library, photo_id)
            return keypoints(picture) if picture else None

    def shared(a: str, b: str) -> float:
        if (known := library.cache.agreement(a, b)) is not None:
            return known
        if not (first := points_of(a)) or not (second := points_of(b)):
            return 0
        library.cache.save_agreement(a, b, found := agreeing_points(first, second))
        return found

    return shared
