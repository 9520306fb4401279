"""What can be measured on a thumbnail: sharpness, exposure, and whether two are one picture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Grey = NDArray[np.float32]
TILE, WIDE_STEP = 32, 4
# A shake smears only one way. A diagonal step is longer, so its edges seem steeper.
DIRECTIONS = {(0, 1): 1.0, (1, 0): 1.0, (1, 1): 0.87, (1, -1): 0.87}
# In a fog or a clear sky, there is no edge to judge by.
LEAST_CONTRAST = 12.0
BLURRED_BELOW = 0.46
# The few edges of a moon, a sunset or a cloud are soft of themselves. Where less than this share
# of a picture has an edge, it gets up to this much benefit of the doubt.
FEW_EDGES, BENEFIT_OF_DOUBT = 0.5, 0.11
PRINT_SIDE, SHRINKING = 32, 5
MOST_SHAPE_DIFFERENCE, MOST_PIXEL_DIFFERENCE = 0.02, 24
_WAVES = np.cos(np.outer(np.arange(1, 9), np.arange(PRINT_SIDE) + 0.5) * np.pi / PRINT_SIDE)


@dataclass(frozen=True)
class Quality:
    """Copies of a picture have nearly the same 64 bits of `fingerprint`."""

    sharpness: float
    exposure: float
    fingerprint: int


def _sharpness(grey: Grey) -> float:
    """How steep the steepest edges are, in the direction that has the softest: 0.2 to 1.

    One crisp part is enough, so a portrait against a soft background is sharp.
    """
    found = []
    rows, columns = (len(grey) - WIDE_STEP) // TILE, (grey.shape[1] - 2 * WIDE_STEP) // TILE

    def moved(down: int, across: int) -> Grey:
        return grey[down:, WIDE_STEP + across :][: rows * TILE, : columns * TILE]

    for (down, across), scale in DIRECTIONS.items() if min(rows, columns) > 0 else ():
        near, far = (
            np.abs(moved(down * step, across * step) - moved(0, 0))
            .reshape(rows, TILE, columns, TILE)
            .max(axis=(1, 3))
            for step in (1, WIDE_STEP)
        )
        if (has_edge := far >= LEAST_CONTRAST * 2).any():
            steepness = near[has_edge] / (far[has_edge] + LEAST_CONTRAST)
            smoothness = max(0, 1 - has_edge.mean() / FEW_EDGES)
            found.append(scale * np.quantile(steepness, 0.95) + BENEFIT_OF_DOUBT * smoothness)
    return float(min(found, default=1.0))


def _exposure(grey: Grey) -> float:
    """From 0 to 1. A night scene passes if it has lights, and snow if it has shadows."""
    darkest, middle, lightest = np.percentile(grey[::3, ::3], (1, 50, 99))
    burnt = float(np.mean(grey > 250))
    parts = ((lightest - darkest) / 130, 0.4 + middle / 100, 1.15 - 1.5 * burnt)
    return float(np.prod(np.clip(parts, 0, 1)))


def fingerprint(image: Image.Image) -> int:
    """Of a grey picture."""
    small = np.asarray(image.resize((PRINT_SIDE, PRINT_SIDE), Image.Resampling.BOX), float)
    strengths = _WAVES @ small @ _WAVES.T
    return int(np.packbits(strengths > np.median(strengths) + 1e-6).view("<i8")[0])


def measure(thumbnail: Path) -> Quality:
    """Raises OSError."""
    with Image.open(thumbnail) as image:
        image.draft("L", image.size)
        plain = image.convert("L")
    grey = np.asarray(plain, np.float32)
    return Quality(_sharpness(grey), _exposure(grey), fingerprint(plain))


def are_one_picture(thumbnail: Path, other: Path) -> bool:
    """Apart from size and compression. Raises OSError."""
    with Image.open(thumbnail) as first, Image.open(other) as second:
        if (
            abs(first.width * second.height / first.height / second.width - 1)
            > MOST_SHAPE_DIFFERENCE
        ):
            return False
        side = max(1, min(max(first.size), max(second.size)) // SHRINKING)
        a, b = (
            np.asarray(picture.convert("RGB").resize((side, side)), float)
            for picture in (first, second)
        )
    return bool(np.abs(a - b).mean(axis=2).max() <= MOST_PIXEL_DIFFERENCE)
