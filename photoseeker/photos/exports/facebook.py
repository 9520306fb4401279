"""Facebook and Instagram: albums, posts and chats in JSON, which name their pictures by `uri`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from photoseeker.photos.date_parsing import parse_stamp, stamp_from_epoch, without_hour
from photoseeker.photos.facts import Visibility
from photoseeker.photos.sidecars import (
    LEFT_OUT,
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
INSTAGRAM = ("instagram",)
INSTAGRAM_MEDIA = frozenset(
    "posts stories reels igtv archived_posts profile other recently_deleted".split()
)
INSTAGRAM_LIST = re.compile(
    r"(?:posts_\d+|stories|reels|igtv_videos|archived_posts|profile_photos|other_content"
    r"|recently_deleted_content)\.json"
)
# What being in one of these lists says of a picture.
LISTED_IN = {
    "trash.json": LEFT_OUT,
    "recently_deleted_content.json": LEFT_OUT,
    "archived_posts.json": Record(visibility=Visibility.ARCHIVED),
}


def _in_instagram(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The kind of its media that the folder holds, and any month below that."""
    for depth in (2, 3):
        if (
            len(tail := keys[-depth:]) == depth
            and tail[0] == "media"
            and tail[1] in INSTAGRAM_MEDIA
        ):
            is_month = depth == 3 and re.fullmatch(r"20\d{4}", tail[2])
            if is_month or any("instagram" in key for key in keys):
                return tail[1:]
    return ()


def record_of_folder(keys: tuple[str, ...]) -> Record:
    """What a folder's place says of its files, with or without a list."""
    kind, *month = _in_instagram(keys) or ("",)
    if kind == "recently_deleted" or keys[-2:] == ("messages", "stickers_used"):
        return LEFT_OUT
    is_dated = month and month[0].isdecimal() and len(month[0]) == 6
    return Record(uploaded=without_hour(month[0][:4], month[0][4:]) if is_dated else None)


def section(folder: tuple[str, ...]) -> tuple[str, ...] | None:
    """The posts, or one chat: the same in every part, and for the JSON as for its pictures."""
    if _in_instagram(folder):
        return INSTAGRAM
    if not any(map(ARCHIVE_FOLDER.search, folder)):
        return None
    if "messages" in folder[:-2]:
        return folder[folder.index("messages") :][:3]
    return next(((key,) for key in folder if key in SECTIONS), None)


def _mended(text: str) -> str:
    """Facebook writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


class _Exif(Spot):
    taken_timestamp: str = ""
    date_time_original: str = ""


class _Metadata(_Exif):
    exif_data: tuple[_Exif, ...] = ()  # Older archives have its keys a level up.


class _Holder(ExportedJson):
    photo_metadata: _Metadata | None = None
    video_metadata: _Metadata | None = None


class _Named(ExportedJson):
    name: str = ""


class _Place(_Named):
    coordinate: Spot = Spot()


class _Part(ExportedJson):
    post: str = ""
    place: _Place = _Place()


class _Attachment(ExportedJson):
    data: tuple[_Part, ...] = ()


class _Post(_Attachment):
    """What is said of a post holds for its pictures."""

    attachments: tuple[_Attachment, ...] = ()
    tags: tuple[_Named | str, ...] = ()
    title: str = ""
    creation_timestamp: str = ""

    def record(self, is_instagram: bool) -> Record:
        """Facebook's title is its own sentence, such as "Sam added a new photo"."""
        parts = [*self.data, *(part for attached in self.attachments for part in attached.data)]
        texts = [text for part in parts for text in (part.post, part.place.name)]
        names = (tag if isinstance(tag, str) else tag.name for tag in self.tags)
        return Record(
            uploaded=stamp_from_epoch(self.creation_timestamp),
            point=next(filter(None, (part.place.coordinate.point for part in parts)), None),
            captions=filled(map(_mended, [self.title, *texts] if is_instagram else texts)),
            people=filled(map(_mended, names)),
        )


class _Media(ExportedJson):
    uri: str = ""
    description: str = ""
    media_metadata: _Holder = _Holder()

    @property
    def record(self) -> Record:
        holder = self.media_metadata
        about = holder.photo_metadata or holder.video_metadata or _Metadata()
        record = Record(captions=(_mended(self.description.strip()),))
        for exif in (*reversed(about.exif_data), about):
            record |= dated(exif.taken_timestamp, stamp_from_epoch(exif.taken_timestamp))
            record |= Record(taken=parse_stamp(exif.date_time_original), point=exif.point)
        return record


def _pictures(whole: Any, is_instagram: bool) -> Iterator[tuple[str, Record]]:
    """Each `uri`. Albums, posts and chats each keep their pictures at another depth."""
    waiting = [(whole, Record())]
    while waiting:
        value, around = waiting.pop()
        if isinstance(value, list):
            waiting += ((item, around) for item in value)
        elif isinstance(value, dict):
            if value.keys() & {"uri", "attachments", "media"}:
                around = _Post.of(value).record(is_instagram) | around
            if value.get("uri"):
                yield (media := _Media.of(value)).uri, media.record | around
            waiting += ((v, LEFT_OUT if key == "sticker" else around) for key, v in value.items())


def parse_facebook(text: str, is_instagram: bool = False) -> Mapping[str, Record]:
    """By file name, which is a number that no other picture has. Raises ValueError."""
    whole = json_value(text)
    album = Record()
    if isinstance(whole, dict) and "photos" in whole:
        album = Record(albums=(_mended(_Named.of(whole).name.strip()),))
    records: dict[str, Record] = {}
    for uri, record in _pictures(whole, is_instagram):
        name = file_key(uri.strip().rpartition("/")[2])
        records[name] = records.get(name, album) | record
    return records
