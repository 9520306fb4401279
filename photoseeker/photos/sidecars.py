"""The files beside a photo that say something about it, and reading them as text."""

import codecs
import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from photoseeker.photos.formats import MAX_SIDECAR_BYTES


@dataclass(frozen=True)
class Surroundings:
    """What a walk found around one file. All but `folders` are paths.

    `folders` lead from the library's own folder down to the file's. A video's `still` is the
    photo that shares its name.
    """

    xmp: str = ""
    takeout: str = ""
    takeout_album: str = ""
    flickr: str = ""
    icloud: tuple[str, ...] = ()
    facebook: tuple[str, ...] = ()
    still: str = ""
    folders: tuple[str, ...] = ()


def file_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def decode_text(data: bytes) -> str:
    """Editors save with a BOM, as UTF-16 or in the Windows code page."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def read_sidecar(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_SIDECAR_BYTES + 1)
    if len(data) > MAX_SIDECAR_BYTES:
        raise ValueError(f"over the limit of {MAX_SIDECAR_BYTES // 2**20} MB")
    return decode_text(data)
