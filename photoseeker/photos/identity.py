"""Ids from content: a photo's, and keys that stand for words or paths without holding them.

Stored libraries depend on these never changing.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from photoseeker.photos.formats import UnreadablePhoto, is_video

SAMPLE_BYTES = 256 * 1024
# JPEG, PNG and WebP by their first bytes; HEIF, AVIF and CR3 have "ftyp" after four.
COMPRESSED_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF")


def photo_id(path: Path) -> str:
    """Large compressed files are sampled: an edit moves every later byte and the length.

    That keeps the metadata pass from reading a whole drive. Other files are hashed whole,
    since their pixels can change in place.
    """
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        head = file.read(SAMPLE_BYTES)
        digest = hashlib.sha256(b"%d:" % size + head)
        compressed = head.startswith(COMPRESSED_SIGNATURES) or head[4:8] == b"ftyp"
        if (compressed or is_video(path)) and size > 4 * SAMPLE_BYTES:
            for offset in (size // 2, size - SAMPLE_BYTES):
                file.seek(offset)
                digest.update(file.read(SAMPLE_BYTES))
        else:
            while chunk := file.read(2**20):
                digest.update(chunk)
    return digest.hexdigest()[:32]


def signature(status: os.stat_result) -> str:
    """Changes when the file is written."""
    return f"{status.st_size}:{status.st_mtime_ns}"


class FileChanged(UnreadablePhoto):
    """The file is gone, or is not what it was."""

    def __init__(self, reason: str = "it changed while it was being read") -> None:
        super().__init__(reason)


def _state(path: Path) -> tuple[int, int, int]:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise FileChanged from None
    except OSError as error:
        raise UnreadablePhoto(f"cannot be read ({error.strerror})") from error
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def unchanging(path: Path) -> Iterator[None]:
    """Raises FileChanged unless the block saw one and the same file throughout."""
    before = _state(path)
    try:
        yield
    except (UnreadablePhoto, OSError):
        if _state(path) == before:
            raise
        raise FileChanged from None
    if _state(path) != before:
        raise FileChanged


@contextmanager
def holding(path: Path, expected_id: str) -> Iterator[None]:
    """Raises FileChanged unless the file holds that photo throughout the block."""
    with unchanging(path):
        try:
            found = photo_id(path)
        except OSError as error:
            raise UnreadablePhoto(f"cannot be read ({error.strerror})") from error
        if found != expected_id:
            raise FileChanged
        yield


def digest(*parts: object) -> str:
    """Keys that stand for words or paths without holding them. Stored libraries depend on these.

    Of anything that JSON can hold.
    """
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
