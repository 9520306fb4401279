"""Telegram Desktop: a chat's files with their thumbnails, and in its JSON form `result.json`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from photoseeker.photos.date_parsing import parse_stamp
from photoseeker.photos.sidecars import LEFT_OUT, ExportedJson, Record, file_key, json_value

LIST_NAME = "result.json"
ARCHIVE_FOLDER = re.compile(r"(?:chat|data)export_\d.*")
THUMBNAIL = re.compile(r"(?:.*@\d\d-\d\d-\d{4}_\d\d-\d\d-\d\d|.*\.\w{3,4})_thumb(?: \(\d+\))?\.\w+")


def archive(folder: tuple[str, ...]) -> tuple[str, ...] | None:
    """The export that a folder is in."""
    tops = (folder[: n + 1] for n, key in enumerate(folder) if ARCHIVE_FOLDER.fullmatch(key))
    return next(tops, None)


class _Text(ExportedJson):
    text: str = ""


class _Message(ExportedJson):
    date: str = ""
    photo: str = ""
    file: str = ""
    media_type: str = ""
    text: str | tuple[str | _Text, ...] = ""

    @property
    def record(self) -> Record:
        if self.media_type == "sticker":
            return LEFT_OUT
        words = "".join(part if isinstance(part, str) else part.text for part in self.text)
        return Record(uploaded=parse_stamp(self.date), captions=(words.strip(),))


def _messages(whole: Any) -> Iterator[_Message]:
    """An export of the whole account has a list of chats."""
    waiting = [whole]
    while waiting:
        if isinstance(value := waiting.pop(), list):
            waiting += value
        elif isinstance(value, dict) and value.keys() & {"photo", "file"}:
            yield _Message.of(value)
        elif isinstance(value, dict):
            waiting += value.values()


def parse_telegram(text: str) -> Mapping[str, Record]:
    """By the path below the list's folder, since chats share names. Raises ValueError."""
    return {file_key(m.photo or m.file): m.record for m in _messages(json_value(text))}
