"""Pairs of photos that show one and the same thing, and the idle job that finds them.

Two look-alikes are a pair if they were taken at one place, or their SIFT points agree.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.cooperation import unlocked
from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.vectors import Floats, Matrix
from photoseeker.library.library import Library
from photoseeker.library.neighbours import Graph
from photoseeker.library.originals import load_thumbnail
from photoseeker.models.clip.specs import Calibration
from photoseeker.photos.coordinates import distance_km
from photoseeker.progress import Meter, Progress
from photoseeker.search.context import Context
from photoseeker.search.scoring.normalisation import leading

MOST_POINTS, CLEARLY_NEAREST, TOLERANCE_PIXELS, LEAST_MATCHES = 600, 0.85, 8, 5
# Of the picture's sides. A watermark or a date stamp is thinner.
LEAST_SPREAD = 0.08
SAME_PLACE_KM, CONFIRMING_POINTS, KEPT_IN_MEMORY = 0.3, 12, 64
NEIGHBOURS, MOST_PAIRED = 60, 2
# Of two look-alikes, the one from the same place is tried first.
SAME_PLACE_BONUS = 0.2


@dataclass(frozen=True, eq=False)
class Keypoints:
    size: tuple[int, int]
    places: NDArray[np.float32]
    looks: NDArray[np.float32]


def keypoints(picture: Image.Image) -> Keypoints:
    import cv2

    evened = cv2.createCLAHE(3, (6, 6)).apply(np.asarray(picture.convert("L")))
    points, looks = cv2.SIFT.create(MOST_POINTS).detectAndCompute(evened, None)
    looks = looks if points else np.empty((0, 128), np.float32)
    places = np.array([point.pt for point in points], np.float32).reshape(-1, 2)
    return Keypoints(picture.size, places, np.sqrt(looks / looks.sum(1, keepdims=True).clip(1)))


def agreeing_points(a: Keypoints, b: Keypoints) -> int:
    import cv2

    if min(len(a.places), len(b.places)) < LEAST_MATCHES:
        return 0
    cosines = a.looks @ b.looks.T
    nearest, is_mutual = cosines.argmax(axis=1), cosines.argmax(axis=0)
    second, first = np.sqrt((2 - 2 * np.partition(cosines, -2)[:, -2:]).clip(0)).T
    kept = (first < CLEARLY_NEAREST * second) & (is_mutual[nearest] == np.arange(len(nearest)))
    if kept.sum() < LEAST_MATCHES:
        return 0
    _, fits = cv2.estimateAffinePartial2D(
        a.places[kept], b.places[nearest[kept]], ransacReprojThreshold=TOLERANCE_PIXELS
    )
    if fits is None or len(places := np.unique(a.places[kept][fits[:, 0] > 0].round(), axis=0)) < 2:
        return 0
    low, high = np.percentile(places / a.size, (15, 85), axis=0)
    return len(places) if (high - low).min() >= LEAST_SPREAD else 0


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
        with unlocked():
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


def _neighbours(matrix: Matrix, slot: int, graph: Graph | None) -> tuple[Rows, Floats]:
    """Only a small library has no graph, so a photo's cost is bounded either way."""
    if graph:
        slots, cosines = graph.nearest(matrix[slot : slot + 1], NEIGHBOURS)
        return slots[0], cosines[0]
    all_cosines = matrix @ matrix[slot]
    return (best := leading(all_cosines, NEIGHBOURS)), all_cosines[best]


def link_photos(context: Context) -> Iterator[Progress]:
    catalog, cache = context.catalog, context.library.cache
    if context.library.index.vectors.is_empty():
        return
    scorer = context.get_scorer()
    done = cache.linked()
    # Other work may attach the scorer to a later catalog meanwhile.
    matrix = scorer.vectors.matrix
    slots = scorer.slots
    graph = context.get_graph()
    dated = scorer.embedded(np.flatnonzero(~catalog.lacks_day & (catalog.day != NO_EVENT)))
    row_at = np.full(len(matrix) + 1, -1)
    row_at[slots[dated]] = dated
    waiting = [row for row in dated.tolist() if catalog.ids[row] not in done]
    meter = Meter("preparing", "Finding what recurs", len(dated), len(dated) - len(waiting))
    shared_points = point_counter(context.library)
    scale = scorer.calibration
    for row in waiting:
        near, cosines = _neighbours(matrix, slots[row], graph)
        others = row_at[near.clip(max=len(matrix))]
        is_here = at_one_place(catalog, np.array([row]), others)
        fits = (others >= 0) & (catalog.day[others] != catalog.day[row])
        fits &= cosines >= np.where(is_here, least_cosine(scale), scale.matched)
        order = np.argsort(-cosines - SAME_PLACE_BONUS * is_here)
        for other in others[order[fits[order]]][:MOST_PAIRED]:
            shared_points(catalog.ids[row], catalog.ids[other])
        cache.save_linked(catalog.ids[row])
        yield meter.advance(1)


def confirmed_pairs(context: Context) -> tuple[Rows, Rows]:
    """The rows at the two ends of each."""
    row_of = context.catalog.row_of
    scorer = context.get_scorer()
    stored = context.library.cache.pairs()
    found = [(row_of[a], row_of[b], n) for a, b, n in stored if a in row_of and b in row_of]
    a, b, points = np.array(found, np.intp).reshape(-1, 3).T
    cosines = np.einsum("ij,ij->i", scorer.photo_vectors(a), scorer.photo_vectors(b))
    # With no words to say what is meant, one place holds many things.
    holds = at_one_place(context.catalog, a, b) & (cosines >= scorer.calibration.least_same)
    holds |= points >= CONFIRMING_POINTS
    holds &= (scorer.slots[a] >= 0) & (scorer.slots[b] >= 0)
    return a[holds], b[holds]
