"""Facebook: albums, posts and chats in JSON, which name their pictures by `uri`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from photoseeker.photos.date_parsing import stamp_from_epoch
from photoseeker.photos.sidecars import (
    ExportedJson,
    Record,
    Spot,
    dated,
    file_key,
    filled,
    json_value,
)

SECTIONS = ("posts", "photos_and_videos")
ARCHIVE_FOLDER = re.compile(r"facebook|^photos_and_videos$|^inbox$")
TRASH_LIST = "trash.json"


def section(folders: tuple[str, ...]) -> tuple[str, ...] | None:
    """The posts, or one chat: the same in every part, and for the JSON as for its pictures."""
    keys = tuple(map(file_key, folders))
    if not any(map(ARCHIVE_FOLDER.search, keys)):
        return None
    if "messages" in keys[:-2]:
        return keys[keys.index("messages") :][:3]
    return next(((key,) for key in keys if key in SECTIONS), None)


def _mended(text: str) -> str:
    """Facebook writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


class _Exif(Spot):
    taken_timestamp: str = ""


class _Metadata(_Exif):
    exif_data: tuple[_Exif, ...] = ()  # Older archives have its keys a level up.


class _Holder(ExportedJson):
    photo_metadata: _Metadata | None = None
    video_metadata: _Metadata | None = None


class _Named(ExportedJson):
    name: str = ""


class _Media(ExportedJson):
    uri: str = ""
    description: str = ""
    creation_timestamp: str = ""
    media_metadata: _Holder = _Holder()
    tags: tuple[_Named, ...] = ()

    @property
    def record(self) -> Record:
        holder = self.media_metadata
        about = holder.photo_metadata or holder.video_metadata or _Metadata()
        record = Record(
            uploaded=stamp_from_epoch(self.creation_timestamp),
            captions=(_mended(self.description.strip()),),
            people=filled(_mended(tag.name) for tag in self.tags),
        )
        for exif in (*reversed(about.exif_data), about):
            record |= dated(exif.taken_timestamp, stamp_from_epoch(exif.taken_timestamp))
            record |= Record(point=exif.point)
        return record


def _media(whole: Any) -> Iterator[_Media]:
    """Albums, posts and chats each keep their pictures at another depth."""
    waiting = [whole]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            if value.get("uri"):
                yield _Media.of(value)
            waiting += value.values()


def parse_facebook(text: str) -> Mapping[str, Record]:
    """By file name, which is a number that no other picture has. Raises ValueError."""
    whole = json_value(text)
    album = Record()
    if isinstance(whole, dict) and "photos" in whole:
        album = Record(albums=(_mended(_Named.of(whole).name.strip()),))
    records: dict[str, Record] = {}
    for media in _media(whole):
        name = file_key(media.uri.strip().rpartition("/")[2])
        records[name] = records.get(name, album) | media.record
    return records
