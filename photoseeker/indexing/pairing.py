"""Pairs the files that a walk lists with their sidecars, by names alone.

An export comes in several archives, so a file's record may lie in another part, or another of the
library's folders.
"""

import hashlib
import os
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

from photoseeker.library.apple_photos import AppleLibrary
from photoseeker.photos.exports import facebook, flickr, icloud, takeout
from photoseeker.photos.facts import Visibility
from photoseeker.photos.formats import PHOTO_EXTENSIONS, extension_of, is_video
from photoseeker.photos.metadata import LIVE_ENDING
from photoseeker.photos.sidecar_reader import FacebookLists, ICloudLists, Lists
from photoseeker.photos.sidecars import Record, Surroundings, file_key

UNLISTED, LOCKED = Record(), Record(visibility=Visibility.HIDDEN)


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
    def is_locked(self) -> bool:
        return not takeout.LOCKED_FOLDERS.isdisjoint(self.in_takeout or ())

    def record_of(self, path: str) -> Record:
        """What the place of a file says about it."""
        if self.apple_library:
            return self.apple_library.record(path)
        return LOCKED if self.is_locked else UNLISTED

    @cached_property
    def icloud_lists(self) -> tuple[str, ...]:
        named = sorted(self.by_key.items())
        return tuple(path for key, path in named if icloud.LIST_NAME.fullmatch(key))

    @cached_property
    def is_in_icloud(self) -> bool:
        return any(icloud.ARCHIVE_FOLDER.fullmatch(file_key(part)) for part in self.parts[-2:])

    @cached_property
    def stills(self) -> dict[str, str]:
        """The photos' paths, by the name that their motion would have."""
        photos = (name for name in sorted(self.media) if extension_of(name) in PHOTO_EXTENSIONS)
        return {shot_stem(file_key(name)): os.path.join(self.path, name) for name in photos}

    @cached_property
    def _names(self) -> set[str]:
        return {*map(file_key, self.media), *self.by_key}.difference(takeout.ALBUM_FILES)

    def may_go_on_in(self, other: "Folder") -> bool:
        """No file is in two parts of one export, so shared names mean that it is another's."""
        return other is not self and self._names.isdisjoint(other._names)

    @cached_property
    def spare_records(self) -> dict[str, str]:
        """The sidecars that none of its own files claims."""
        claimed = {_first(self.by_key, takeout.record_names(file_key(name))) for name in self.media}
        return {key: path for key, path in self.by_key.items() if path not in claimed}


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
        self._facebook: dict[tuple[str, ...], FacebookLists] = defaultdict(FacebookLists)
        self._flickr: dict[str, str] = {}
        self._icloud = ICloudLists()

    def add(self, folder: Folder) -> None:
        section = facebook.section(folder.parts)
        self._folders.append(folder)
        self._signatures |= {os.path.join(folder.path, n): s for n, s in folder.sidecars.items()}
        if folder.in_takeout:
            self._takeouts[folder.in_takeout].append(folder)
        if folder.is_in_icloud:
            self._icloud.paths += folder.icloud_lists
        for key, path in sorted(folder.by_key.items()):
            if found := flickr.RECORD_NAME.fullmatch(key):
                self._flickr[found[1]] = path
            elif section and key.endswith(".json"):
                self._facebook[section].paths.append(path)
        self.has_export |= bool(
            folder.in_takeout
            or folder.is_in_icloud
            or section
            or self._flickr
            or any(map(flickr.FILE_NAME.fullmatch, folder.media[:3]))
        )

    def _signed(self, paths: Iterable[str]) -> str:
        states = "".join(self._signatures[path] for path in paths if path)
        return hashlib.sha256(states.encode()).hexdigest()[:12] if states else ""

    def _lists_for(self, folder: Folder) -> list[Lists[Any]]:
        in_icloud = self._icloud
        if not folder.is_in_icloud:
            in_icloud = ICloudLists()
            in_icloud.paths += folder.icloud_lists
        posts = self._facebook.get(facebook.section(folder.parts) or ())
        return [lists for lists in (in_icloud, posts) if lists and lists.paths]

    def _mark_of(self, lists: Lists[Any]) -> str:
        if lists not in self._marks:
            self._marks[lists] = self._signed(lists.paths)
        return self._marks[lists]

    def _in_folder(self, folder: Folder) -> Iterator[tuple[str, Surroundings, str]]:
        parts = [
            other
            for other in self._takeouts.get(folder.in_takeout or (), ())
            if folder.may_go_on_in(other)
        ]
        records = {
            k: path for part in parts for k, path in part.spare_records.items()
        } | folder.by_key
        if lists := self._lists_for(folder):
            self.lists[folder.path] = lists
        videos = set(filter(is_video, folder.media))
        stills = ChainMap(*(part.stills for part in (folder, *parts) if videos))
        album = _first(records, takeout.ALBUM_FILES) if folder.in_takeout else ""
        shared = self._signed([album]) + "".join(map(self._mark_of, lists))
        has_json = any(key.endswith(".json") for key in records)
        # Most folders have no sidecar, and a rescan must not spend time on each of their photos.
        is_told_of = records or lists or self._flickr or folder.is_locked or folder.apple_library
        for name in folder.media if is_told_of else videos:
            key, path = file_key(name), os.path.join(folder.path, name)
            names = list(takeout.record_names(key)) if has_json else []
            around = Surroundings(
                xmp=_first(folder.by_key, [f"{key}.xmp", f"{key.rpartition('.')[0]}.xmp"]),
                takeout=_first(folder.by_key, names) or _first(records, names),
                takeout_album=album,
                flickr=_first(self._flickr, flickr.ids_in(key)) if self._flickr else "",
                still=stills.get(shot_stem(key), "") if name in videos else "",
                listed=folder.record_of(path),
            )
            signatures = [self._signatures.get(path, "") for path in (around.xmp, around.takeout)]
            more = shared + self._signed([around.flickr]) + ("+" if around.still else "")
            if around.listed.visibility or around.listed.is_deleted:
                more += "deleted" if around.listed.is_deleted else "hidden"
            if more:
                signatures.append(more)
            if any(signatures) or folder.apple_library:
                yield path, around, "|".join(["", *signatures]) if any(signatures) else ""

    def pairs(self) -> Iterator[list[tuple[str, Surroundings, str]]]:
        """By folder: each path, what is around it, and a mark that changes with that."""
        for folder in (folder for folder in self._folders if folder.media):
            yield list(self._in_folder(folder))
