"""Whether a photo is blurred, measured on its thumbnail."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Mask, Rows
from photoseeker.search.context import Context

TILE, WIDE_STEP = 32, 4
# In a fog or a clear sky, there is no edge to judge by.
LEAST_CONTRAST = 12.0
BLURRED_BELOW = 0.46


@lru_cache(maxsize=200_000)
def sharpness(thumbnail: Path) -> float:
    """How steep the steepest edges are, in the direction that has the softest: 0.25 to 1.

    One crisp part is enough, so a portrait against a soft background is sharp.
    """
    with Image.open(thumbnail) as image:
        image.draft("L", image.size)
        grey = np.asarray(image.convert("L"), np.float32)
    found = []
    for way in (grey, grey.T):
        near, far = (np.abs(way[step:] - way[:-step]) for step in (1, WIDE_STEP))
        rows, columns = (size // TILE for size in far.shape)
        near, far = (
            own[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE).max(axis=(1, 3))
            for own in (near, far)
        )
        if (has_edge := far >= LEAST_CONTRAST * 2).any():
            found.append(np.quantile(near[has_edge] / (far[has_edge] + LEAST_CONTRAST), 0.95))
    return float(min(found, default=1.0))


def blurred(rows: Rows, context: Context) -> Mask:
    wanted, catalog = np.zeros(len(context.catalog), bool), context.catalog
    for row in rows.tolist():
        checkpoint()
        try:
            wanted[row] = (
                sharpness(context.library.thumbnails.path(catalog.ids[row])) < BLURRED_BELOW
            )
        except OSError:  # It has no thumbnail yet.
            continue
    return wanted
