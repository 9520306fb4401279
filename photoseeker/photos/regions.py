"""Parts of a picture. A region is left, top, right and bottom, as fractions."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from photoseeker.errors import PhotoSeekerError

WHOLE: tuple[float, ...] = (0, 0, 1, 1)
# Half the picture's width and height, overlapping by half.
WINDOWS = tuple((x, y, x + 0.5, y + 0.5) for y in (0, 0.25, 0.5) for x in (0, 0.25, 0.5))
ZOOM, MIDDLE = 0.7, 2
# The search model keeps a vector for each cell of a grid with this many across and down.
GRID = 7
# Of the way from the worst cell to the best.
STANDING_OUT = 0.7
# The model keeps notes on the whole picture in a few plain patches, so a lone cell can mislead.
NEIGHBOURS_WEIGHT = 2
MOST_BOXES = 3
# In faces: to each side, and from the face's top to the region's top and bottom.
Reach = tuple[float, float, float]
HEAD, UPPER_BODY, TORSO = (0.4, -0.8, 1.3), (1.0, -0.8, 3.8), (1.0, 1.2, 4.2)


def closer_windows(region: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """Smaller windows in the region's corners and its middle."""
    left, top, right, bottom = region
    across, down = (1 - ZOOM) * (right - left), (1 - ZOOM) * (bottom - top)
    return tuple(
        (left + x * across, top + y * down, right - (1 - x) * across, bottom - (1 - y) * down)
        for x, y in ((0, 0), (1, 0), (0.5, 0.5), (0, 1), (1, 1))
    )


def matching_box(cells: NDArray[np.float32]) -> tuple[float, ...]:
    """Around the grid's best cell, and those joined to it that stand out as well."""
    grid = cells.reshape(GRID, GRID)
    around = sliding_window_view(np.pad(grid, 1, mode="edge"), (3, 3)).mean(axis=(2, 3))
    grid = grid + NEIGHBOURS_WEIGHT * around
    stands_out = grid >= grid.min() + STANDING_OUT * np.ptp(grid)
    inside = np.arange(GRID**2).reshape(GRID, GRID) == grid.argmax()
    for _ in range(GRID):
        near = sliding_window_view(np.pad(inside, 1), (3, 3))
        inside = near.any(axis=(2, 3)) & stands_out
    down, across = np.nonzero(inside)
    edges = across.min(), down.min(), across.max() + 1, down.max() + 1
    return tuple(round(int(edge) / GRID, 3) for edge in edges)


def matching_boxes(cells: NDArray[np.float32], least: float) -> list[tuple[float, ...]]:
    """The best, and then any that lie apart from it and reach `least`."""
    grid, found = cells.reshape(GRID, GRID).copy(), list[tuple[float, ...]]()
    while len(found) < MOST_BOXES and (not found or grid.max() >= max(least, cells.min() + 1e-6)):
        found.append(matching_box(grid.ravel()))
        left, top, right, bottom = (round(edge * GRID) for edge in found[-1])
        grid[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1] = cells.min()
    return found


def widened(region: tuple[float, ...], margin: float, least: float) -> tuple[float, ...]:
    """With a margin on every side, no narrower than `least`, and moved to stay in the picture."""
    starts, ends = np.array(region[:2]), np.array(region[2:])
    sides = (ends - starts + 2 * margin).clip(least, 1)
    starts = ((starts + ends - sides) / 2).clip(0, 1 - sides)
    return tuple(np.concatenate([starts, starts + sides]).round(3).tolist())


def area(region: tuple[float, ...]) -> float:
    return (region[2] - region[0]) * (region[3] - region[1])


def overlap(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """Intersection over union."""
    shared = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return shared / (area(a) + area(b) - shared)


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


def around(face: tuple[float, ...], reach: Reach) -> tuple[float, ...]:
    """Where the rest of a person is, given the face.

    Nothing if it lies outside the photo.
    """
    left, top, right, bottom = face
    side, height = reach[0] * (right - left), bottom - top
    edges = left - side, top + reach[1] * height, right + side, top + reach[2] * height
    box = tuple(round(min(1.0, max(0.0, edge)), 3) for edge in edges)
    return box if box[0] < box[2] and box[1] < box[3] else ()
