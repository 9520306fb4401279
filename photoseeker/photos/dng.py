"""DNG files that LibRaw cannot decode, since their pictures are JPEG XL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from photoseeker.photos.colour import srgb_signal
from photoseeker.photos.decoding import check_size, reasons
from photoseeker.photos.formats import UnreadablePhoto

JPEG_XL, LINEAR_RAW, PREVIEWS = 52546, 34892, (2, 6)  # A compression, and kinds of colour.
SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
ROWS_AT_ONCE = 256


def _numbers(page: Any, name: str) -> Any:
    """A tag's values, or None. tifffile gives each fraction as two numbers."""
    if not (tag := page.tags.get(name)):
        return None
    values = np.atleast_1d(tag.value).astype(float)
    return values[::2] / values[1::2] if tag.dtype.name.endswith("RATIONAL") else values


class Dng:
    def __init__(self, first: Any) -> None:
        self._first = first
        self._pages = sorted([first, *(first.pages or ())], key=lambda page: -page.imagewidth)
        self.sensor = next(page for page in self._pages if not page.is_reduced)
        self.orientation = int(first.tags.valueof("Orientation", 1))

    def _camera_to_srgb(self) -> Any:
        """With the white balance, by the matrix for daylight where there are two."""
        neutral = _numbers(self._first, "AsShotNeutral")
        balance = np.eye(3) if neutral is None else np.diag(neutral.max() / neutral)
        for name in ("ColorMatrix2", "ColorMatrix1"):
            if (from_xyz := _numbers(self._first, name)) is not None:
                from_srgb = from_xyz.reshape(3, 3) @ SRGB_TO_XYZ
                return np.linalg.inv(from_srgb / from_srgb.sum(axis=1, keepdims=True)) @ balance
        return balance

    def _developed(self, longest: int) -> Image.Image:
        """Plainly: with no tone curve, and none of the corrections that the file lists."""
        page = self.sensor
        step = max(1, max(page.shape) // (2 * longest))
        values, matrix = page.asarray(maxworkers=1)[::step, ::step], self._camera_to_srgb()
        table, black, white = (
            _numbers(page, name) for name in ("LinearizationTable", "BlackLevel", "WhiteLevel")
        )
        black = 0 if black is None else black.mean()
        if white is None:
            white = np.array(1 if values.dtype.kind == "f" else 2**page.bitspersample - 1)
        developed = np.empty(values.shape, np.uint8)
        for top in range(0, len(values), ROWS_AT_ONCE):
            rows = values[top : top + ROWS_AT_ONCE]
            rows = rows if table is None else table.take(rows, mode="clip")
            light = (rows - np.float32(black)) / (white.mean() - black) @ matrix.T
            developed[top : top + ROWS_AT_ONCE] = 255 * srgb_signal(light) + 0.5
        return Image.fromarray(developed)

    def picture(self, longest: int) -> Image.Image:
        """Not yet upright. The camera's own preview serves where it is large enough."""
        preview = next((page for page in self._pages if page.photometric in PREVIEWS), None)
        can_develop = self.sensor.photometric == LINEAR_RAW and self.sensor.shape[2:] == (3,)
        enough = min(longest, 0.95 * max(self.sensor.shape)) if can_develop else 0
        if preview and max(preview.shape) >= enough and preview.dtype == np.uint8:
            return Image.fromarray(preview.asarray(maxworkers=1))
        if not can_develop:
            raise UnreadablePhoto("a JPEG XL mosaic without a preview cannot be developed")
        return self._developed(longest)


@contextmanager
def opened(path: Path) -> Iterator[Dng]:
    """Raises UnreadablePhoto."""
    import tifffile

    with reasons(), tifffile.TiffFile(path) as file:
        dng = Dng(file.pages.first)
        check_size(dng.sensor.imagewidth, dng.sensor.imagelength)
        yield dng


def is_jpeg_xl(path: Path) -> bool:
    if path.suffix.lower() != ".dng":
        return False
    try:
        with opened(path) as dng:
            return bool(dng.sensor.compression == JPEG_XL)
    except UnreadablePhoto:
        return False
