"""Parts of a picture. A region is left, top, right and bottom, as fractions."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.errors import PhotoSeekerError

WHOLE: tuple[float, ...] = (0, 0, 1, 1)
# Half the picture's width and height, overlapping by half.
WINDOWS = tuple((x, y, x + 0.5, y + 0.5) for y in (0, 0.25, 0.5) for x in (0, 0.25, 0.5))
ZOOM = 0.7


def closer_windows(region: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """Smaller windows in the region's corners and its middle."""
    left, top, right, bottom = region
    across, down = (1 - ZOOM) * (right - left), (1 - ZOOM) * (bottom - top)
    return tuple(
        (left + x * across, top + y * down, right - (1 - x) * across, bottom - (1 - y) * down)
        for x, y in ((0, 0), (1, 0), (0.5, 0.5), (0, 1), (1, 1))
    )


def overlap(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """Intersection over union."""
    shared = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return shared / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b)) - shared)


def crop(picture: Image.Image, region: tuple[float, ...]) -> Image.Image:
    if not region:
        return picture
    if len(region) != 4 or not (
        0 <= region[0] < region[2] <= 1 and 0 <= region[1] < region[3] <= 1
    ):
        raise PhotoSeekerError("A region is left, top, right and bottom, as fractions from 0 to 1.")
    left, top, right, bottom = (
        int(part * size) for part, size in zip(region, picture.size * 2, strict=True)
    )
    return picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def square(picture: Image.Image, side: int) -> NDArray[np.uint8]:
    """Squashed, not cropped: SigLIP was trained that way, and the edges stay searchable."""
    return np.array(picture.resize((side, side), Image.Resampling.BICUBIC))
