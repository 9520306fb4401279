"""The mix of colours in a part of a picture."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.photos.regions import crop

HUES, GREYS, LEAST_SATURATION, LEAST_LIGHT = 12, 4, 50, 45


def palette(picture: Image.Image, region: tuple[float, ...]) -> NDArray[np.float32]:
    """The share of each hue, and of each grey."""
    pixels = np.asarray(crop(picture, region).convert("HSV"), np.intp).reshape(-1, 3)
    hue, saturation, light = pixels.T
    is_grey = (saturation < LEAST_SATURATION) | (light < LEAST_LIGHT)
    bins = np.where(is_grey, HUES + light * GREYS // 256, (hue * HUES + 128) // 256 % HUES)
    return (np.bincount(bins, minlength=HUES + GREYS) / len(bins)).astype(np.float32)


def shared_share(a: NDArray[np.float32], b: NDArray[np.float32]) -> float:
    return float(np.minimum(a, b).sum())
