"""What the decoders of pictures and of videos share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import UnidentifiedImageError

from photoseeker.photos.formats import MAX_PIXELS, UnreadablePhoto


@contextmanager
def reasons() -> Iterator[None]:
    """Decoders raise anything at all on bad bytes; each becomes a reason."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnreadablePhoto:
        raise
    except UnidentifiedImageError:
        raise UnreadablePhoto("not a picture, or in an unknown format") from None
    except Exception as error:
        detail = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        raise UnreadablePhoto(f"cannot be read ({detail})") from error


def check_size(width: int, height: int, most: int = MAX_PIXELS) -> None:
    if width * height > most:
        limit = most // 10**6
        raise UnreadablePhoto(f"{width} x {height} pixels is over the limit of {limit} megapixels")


def reduced_size(size: tuple[int, int], longest: int, shortest: int) -> tuple[int, int]:
    scale = min(1.0, max(longest / max(size), shortest / min(size)))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
