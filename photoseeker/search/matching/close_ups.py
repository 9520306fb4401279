"""Looking for an example's subject where it is small, by embedding crops of a few photos."""

from collections.abc import Iterator

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.originals import load_picture
from photoseeker.photos.regions import WINDOWS, closer_windows, crop, matching_box, square, widened
from photoseeker.search.context import Context
from photoseeker.search.matching.likeness import DETAIL_SIDE
from photoseeker.search.scoring.normalisation import leading, robust_scale
from photoseeker.search.scoring.region_scores import best_cells, read_cells

Regions = tuple[tuple[float, ...], ...]
# Without regions, this many photos are cropped all over.
CROPPED = 12
# With them: the best few, and those that stand this far out, until so many have not shown it.
ALWAYS_TRIED, LEAST_STANDING, MOST_MISSES, MOST_TRIED = 3, 3.0, 6, 60
# A margin, and the least side.
FRAMINGS = ((0.0, 0.3), (0.07, 0.45))


def crop_vectors(context: Context, row: int, regions: Regions) -> Floats:
    """Computed when first asked for, and kept: cropping every photo would slow indexing tenfold."""
    encoder, cache = context.get_scorer().encoder, context.library.cache
    photo_id = context.catalog.ids[row]
    key = f"{encoder.name}|{regions}"
    if (stored := cache.crops(photo_id, key)) is None:
        checkpoint()
        picture = load_picture(context.library, photo_id, DETAIL_SIDE)
        if picture is None:
            return context.get_scorer().photo_vectors(np.array([row]))
        squares = [square(crop(picture, region), encoder.image_side) for region in regions]
        stored = encoder.embed_pixels(np.stack(squares)).astype("<f2").tobytes()
        cache.save_crops(photo_id, key, stored)
    return np.frombuffer(stored, "<f2").reshape(len(regions), -1).astype(np.float32)


def _margin(queries: Floats, row: int, regions: Regions, direct: float, context: Context) -> float:
    """The thing itself matches better the closer one looks; a look-alike does not."""
    found = (crop_vectors(context, row, regions) @ queries.T).max(axis=1)
    best = float(found.max())
    scale = context.get_scorer().calibration
    if best - direct < scale.crop_gain:  # The photo is all subject already.
        return -np.inf
    if scale.worth_zooming <= best < scale.same_in_crop:
        closer = crop_vectors(context, row, closer_windows(regions[int(found.argmax())]))
        best = max(best, float((closer @ queries.T).max()))
    return best - scale.same_in_crop


def suspects(queries: Floats, rows: Rows, context: Context) -> Iterator[tuple[int, Regions]]:
    """Positions whose regions look most like the examples, each with the crops to try."""
    scorer = context.get_scorer()
    vector = queries.mean(axis=0) - scorer.centre
    positions, cells = read_cells(scorer.region_codes, scorer.slots[rows], vector)
    if len(positions):
        scores = best_cells(cells)
        median, spread = robust_scale(scores)
        for rank, best in enumerate(leading(scores, MOST_TRIED)):
            if rank < ALWAYS_TRIED or scores[best] >= median + LEAST_STANDING * spread:
                boxes = (widened(matching_box(cells[best]), *framing) for framing in FRAMINGS)
                yield int(positions[best]), tuple(dict.fromkeys(boxes))


def margins_in_crops(queries: Floats, rows: Rows, direct: Floats, context: Context) -> Floats:
    """How far above the cut each photo's best crop lies. `direct` is its own cosine, best first."""
    scorer = context.get_scorer()
    margins = np.full(len(rows), -np.inf, np.float32)
    to_try = list(suspects(queries, rows, context))
    patience = MOST_MISSES
    if not to_try:
        near = np.flatnonzero(direct >= scorer.calibration.worth_cropping)
        to_try = [(int(position), WINDOWS) for position in near[:CROPPED]]
        patience = CROPPED
    for position, regions in to_try:
        margins[position] = _margin(queries, rows[position], regions, direct[position], context)
        if not (patience := patience - int(margins[position] < 0)):
            break
    return margins
