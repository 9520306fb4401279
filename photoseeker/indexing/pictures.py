"""The work that a decoder does on one photo's pixels."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.thumbnails import THUMBNAIL_SIDE
from photoseeker.photos import pixels
from photoseeker.photos.regions import square

# A 12 MP JPEG still covers this at an eighth of its size, its cheapest decode.
WORKING_SIDE = 480


@dataclass(frozen=True)
class Rendered:
    thumbnail_bytes: int | None
    square: NDArray[np.uint8] | None


def render(path: Path, thumbnail: Path | None, side: int | None) -> Rendered:
    picture = pixels.load(path, WORKING_SIDE, side or 1)
    for_model = square(picture, side) if side else None
    if thumbnail is None:
        return Rendered(None, for_model)
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=80)
    thumbnail.parent.mkdir(parents=True, exist_ok=True)
    return Rendered(thumbnail.write_bytes(encoded.getvalue()), for_model)
