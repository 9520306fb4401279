"""The idle job that joins each photo to its look-alikes from other days. It can resume."""

from collections.abc import Iterator

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.neighbours import Graph
from photoseeker.progress import Meter, Progress
from photoseeker.search.context import Context
from photoseeker.search.recurring import pairs
from photoseeker.search.scoring.standing import leading

NEIGHBOURS, MOST_PAIRED = 60, 2
# Of two look-alikes, the one from the same place is tried first.
SAME_PLACE_BONUS = 0.2


def _neighbours(matrix: Floats, slot: int, graph: Graph | None) -> tuple[Rows, Floats]:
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
    scorer, done = context.get_scorer(), cache.linked()
    # Other work may attach the scorer to a later catalog meanwhile.
    matrix, slots, graph = scorer.vectors.matrix, scorer.slots, context.get_graph()
    dated = scorer.embedded(np.flatnonzero(~catalog.lacks_day & (catalog.day != NO_EVENT)))
    row_at = np.full(len(matrix) + 1, -1)
    row_at[slots[dated]] = dated
    waiting = [row for row in dated.tolist() if catalog.ids[row] not in done]
    meter = Meter("preparing", "Finding what recurs", len(dated), len(dated) - len(waiting))
    shared_points, scale = pairs.point_counter(context.library), scorer.calibration
    for row in waiting:
        near, cosines = _neighbours(matrix, slots[row], graph)
        others = row_at[near.clip(max=len(matrix))]
        is_here = pairs.at_one_place(catalog, np.array([row]), others)
        fits = (others >= 0) & (catalog.day[others] != catalog.day[row])
        fits &= cosines >= np.where(is_here, pairs.least_cosine(scale), scale.matched)
        order = np.argsort(-cosines - SAME_PLACE_BONUS * is_here)
        for other in others[order[fits[order]]][:MOST_PAIRED]:
            shared_points(catalog.ids[row], catalog.ids[other])
        cache.save_linked(catalog.ids[row])
        yield meter.advance(1)


def confirmed_pairs(context: Context) -> tuple[Rows, Rows]:
    """The rows at the two ends of each."""
    row_of, scorer = context.catalog.row_of, context.get_scorer()
    stored = context.library.cache.pairs()
    found = [(row_of[a], row_of[b], n) for a, b, n in stored if a in row_of and b in row_of]
    a, b, points = np.array(found, np.intp).reshape(-1, 3).T
    cosines = np.einsum("ij,ij->i", scorer.photo_vectors(a), scorer.photo_vectors(b))
    # With no words to say what is meant, one place holds many things.
    holds = pairs.at_one_place(context.catalog, a, b) & (cosines >= scorer.calibration.least_same)
    holds |= points >= pairs.CONFIRMING_POINTS
    holds &= (scorer.slots[a] >= 0) & (scorer.slots[b] >= 0)
    return a[holds], b[holds]
