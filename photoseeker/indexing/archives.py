"""Zipped exports: finding all the parts of one, and unpacking them into a folder beside them."""

import os
import re
import shutil
import stat
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.formats import LISTED_EXTENSIONS, extension_of
from photoseeker.progress import Meter, Progress
from photoseeker.wording import count, megabytes

# As in "takeout-…-002", "iCloud Photos Part 2 of 5" and "data-download-2".
PART_NUMBER = re.compile(r"(?i)(?:[-_ ]+\w+ \d+ \w+ \d+|[-_]\d{1,3})(?: \(\d+\))?$")
# Photos hardly shrink in a zip, and their records by less than this.
MOST_RATIO, ALWAYS_FINE_BYTES, MOST_ENTRIES = 50, 100_000_000, 2_000_000
SPARE_BYTES = 500_000_000


class Zipped(NamedTuple):
    """The `parts` of an export that have yet to be unpacked into `folder`. Sizes are in bytes."""

    parts: tuple[Path, ...]
    folder: Path
    size: int
    free: int

    @property
    def sentence(self) -> str:
        name, parts = self.parts[0].name, len(self.parts)
        what = (
            f"{name} is one of {count(parts, 'zipped part')}" if parts > 1 else f"{name} is zipped"
        )
        sizes = f"{megabytes(max(self.size, 1e6))} in {self.folder}, where {megabytes(self.free)}"
        return f"{what}. Unpacked, it would take {sizes} is free."

    @property
    def fits(self) -> bool:
        return self.size + SPARE_BYTES <= self.free


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError):
        raise PhotoSeekerError(f"{path.name} is damaged or cut short; download it again.") from None
    except (RuntimeError, NotImplementedError):
        raise PhotoSeekerError(f"{path.name} has a password or a rare kind of packing.") from None


def _checked_entries(archive: ZipFile, path: Path) -> list[ZipInfo]:
    """Its files. Each is unpacked to no more than the size that it declares."""
    entries = archive.infolist()
    for entry in entries:
        name = PureWindowsPath(entry.filename)  # It knows both kinds of slash, and drives.
        if name.anchor or ".." in name.parts or stat.S_ISLNK(entry.external_attr >> 16):
            raise PhotoSeekerError(f"{path.name} is refused: it has a path that leaves its folder.")
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MOST_ENTRIES or size > max(
        ALWAYS_FINE_BYTES, MOST_RATIO * path.stat().st_size
    ):
        raise PhotoSeekerError(f"{path.name} is refused: it would swell to {megabytes(size)}.")
    return [entry for entry in entries if not entry.is_dir()]


def _export_of(path: Path) -> str:
    return PART_NUMBER.sub("", path.stem) or path.stem


def _zipped(part: Path, into: Path | None) -> Zipped | None:
    """None if it holds no photos, or has been unpacked already."""
    export, beside = _export_of(part), sorted(filter(is_zip, part.parent.iterdir()))
    folder = into or part.with_name(f"{export} unpacked")
    parts = [p for p in beside if _export_of(p) == export and not (folder / p.stem).exists()]
    size, has_photos = 0, folder.exists() and not into
    for path in parts:
        with _opened(path) as archive:
            entries = _checked_entries(archive, path)
        size += sum(entry.file_size for entry in entries)
        has_photos |= any(extension_of(entry.filename) in LISTED_EXTENSIONS for entry in entries)
    free = shutil.disk_usage(next(filter(Path.exists, (folder, *folder.parents)))).free
    return Zipped(tuple(parts), folder, size, free) if parts and has_photos else None


def zipped_among(paths: Sequence[Path], into: Path | None = None) -> list[Zipped]:
    """The exports that are given, or lie directly in a given folder. Only a given one may fail."""
    found: dict[tuple[Path, str], Zipped | None] = {}
    for given in (path.expanduser().resolve() for path in paths):
        if is_zip(given):
            found[given.parent, _export_of(given)] = _zipped(given, into)
        for path in sorted(filter(is_zip, given.glob("*"))) if given.is_dir() else ():
            if (key := (given, _export_of(path))) not in found:
                found[key] = None
                with suppress(PhotoSeekerError, OSError):
                    found[key] = _zipped(path, into)
    return list(filter(None, found.values()))


def unpack(zipped: Zipped) -> Iterator[Progress]:
    """Each part appears only once it is whole, so a stopped run can be taken up again."""
    if not zipped.fits:
        raise PhotoSeekerError(f"There is no room. {zipped.sentence}")
    meter = Meter("downloading", "Unpacking", zipped.size)
    zipped.folder.mkdir(parents=True, exist_ok=True)
    for part in zipped.parts:
        with (
            TemporaryDirectory(prefix=".photoseeker-", dir=zipped.folder) as scratch,
            _opened(part) as archive,
        ):
            (whole := Path(scratch, "part")).mkdir()
            for entry in _checked_entries(archive, part):
                with unlocked():
                    path = archive.extract(entry, whole)
                    with suppress(OSError, OverflowError, ValueError):
                        os.utime(path, (time.mktime((*entry.date_time, 0, 0, -1)),) * 2)
                yield meter.advance(entry.file_size)
            whole.rename(zipped.folder / part.stem)
