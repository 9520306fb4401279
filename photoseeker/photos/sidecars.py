"""The files beside a photo that say something about it, and reading them as text."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from photoseeker.photos.exports.exported import Record
from photoseeker.photos.formats import MAX_SIDECAR_BYTES
from photoseeker.text import as_text


@dataclass(frozen=True)
class Surroundings:
    """What a walk found around one file.

    The first five are paths: of its sidecars, and of the `still` that shares a video's name.
    `folders` lead from the library's own folder down to the file's. `listed` is what an export's
    lists or a database say about it, and `warnings` name the lists that could not be read.
    """

    xmp: str = ""
    takeout: str = ""
    takeout_album: str = ""
    flickr: str = ""
    still: str = ""
    folders: tuple[str, ...] = ()
    listed: Record = field(default_factory=Record)
    warnings: tuple[str, ...] = ()


def file_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def read_sidecar(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_SIDECAR_BYTES + 1)
    if len(data) > MAX_SIDECAR_BYTES:
        raise ValueError(f"over the limit of {MAX_SIDECAR_BYTES // 2**20} MB")
    return as_text(data)
