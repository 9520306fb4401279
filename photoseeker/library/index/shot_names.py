"""What a file's name tells of the shot that it holds. Paths are bytes, as the index has them."""

import os
import re
import unicodedata
from typing import NamedTuple

from photoseeker.photos.exports.takeout import EDIT_WORDS
from photoseeker.photos.formats import RAW_EXTENSIONS

# What a camera writes side by side for one shot, best viewed first.
JPEG, HEIF, RAW = range(3)
FORMATS = {b"jpg": JPEG, b"jpeg": JPEG, b"heic": HEIF, b"heif": HEIF, b"hif": HEIF}
FORMATS |= {extension[1:].encode(): RAW for extension in RAW_EXTENSIONS}
_EDIT = "|".join(unicodedata.normalize(form, EDIT_WORDS) for form in ("NFC", "NFD")).encode()
EDIT_ENDING = re.compile(rb"(?:[-_ ](?:%b)|-edit| \(edited\))(?=(?:\(\d+\))?$)" % _EDIT)
APPLE_EDIT = re.compile(rb"(?<=img_)e(?=\d{4})")
# A Pixel's two files, and the RAW of a pair in Apple's library.
PART_ENDING = re.compile(
    rb"\.raw-0\d(?:\.mp)?(?:\.cover|\.original)?(?:\.mp)?$|\.mp$|(?<=-[0-9a-f]{12})_4$"
)
# What people and programs add to the name of a copy for mail or the web.
_SIZE = (
    rb"small(?:er)?|sm|medium|large|resized?|scaled|reduced|compressed|web|e?mail|thumb(?:nail)?"
    rb"|low[-_ ]?res|preview|copy|kopie|klein|original|orig|full|\d+px|\d+x\d+"
)
SIZE_WORDS = re.compile(rb"^(?:%b)[-_ ]|(?:[-_ .]+\(?(?:%b)\)?)+$" % (_SIZE, _SIZE))
SEPARATOR = os.fsencode(os.sep)


class ShotName(NamedTuple):
    """All the files of one shot in a folder have the same `key`. `kind` is among FORMATS."""

    key: bytes
    kind: int | None
    is_edit: bool


def shot_name(path: bytes) -> ShotName:
    folder, separator, name = path.lower().rpartition(SEPARATOR)
    stem, _, extension = name.rpartition(b".")
    original = APPLE_EDIT.sub(b"", EDIT_ENDING.sub(b"", stem))
    key = folder + separator + PART_ENDING.sub(b"", original)
    return ShotName(key, FORMATS.get(extension), original != stem)


def name_starts(key: bytes) -> set[bytes]:
    """Every path with that key begins with one of these, and goes on with a sign, not a letter."""
    start = re.sub(rb"\(\d+\)$", b"", key)
    folder, separator, name = start.rpartition(SEPARATOR)
    return {start, folder + separator + re.sub(rb"(?<=img_)(?=\d{4})", b"e", name)}


def name_anywhere(path: bytes) -> bytes:
    """What the shot is called in any folder, and at any size."""
    return SIZE_WORDS.sub(b"", os.path.basename(shot_name(path).key))


def is_companion(path: str, shown: str) -> bool:
    """Of two files of one photo: whether the first is more than a spare copy of the other.

    It is then its RAW file, its other format from the camera, or the original of an edit.
    """
    own, other = (shot_name(os.fsencode(each)) for each in (path, shown))
    is_other_format = own.kind != other.kind and (own.kind == RAW or own.key == other.key)
    return is_other_format or own.is_edit != other.is_edit


def is_original_of(path: str, shown: str) -> bool:
    return shot_name(os.fsencode(shown)).is_edit and not shot_name(os.fsencode(path)).is_edit
