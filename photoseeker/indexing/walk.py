"""Listing the photo files under the library's folders."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photoseeker.photos.formats import PHOTO_EXTENSIONS, VIDEO_EXTENSIONS
from photoseeker.photos.sidecars import SidecarFinder

SYSTEM_FOLDERS = frozenset(
    {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information", "__macosx"}
)
APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")
APPLE_ORIGINALS = ("originals", "masters")
# Windows: offline, recall on open, recall on data access. macOS: dataless.
WINDOWS_PLACEHOLDER, MACOS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000, 0x40000000


@dataclass
class Listing:
    """`signatures` has every photo file found. Rows under `unlisted` must be kept."""

    signatures: dict[str, str] = field(default_factory=dict)
    sidecars: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    unlisted: list[str] = field(default_factory=list)
    videos: int = 0
    placeholders: int = 0


def is_placeholder(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & MACOS_PLACEHOLDER
    )


def is_skipped(name: str) -> bool:
    lower = name.lower()
    return name.startswith(".") or lower in SYSTEM_FOLDERS or lower.endswith(".lrdata")


class Walker:
    """Each file belongs to its innermost root, so nested roots list nothing twice."""

    def __init__(self, all_roots: Sequence[Path], excluded: Sequence[Path]) -> None:
        self.listing = Listing()
        self._roots = all_roots
        self._barred = {str(path) for path in (*all_roots, *excluded)}
        self._visited: set[object] = set()

    def walk(self, root: Path) -> Iterator[int]:
        """Yields the running count after each folder."""
        folders, links = [str(root)], list[str]()
        while folders or links:
            folder = (folders or links).pop()
            try:
                status = os.stat(folder)
                # Some network drives report inode 0 for everything.
                key = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)
                if key in self._visited:
                    continue
                self._visited.add(key)
                with os.scandir(folder) as found:
                    entries = list(found)
            except OSError:
                self.listing.unlisted.append(folder)
                continue
            if folder.lower().endswith(APPLE_LIBRARIES):
                entries = [entry for entry in entries if entry.name.lower() in APPLE_ORIGINALS]
            for entry in sorted(self._list(entries), key=lambda entry: entry.name, reverse=True):
                (links if entry.is_symlink() else folders).append(entry.path)
            yield len(self.listing.signatures)

    def _leads_into_a_root(self, link: str) -> bool:
        target = Path(os.path.realpath(link))
        return any(
            target.is_relative_to(root) and not any(map(is_skipped, target.relative_to(root).parts))
            for root in self._roots
        )

    def _list(self, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """Records one folder's photos, and returns its subfolders."""
        listing, subfolders, photos, sidecars = self.listing, [], [], {}
        for entry in entries:
            name = entry.name
            if name[0] == ".":
                if name.endswith(".icloud"):
                    listing.placeholders += 1
                    listing.unlisted.append(entry.path[: -len(name)] + name[1:-7])
                continue
            extension = name[name.rfind(".") :].lower()
            try:
                if entry.is_symlink() and extension not in (".xmp", ".json"):
                    if self._leads_into_a_root(entry.path):
                        continue
                    entry.stat()  # Raises for a link to an unplugged drive.
                if entry.is_dir():
                    if not is_skipped(name) and entry.path not in self._barred:
                        subfolders.append(entry)
                elif extension in PHOTO_EXTENSIONS:
                    status = entry.stat()
                    if is_placeholder(status):
                        listing.placeholders += 1
                        listing.unlisted.append(entry.path)
                    elif stat.S_ISREG(status.st_mode):
                        listing.signatures[entry.path] = f"{status.st_size}:{status.st_mtime_ns}"
                        photos.append(entry)
                elif extension in (".xmp", ".json"):
                    status = entry.stat()
                    if stat.S_ISREG(status.st_mode) and not is_placeholder(status):
                        sidecars[name] = f"{status.st_size}:{status.st_mtime_ns}"
                elif extension in VIDEO_EXTENSIONS:
                    listing.videos += 1
            except OSError:
                listing.unlisted.append(entry.path)
        if sidecars:
            self._pair(photos, sidecars)
        return subfolders

    def _pair(self, photos: list[os.DirEntry[str]], sidecars: dict[str, str]) -> None:
        finder = SidecarFinder(sidecars)
        for photo in photos:
            names = (finder.xmp(photo.name), finder.takeout(photo.name))
            if any(names):
                self.listing.sidecars[photo.path] = names
                self.listing.signatures[photo.path] += "".join(
                    f"|{sidecars[name] if name else ''}" for name in names
                )
