"""A photo's thumbnail, and the square that the search model sees."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.library.thumbnails import THUMBNAIL_SIDE
from photoseeker.photos import pixels
from photoseeker.photos.regions import square

# A 12 MP JPEG still covers this at an eighth of its size, its cheapest decode.
WORKING_SIDE = 480


@dataclass(frozen=True)
class Rendered:
    thumbnail: bytes | None
    square: NDArray[np.uint8] | None


def as_thumbnail(picture: Image.Image) -> io.BytesIO:
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    picture.save(encoded := io.BytesIO(), "JPEG", quality=80)
    return encoded


def rendered(picture: Image.Image, wants_thumbnail: bool, side: int | None) -> Rendered:
    for_model = square(picture, side) if side else None
    return Rendered(as_thumbnail(picture).getvalue() if wants_thumbnail else None, for_model)


def render(path: Path, wants_thumbnail: bool, side: int | None) -> Rendered:
    return rendered(pixels.load(path, WORKING_SIDE, side or 1), wants_thumbnail, side)
