"""How good a photo is on its own."""

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.likings import likings
from photoseeker.photos.quality import BLURRED_BELOW, Quality

UNMEASURED = Quality(0.6, 0.8, 0)
# Beyond this, more sharpness only means more fine texture.
CRISP = 0.72
BLUR_COST, EXPOSURE_COST, SCREENSHOT_COST, LIKING_WORTH = 2.0, 2.0, 4.0, 0.6


def quality_score(
    rows: Rows, catalog: Catalog, library: Library, most_new: int | None = None
) -> NDArray[np.float64]:
    """0 for a flawless photo that is not rated. At most `most_new` are measured for it."""
    known = library.qualities.of(ids := catalog.ids_of(rows), most_new)
    measured = [known.get(key, UNMEASURED) for key in ids]
    sharpness = np.array([quality.sharpness for quality in measured])
    blur = ((CRISP - sharpness) / (CRISP - BLURRED_BELOW)).clip(min=0) ** 2
    return np.asarray(
        LIKING_WORTH * likings(catalog, library.user).weight[rows]
        + 0.1 * sharpness  # Of two crisp shots, the crisper.
        - BLUR_COST * blur
        - EXPOSURE_COST * (1 - np.array([quality.exposure for quality in measured]))
        - SCREENSHOT_COST * catalog.is_screenshot[rows]
    )


def blurred(rows: Rows, catalog: Catalog, library: Library) -> Mask:
    """Has an entry for every photo of the catalog."""
    wanted = np.zeros(len(catalog), bool)
    known = library.qualities.of(ids := catalog.ids_of(rows))
    wanted[rows] = [known.get(key, UNMEASURED).sharpness < BLURRED_BELOW for key in ids]
    return wanted
