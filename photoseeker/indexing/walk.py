"""Listing the photo and video files under the library's folders."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from photoseeker.cooperation import unlocked
from photoseeker.indexing.pairing import Folder, Pairing, is_bin
from photoseeker.indexing.volumes import Volumes
from photoseeker.library import apple_photos
from photoseeker.library.apple_photos import AppleLibrary, UnreadableAppleLibrary
from photoseeker.photos.exports import picasa
from photoseeker.photos.exports.lists import Lists
from photoseeker.photos.formats import LISTED_EXTENSIONS, SIDECAR_EXTENSIONS, extension_of
from photoseeker.photos.identity import signature
from photoseeker.photos.sidecars import Surroundings

SYSTEM_FOLDERS = frozenset(
    {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information", "__macosx"}
)
# A folder with one of these is a library, this one or another, and its thumbnails are no photos.
LIBRARY_FILES = frozenset({"index.sqlite", "user.sqlite"})
# Windows: offline, recall on open, recall on data access. macOS: dataless.
WINDOWS_PLACEHOLDER, MACOS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000, 0x40000000
HAS_HIDDEN_MARKS = sys.platform in ("win32", "darwin")


@dataclass
class Listing:
    """`marks` has each photo file's volume and signature, and `folders` each folder's volume.

    What lies in or under `unseen` was not looked at: it is in the cloud, was `refused`, or has one
    of the `problems`. `barred` are the folders that are never to be indexed. `inodes` tell a folder
    from another that has taken its place.
    """

    marks: dict[str, str] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    inodes: dict[str, int] = field(default_factory=dict)
    surroundings: dict[str, Surroundings] = field(default_factory=dict)
    lists: dict[str, list[Lists[Any]]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unseen: set[str] = field(default_factory=set)
    refused: list[str] = field(default_factory=list)
    barred: set[str] = field(default_factory=set)
    broken_links: set[str] = field(default_factory=set)
    placeholders: int = 0

    def volume_and_signature(self, path: str) -> tuple[str, str]:
        volume, _, signature = self.marks.get(path, "").partition(" ")
        return volume, signature

    def around(self, path: str) -> Surroundings:
        """The first call for a folder of an export reads its lists."""
        around = self.surroundings.get(path, Surroundings())
        for lists in self.lists.get(os.path.dirname(path), ()):
            with unlocked():
                around = lists.added_to(around, Path(path))
        return around

    def has_photos_in(self, folder: str) -> bool:
        start = os.path.join(folder, "")
        return any(path.startswith(start) for path in reversed(self.marks))


def size_and_date(own_signature: str) -> str:
    """Without the sidecars and the inode."""
    return ":".join(own_signature.partition("|")[0].split(":")[:2])


def is_placeholder(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & MACOS_PLACEHOLDER
    )


def _is_marked_hidden(folder: os.DirEntry[str]) -> bool:
    """As AppData is on Windows, and Library on a Mac."""
    if not HAS_HIDDEN_MARKS:
        return False
    status = folder.stat(follow_symlinks=False)
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def is_skipped(name: str) -> bool:
    lower = name.lower()
    return name.startswith(".") or lower in SYSTEM_FOLDERS or lower.endswith(".lrdata")


class Walker:
    """Each file belongs to its innermost root, so nested roots list nothing twice."""

    def __init__(self, all_roots: Sequence[Path], library: Path, volumes: Volumes) -> None:
        self.pairing = Pairing()
        self.listing = Listing(lists=self.pairing.lists)
        self._apple_libraries: dict[Path, AppleLibrary] = {}
        self._roots = all_roots
        self._library = str(library)
        self._volumes = volumes
        self._root_names = set(map(str, all_roots))
        self._visited: set[object] = set()

    def walk(self, root: Path) -> Iterator[int]:
        """Yields the running count after each folder."""
        folders, links = [str(root)], list[str]()
        while folders or links:
            with unlocked():
                subfolders = self._visit((folders or links).pop())
            for entry in sorted(subfolders, key=lambda entry: entry.name, reverse=True):
                (links if entry.is_symlink() else folders).append(entry.path)
            yield len(self.listing.marks)

    def pair(self) -> Iterator[None]:
        """Call once, after the last walk. Yields between folders."""
        for pairs in self.pairing.pairs():
            for path, around, mark in pairs:
                self.listing.surroundings[path] = around
                self.listing.marks[path] += mark
            yield

    def _visit(self, folder: str) -> list[os.DirEntry[str]]:
        listing = self.listing
        try:
            status = os.stat(folder)
            # Some network drives report inode 0 for everything.
            key = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)
            if key in self._visited:
                return []
            with os.scandir(folder) as found:
                entries = list(found)
            self._visited.add(key)
        except OSError as error:
            is_refused = isinstance(error, PermissionError) and os.path.isdir(folder)
            if is_refused or folder not in self._root_names:
                listing.unseen.add(folder)
                if os.path.isdir(folder):
                    listing.refused.append(folder)
            return []
        try:
            self._apple_library(folder)
        except UnreadableAppleLibrary as error:
            listing.unseen.add(folder)
            listing.problems.append(str(error))
            return []
        volume = listing.folders[folder] = self._volumes.at(folder, status.st_dev)
        listing.inodes[folder] = status.st_ino
        if folder.lower().endswith(apple_photos.ENDINGS):
            entries = [entry for entry in entries if entry.name.lower() in apple_photos.ORIGINALS]
        if folder == self._library or LIBRARY_FILES & {entry.name for entry in entries}:
            listing.barred.add(os.path.join(folder, "thumbnails"))
        return self._list(folder, entries, volume)

    def _apple_library(self, folder: str) -> AppleLibrary | None:
        """The one that the folder is part of, even if only a part of it was added."""
        if not (top := apple_photos.library_around(folder)):
            return None
        if top not in self._apple_libraries:
            self._apple_libraries[top] = AppleLibrary(top)
        return self._apple_libraries[top]

    def _leads_into_a_root(self, link: str) -> bool:
        target = Path(os.path.realpath(link))
        return any(
            target.is_relative_to(root) and not any(map(is_skipped, target.relative_to(root).parts))
            for root in self._roots
        )

    def _list(
        self, folder: str, entries: list[os.DirEntry[str]], volume: str
    ) -> list[os.DirEntry[str]]:
        """Records one folder's photos, and returns its subfolders."""
        listing = self.listing
        subfolders = []
        photos = []
        sidecars = {}
        for entry in entries:
            name = entry.name
            if name[0] == "." and name.lower() not in picasa.LIST_NAMES:
                if name.endswith(".icloud"):
                    listing.placeholders += 1
                    listing.unseen.add(entry.path[: -len(name)] + name[1:-7])
                continue
            extension = extension_of(name)
            try:
                if entry.is_symlink() and extension not in SIDECAR_EXTENSIONS:
                    if self._leads_into_a_root(entry.path):
                        continue
                    if not os.path.exists(entry.path):  # Perhaps to an unplugged drive.
                        listing.broken_links.add(entry.path)
                        continue
                if entry.is_dir():
                    if entry.path not in self._root_names and is_bin(entry.path):
                        listing.barred.add(entry.path)
                    is_other = entry.path in self._root_names or entry.path in listing.barred
                    if not (is_skipped(name) or is_other or _is_marked_hidden(entry)):
                        subfolders.append(entry)
                elif extension in LISTED_EXTENSIONS:
                    status = entry.stat()
                    if is_placeholder(status):
                        listing.placeholders += 1
                        listing.unseen.add(entry.path)
                    elif stat.S_ISREG(status.st_mode):
                        listing.marks[entry.path] = f"{volume} {signature(status)}"
                        photos.append(entry)
                elif extension in SIDECAR_EXTENSIONS:
                    status = entry.stat()
                    if stat.S_ISREG(status.st_mode) and not is_placeholder(status):
                        sidecars[name] = signature(status)
            except OSError:
                listing.unseen.add(entry.path)
        self._tell_apart(photos)
        if photos or sidecars:
            names = [photo.name for photo in photos]
            self.pairing.add(Folder(folder, names, sidecars, self._apple_library(folder)))
        return subfolders

    def _tell_apart(self, photos: list[os.DirEntry[str]]) -> None:
        """Files of one size and date could swap names unseen, so theirs has the inode too."""
        marks = self.listing.marks
        counts = Counter(marks[photo.path] for photo in photos)
        for photo in photos if len(counts) < len(photos) else ():
            with suppress(OSError):
                marks[photo.path] += f":{photo.inode()}" if counts[marks[photo.path]] > 1 else ""
