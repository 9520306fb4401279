"""A photo that the user attached to a question, as a set."""

from dataclasses import replace
from pathlib import Path

from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.rendering import WORKING_SIDE
from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import photo_id
from photoseeker.photos.regions import crop, square
from photoseeker.search.context import Context
from photoseeker.search.sets import Outside, PhotoSet

DETAIL_SIDE = 1600


def attach(path: Path, region: tuple[float, ...], context: Context) -> PhotoSet:
    """If the library has this photo, the set holds it, so its day and trip can be asked for."""
    encoder = context.get_scorer().encoder
    try:
        with aside():
            picture = pixels.load(path, DETAIL_SIDE if region else WORKING_SIDE, encoder.image_side)
    except UnreadablePhoto as error:
        raise PhotoSeekerError(f"The photo {path} cannot be used: {error}.") from None
    vectors = encoder.embed_pixels(square(crop(picture, region), encoder.image_side)[None])
    key = context.library.thumbnails.photo_at(path) or photo_id(path)
    own = PhotoSet.certain(context.catalog.rows([key]))
    return replace(own, evidence=1.0, outside=Outside(path, vectors, region))
