"""Files that each tell of many photos, and which of a walk's folders they serve."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from photoseeker.photos.exports import facebook, icloud, picasa, snapchat, telegram
from photoseeker.photos.sidecars import (
    LEFT_OUT,
    Record,
    Surroundings,
    file_key,
    not_used,
    read_sidecar,
)

Row = TypeVar("Row")
Keys = tuple[str, ...]  # A folder's path, each part as a `file_key`.
MOST_WARNINGS = 3
EVERY_PART = "every part"


class Lists(Generic[Row]):
    """The lists of one kind that serve the same folders. They are read when first needed."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self._warnings: list[str] = []

    @staticmethod
    def section(folder: Keys) -> Hashable:
        """The same for all the folders that share their lists. None where there can be none."""
        raise NotImplementedError

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        """By that sidecar, if it is such a list; else None."""
        raise NotImplementedError

    def _parse(self, text: str, source: Path) -> Mapping[str, Row]:
        raise NotImplementedError

    def _key(self, path: Path) -> str:
        return file_key(path.name)

    def _record(self, path: Path, rows: list[tuple[Path, Row]]) -> Record:
        raise NotImplementedError

    @cached_property
    def _rows(self) -> dict[str, list[tuple[Path, Row]]]:
        """By key, each with the list that it is in."""
        rows = defaultdict(list)
        for source in map(Path, self.paths):
            try:
                for key, row in self._parse(read_sidecar(source), source).items():
                    rows[key].append((source, row))
            except (OSError, ValueError) as error:
                self._warnings.append(not_used(source.name, error))
        return rows

    def added_to(self, around: Surroundings, path: Path) -> Surroundings:
        record = self._record(path, self._rows.get(self._key(path), []))
        warnings = (*around.warnings, *self._warnings[:MOST_WARNINGS])
        return replace(around, listed=record | around.listed, warnings=warnings)


class RecordLists(Lists[Record]):
    def _record(self, path: Path, rows: list[tuple[Path, Record]]) -> Record:
        whole = Record()
        for _, record in rows:
            whole |= record
        return whole


def _is_in_icloud(folder: Keys) -> bool:
    return any(map(icloud.ARCHIVE_FOLDER.fullmatch, folder[-2:]))


class ICloudLists(Lists[icloud.Row]):
    @staticmethod
    def section(folder: Keys) -> Hashable:
        return EVERY_PART if _is_in_icloud(folder) else folder

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        return cls.section(folder) if icloud.LIST_NAME.fullmatch(name) else None

    def _parse(self, text: str, source: Path) -> Mapping[str, icloud.Row]:
        return icloud.parse_icloud(text)

    def _candidates(self, path: Path, rows: list[tuple[Path, icloud.Row]]) -> Iterator[icloud.Row]:
        """Another part's row counts only if that part has no file of this name itself."""
        yield from (row for source, row in rows if source.parent == path.parent)
        for source, row in rows:
            if not (icloud.is_deleted(row) or os.path.exists(source.with_name(path.name))):
                yield row

    def _record(self, path: Path, rows: list[tuple[Path, icloud.Row]]) -> Record:
        return next(map(icloud.record_of, self._candidates(path, rows)), Record())


class ICloudAlbums(RecordLists):
    @staticmethod
    def section(folder: Keys) -> Hashable:
        if _is_in_icloud(folder):
            return EVERY_PART
        return folder[:-1] if folder[-1:] in (("photos",), ("albums",)) else None

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        return cls.section(folder) if folder[-1] == "albums" and name.endswith(".csv") else None

    def _parse(self, text: str, source: Path) -> Mapping[str, Record]:
        return dict.fromkeys(icloud.parse_album(text), icloud.album_record(source))


class FacebookLists(RecordLists):
    """Instagram's too."""

    section = staticmethod(facebook.section)

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        if folder[-1] in ("content", "media") and facebook.INSTAGRAM_LIST.fullmatch(name):
            return facebook.INSTAGRAM
        return cls.section(folder) if name.endswith(".json") else None

    def _parse(self, text: str, source: Path) -> Mapping[str, Record]:
        is_instagram = file_key(source.parent.name) in ("content", "media")
        of_all = facebook.LISTED_IN.get(file_key(source.name), Record())
        records = facebook.parse_facebook(text, is_instagram)
        return {name: record | of_all for name, record in records.items()}


class SnapchatLists(Lists[list[snapchat.Memory]]):
    @staticmethod
    def section(folder: Keys) -> Hashable:
        if len(folder) < 2 or folder[-1] not in snapchat.FOLDERS:
            return None
        found = snapchat.ARCHIVE_FOLDER.match(folder[-2])
        return found[0] if found else folder[:-1]

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        return cls.section(folder) if name == snapchat.LIST_NAME else None

    def _parse(self, text: str, source: Path) -> Mapping[str, list[snapchat.Memory]]:
        return snapchat.parse_snapchat(text)

    def _key(self, path: Path) -> str:
        return path.name[: snapchat.DAY_LETTERS]

    def _record(self, path: Path, rows: list[tuple[Path, list[snapchat.Memory]]]) -> Record:
        """Each part may have the whole list."""
        return snapchat.record_of(file_key(path.name), rows[0][1] if rows else ())


class TelegramLists(RecordLists):
    section = staticmethod(telegram.archive)

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        return folder if name == telegram.LIST_NAME and cls.section(folder) == folder else None

    def _parse(self, text: str, source: Path) -> Mapping[str, Record]:
        return telegram.parse_telegram(text)

    def _key(self, path: Path) -> str:
        return file_key("/".join(path.parts[len(Path(self.paths[0]).parts) - 1 :]))


class PicasaLists(RecordLists):
    @staticmethod
    def section(folder: Keys) -> Hashable:
        return folder

    @classmethod
    def section_told_of(cls, folder: Keys, name: str) -> Hashable:
        return folder if name in picasa.LIST_NAMES else None

    def _parse(self, text: str, source: Path) -> Mapping[str, Record]:
        return picasa.parse_picasa(text)


KINDS: tuple[type[Lists[Any]], ...] = (
    ICloudLists, ICloudAlbums, FacebookLists, SnapchatLists, TelegramLists, PicasaLists,
)  # fmt: skip


def is_part_of_export(folder: Keys) -> bool:
    """Whether its lists, or the photos that they tell of, may lie in another folder."""
    is_snapchat = any(map(snapchat.ARCHIVE_FOLDER.match, folder[-2:]))
    return bool(_is_in_icloud(folder) or facebook.section(folder) or is_snapchat)


def record_of_folder(folder: Keys) -> Record:
    if folder[-1] == "stickers" and telegram.archive(folder):
        return LEFT_OUT
    return facebook.record_of_folder(folder)


def is_no_photo(name: str) -> bool:
    """A thumbnail or a layer that an export has beside the picture itself."""
    if "_thumb" not in name and "overlay" not in name:
        return False
    return bool(telegram.THUMBNAIL.fullmatch(name) or snapchat.NO_PHOTO.fullmatch(name))
