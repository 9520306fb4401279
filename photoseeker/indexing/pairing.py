"""Pairs the files that a walk lists with their sidecars, by names alone.

An export comes in several archives, so a file's record may lie in another part, or another of the
library's folders.
"""

import hashlib
import os
from collections import ChainMap, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

from photoseeker.library.apple_photos import AppleLibrary
from photoseeker.photos.exports import flickr, icloud, lists, takeout
from photoseeker.photos.exports.lists import Keys, Lists
from photoseeker.photos.facts import Visibility
from photoseeker.photos.formats import PHOTO_EXTENSIONS, extension_of, is_video
from photoseeker.photos.identity import digest
from photoseeker.photos.metadata import LIVE_ENDING
from photoseeker.photos.sidecars import LEFT_OUT, Record, Surroundings, file_key

UNLISTED, LOCKED = Record(), Record(visibility=Visibility.HIDDEN)
ALBUM_FILES_TRIED = 3


def is_bin(folder: str) -> bool:
    """Of an export."""
    path = PurePath(folder)
    is_in_takeout = takeout.place_in_archive(path.parent.parts) == ()
    return file_key(path.name) in (icloud.BINS | takeout.BINS if is_in_takeout else icloud.BINS)


def shot_stem(key: str) -> str:
    """The part of a file's name that a photo shares with its motion."""
    return LIVE_ENDING.sub("", key.rpartition(".")[0])


def _first(paths: Mapping[str, str], names: Iterable[str]) -> str:
    return next((paths[name] for name in names if name in paths), "")


@dataclass(frozen=True)
class Folder:
    """`media` are the names of its photos and videos. `sidecars` has each one's signature."""

    path: str
    media: Sequence[str]
    sidecars: Mapping[str, str]
    apple_library: AppleLibrary | None = field(default=None, compare=False)

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return PurePath(self.path).parts

    @cached_property
    def by_key(self) -> dict[str, str]:
        """The sidecars' paths."""
        return {file_key(name): os.path.join(self.path, name) for name in self.sidecars}

    @cached_property
    def in_takeout(self) -> tuple[str, ...] | None:
        return takeout.place_in_archive(self.parts)

    @cached_property
    def keys(self) -> Keys:
        return tuple(map(file_key, self.parts))

    @cached_property
    def record(self) -> Record:
        """What its place says about every file in it."""
        is_locked = not takeout.LOCKED_FOLDERS.isdisjoint(self.in_takeout or ())
        return LOCKED if is_locked else lists.record_of_folder(self.keys)

    def record_of(self, name: str) -> Record:
        if self.apple_library:
            return self.apple_library.record(os.path.join(self.path, name))
        return LEFT_OUT if lists.is_no_photo(name.lower()) else self.record

    @cached_property
    def stills(self) -> dict[str, str]:
        """The photos' paths, by the name that their motion would have."""
        photos = (name for name in sorted(self.media) if extension_of(name) in PHOTO_EXTENSIONS)
        return {shot_stem(file_key(name)): os.path.join(self.path, name) for name in photos}

    @cached_property
    def _names(self) -> set[str]:
        records = (key for key in self.by_key if not takeout.MAY_BE_ALBUM.fullmatch(key))
        return {*map(file_key, self.media), *records}

    def may_go_on_in(self, other: "Folder") -> bool:
        """No file is in two parts of one export, so shared names mean that it is another's."""
        return other is not self and self._names.isdisjoint(other._names)

    @cached_property
    def spare_records(self) -> dict[str, str]:
        """The sidecars that none of its own files claims."""
        claimed = {_first(self.by_key, takeout.record_names(file_key(name))) for name in self.media}
        return {key: path for key, path in self.by_key.items() if path not in claimed}


def _album_files(parts: Iterable[Folder]) -> tuple[str, ...]:
    """Those of a Takeout folder that may describe its album. Only reading them tells."""
    spare = (entry for part in parts for entry in sorted(part.spare_records.items()))
    found = [(key, path) for key, path in spare if takeout.MAY_BE_ALBUM.fullmatch(key)]
    found.sort(key=lambda entry: not entry[0].startswith(("meta", "méta", "мета")))
    return tuple(path for _, path in found[:ALBUM_FILES_TRIED])


class Pairing:
    """`has_export` tells that some folder's sidecars or files may lie elsewhere.

    `lists` has those that may tell of each folder's files, once the folder has been paired.
    """

    def __init__(self) -> None:
        self.has_export = False
        self.lists: dict[str, list[Lists[Any]]] = {}
        self._marks: dict[Lists[Any], str] = {}
        self._folders: list[Folder] = []
        self._signatures: dict[str, str] = {}
        self._takeouts: dict[tuple[str, ...], list[Folder]] = defaultdict(list)
        self._sections: dict[tuple[type, Hashable], Lists[Any]] = {}
        self._flickr: dict[str, str] = {}

    def add(self, folder: Folder) -> None:
        self._folders.append(folder)
        self._signatures |= {os.path.join(folder.path, n): s for n, s in folder.sidecars.items()}
        if folder.in_takeout:
            self._takeouts[folder.in_takeout].append(folder)
        for key, path in sorted(folder.by_key.items()):
            if found := flickr.RECORD_NAME.fullmatch(key):
                self._flickr[found[1]] = path
            for kind in () if found or key.endswith(".xmp") else lists.KINDS:
                if section := kind.section_told_of(folder.keys, key):
                    self._sections.setdefault((kind, section), kind()).paths.append(path)
        self.has_export |= bool(
            folder.in_takeout
            or lists.is_part_of_export(folder.keys)
            or self._flickr
            or any(map(flickr.FILE_NAME.fullmatch, folder.media[:3]))
        )

    def _signed(self, paths: Iterable[str]) -> str:
        states = "".join(self._signatures[path] for path in paths if path)
        return hashlib.sha256(states.encode()).hexdigest()[:12] if states else ""

    def _lists_for(self, folder: Folder) -> list[Lists[Any]]:
        wanted = ((kind, kind.section(folder.keys)) for kind in lists.KINDS if self._sections)
        return [self._sections[key] for key in wanted if key in self._sections]

    def _mark_of(self, section: Lists[Any]) -> str:
        if section not in self._marks:
            self._marks[section] = self._signed(section.paths)
        return self._marks[section]

    def _in_folder(self, folder: Folder) -> Iterator[tuple[str, Surroundings, str]]:
        parts = [
            other
            for other in self._takeouts.get(folder.in_takeout or (), ())
            if folder.may_go_on_in(other)
        ]
        records = {
            k: path for part in parts for k, path in part.spare_records.items()
        } | folder.by_key
        if sections := self._lists_for(folder):
            self.lists[folder.path] = sections
        videos = set(filter(is_video, folder.media))
        stills = ChainMap(*(part.stills for part in (folder, *parts) if videos))
        albums = _album_files((folder, *parts)) if folder.in_takeout else ()
        shared = self._signed(albums) + "".join(map(self._mark_of, sections))
        has_json = any(key.endswith(".json") for key in records)
        # Most folders have no sidecar, and a rescan must not spend time on each of their photos.
        is_told_of = records or sections or self._flickr or folder.apple_library
        special = videos | {name for name in folder.media if lists.is_no_photo(name.lower())}
        for name in folder.media if is_told_of or folder.record != UNLISTED else special:
            key, path = file_key(name), os.path.join(folder.path, name)
            names = list(takeout.record_names(key)) if has_json else []
            xmp_names = f"{key}.xmp", f"{key.rpartition('.')[0]}.xmp"
            around = Surroundings(
                xmp=tuple(filter(None, map(folder.by_key.get, xmp_names))),
                takeout=_first(folder.by_key, names) or _first(records, names),
                takeout_albums=albums,
                flickr=_first(self._flickr, flickr.ids_in(key)) if self._flickr else "",
                still=stills.get(shot_stem(key), "") if name in videos else "",
                listed=folder.record_of(name),
            )
            xmp, *other_xmp = around.xmp or ("",)
            signatures = [self._signatures.get(path, "") for path in (xmp, around.takeout)]
            more = shared + self._signed([around.flickr, *other_xmp]) + "+" * bool(around.still)
            if around.listed != UNLISTED:
                more += digest(repr(around.listed))[:12]
            if more:
                signatures.append(more)
            if any(signatures):
                yield path, around, "|".join(["", *signatures])

    def pairs(self) -> Iterator[list[tuple[str, Surroundings, str]]]:
        """By folder: each path, what is around it, and a mark that changes with that."""
        for folder in (folder for folder in self._folders if folder.media):
            yield list(self._in_folder(folder))
