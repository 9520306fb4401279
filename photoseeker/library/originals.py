"""Opening a photo's file again. It may hold another photo by now, so that is always checked."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PIL import Image

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.thumbnails import THUMBNAIL_SIDE
from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import FileChanged, holding

Result = TypeVar("Result")


def use_original(library: Library, photo_id: str, use: Callable[[Path], Result]) -> Result | None:
    """None when no file holds the photo. `use` must not touch the library."""
    for file in library.index.files.of_photo(photo_id):
        try:
            with unlocked(), holding(Path(file.path), photo_id):
                return use(Path(file.path))
        except FileChanged:
            if not file.absence:
                with suppress(PhotoSeekerError):
                    library.index.files.doubt(file.path)
        except UnreadablePhoto:
            continue
    return None


def original_path(library: Library, photo_id: str) -> Path | None:
    return use_original(library, photo_id, lambda path: path)


def load_picture(
    library: Library, photo_id: str, side: int, second: float = 0
) -> Image.Image | None:
    """From the original, or from the thumbnail when that is away. `second` is for a video."""
    if picture := use_original(library, photo_id, lambda path: pixels.load(path, side, 1, second)):
        return picture
    return load_thumbnail(library, photo_id, side, second)


def load_thumbnail(
    library: Library, photo_id: str, side: int = THUMBNAIL_SIDE, second: float = 0
) -> Image.Image | None:
    with suppress(UnreadablePhoto):
        return pixels.load(library.thumbnails.path(photo_id, second), side)
    return None


def path_to_show(library: Library, catalog: Catalog, row: int) -> Path:
    """Never one that is known to hold another photo now: the thumbnail stands in for that."""
    paths, photo_id = catalog.all_paths(row), catalog.ids[row]
    existing = next(filter(os.path.isfile, paths), None)
    if existing and catalog.is_away[row]:
        return original_path(library, photo_id) or library.thumbnails.path(photo_id)
    return Path(existing or paths[0])
