"""Facebook: albums, posts and chats in JSON, which name their pictures by `uri`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.dates.stamps import stamp_from_epoch
from photoseeker.photos.exports.exported import Record, dated, json_value, part, text_of, texts_in
from photoseeker.photos.sidecars import file_key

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


def _media(value: Any) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        if isinstance(own := waiting.pop(), list):
            waiting += own
        elif isinstance(own, dict):
            if text_of(own, "uri"):
                yield own
            waiting += own.values()


def _record(media: dict[str, Any]) -> Record:
    holder = part(media, "media_metadata")
    about = part(holder, "photo_metadata") or part(holder, "video_metadata")
    listed = about.get("exif_data")
    for entry in listed if isinstance(listed, list) else ():
        about = about | entry if isinstance(entry, dict) else about
    return dated(taken := about.get("taken_timestamp"), stamp_from_epoch(taken)) | Record(
        uploaded=stamp_from_epoch(media.get("creation_timestamp")),
        point=valid_point(degrees(about.get("latitude")), degrees(about.get("longitude"))),
        captions=(_mended(text_of(media, "description")),),
        people=tuple(map(_mended, texts_in(media.get("tags"), "name"))),
    )


def parse_facebook(text: str) -> Mapping[str, Record]:
    """By file name, which is a number that no other picture has. Raises ValueError."""
    whole, records = json_value(text), dict[str, Record]()
    is_album = isinstance(whole, dict) and "photos" in whole
    album = Record(albums=(_mended(text_of(whole, "name")),) if is_album else ())
    for media in _media(whole):
        name = file_key(media["uri"].strip().rpartition("/")[2])
        records[name] = records.get(name, album) | _record(media)
    return records
