"""Copies of a set's photos in a folder, under free names. One that fails does not stop the rest."""

import filecmp
import itertools
import math
import os
import re
import shutil
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from PIL import ExifTags, Image

from photoseeker.app.exporting.companions import Companions, Files, Given
from photoseeker.app.exporting.spreadsheet import known_time
from photoseeker.app.views import ExportOptions
from photoseeker.cooperation import unlocked
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import use_original
from photoseeker.photos import pixels
from photoseeker.photos.formats import LISTED_EXTENSIONS, UnreadablePhoto
from photoseeker.photos.sidecars import file_key
from photoseeker.search.describe import how_many
from photoseeker.text import file_name
from photoseeker.wording import count, listed

# Leaves room for a number, an extension and a sidecar's ending.
LONGEST_STEM = 210
SCRATCH = re.compile(r"\.photoseeker-(?:(?P<process>\d{1,9})-)?\w+\.part")
NUMBER = re.compile(r"(?: \(\d+\))+$")
OWNERS_ENDING = re.compile(
    rf"(?:{'|'.join(map(re.escape, LISTED_EXTENSIONS))})(?:\.supplemental-metadata)?$"
)
_naming = threading.Lock()
JPEG_QUALITY, FULL_SIZE = 93, 65_000
FAILURES_NAMED = 10
# As EXIF has it.
UNKNOWN_TIME = "    :  :     :  :  "
UNREACHED = "could not be reached"
MAY_TELL = "in which a position may still be found"
DIFFERS = "would have overwritten a different file"


def _shortened(stem: str) -> str:
    raw = os.fsencode(stem)
    return raw[:LONGEST_STEM].decode(errors="ignore") if len(raw) > LONGEST_STEM else stem


def _likeness(stem: str, suffix: str, size: int) -> tuple[str, str, int]:
    return NUMBER.sub("", file_key(stem)), suffix.lower(), size


def is_same(path: Path, content: Path | bytes) -> bool:
    if isinstance(content, bytes):
        return path.stat().st_size == len(content) and path.read_bytes() == content
    return filecmp.cmp(path, content, shallow=False)


class Destination:
    """The folder that an export goes to: what it holds already, and the names that are free.

    A file gets its name there only once it is whole. Every method may raise OSError.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._alike: dict[tuple[str, str, int], list[Path]] = defaultdict(list)
        # The files of each stem, and the folder that each came from if it may share the stem.
        self._by_stem: dict[str, dict[Path, Path | None]] = defaultdict(dict)
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            with suppress(OSError):
                if not (scratch := SCRATCH.fullmatch(path.name)):
                    self._note(path)
                elif not (scratch["process"] and psutil.pid_exists(int(scratch["process"]))):
                    path.unlink()  # An export was killed.

    def _note(self, path: Path, origin: Path | None = None) -> None:
        stem = file_key(path.stem)
        if path.suffix.lower() not in LISTED_EXTENSIONS:  # As "a.jpg.xmp" is.
            stem = OWNERS_ENDING.sub("", stem)
        self._by_stem[stem][path] = origin
        self._alike[_likeness(path.stem, path.suffix, path.stat().st_size)].append(path)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        path = self.folder / f".photoseeker-{os.getpid()}-{uuid.uuid4().hex}.part"
        try:
            yield path
        finally:
            with suppress(OSError):
                path.unlink()

    def copy_of(self, content: Path, name: Path) -> Path | None:
        """The one that an earlier export left under that name, with or without a number."""
        likeness = _likeness(_shortened(name.stem), name.suffix, content.stat().st_size)
        alike = filter(Path.is_file, self._alike.get(likeness, ()))
        return next((path for path in alike if is_same(path, content)), None)

    def __len__(self) -> int:
        return sum(map(len, self._by_stem.values()))

    def add(self, scratch: Path, name: Path, companions: Files, origin: Path) -> Path:
        """Under that name, with a number if need be.

        A stem ties a photo to its RAW file, motion and sidecars. So it is shared only with its own
        `companions`, or among plain files that shared it in the folder of their `origin`.
        """
        sharing = None if companions else origin

        def is_free(stem: str) -> bool:
            targets = {
                self.folder / (stem + ending): content for ending, content in companions.items()
            }
            return not os.path.lexists(self.folder / (stem + name.suffix)) and all(
                (sharing and other == sharing) or (path in targets and is_same(path, targets[path]))
                for path, other in self._by_stem.get(file_key(stem), {}).items()
            )

        first = _shortened(name.stem)
        stems = (f"{first} ({number})" if number > 1 else first for number in itertools.count(1))
        with _naming:
            path = scratch.rename(self.folder / (next(filter(is_free, stems)) + name.suffix))
            self._note(path, sharing)
        return path

    def add_as(self, scratch: Path, path: Path) -> None:
        with _naming:
            if os.path.lexists(path):
                raise FileExistsError
            self._note(scratch.rename(path))


def _sixtieths(degrees: float) -> tuple[float, float, float]:
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return *divmod(minutes, 60), round(seconds, 3)


def _exif(catalog: Catalog, row: int, hides_position: bool) -> Image.Exif:
    """Written afresh, since a position also hides in XMP, maker notes and attached videos."""
    exif, (lat, lon) = Image.Exif(), catalog.recorded[row].tolist()
    if camera := catalog.cameras[row]:
        exif[ExifTags.Base.Model] = camera
    if (taken := known_time(catalog, row).replace("-", ":")) and not taken.endswith("s"):
        taken += UNKNOWN_TIME[len(taken) :]
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken}
    if not (hides_position or math.isnan(lat)):
        values = "NS"[lat < 0], _sixtieths(lat), "EW"[lon < 0], _sixtieths(lon)
        exif[ExifTags.IFD.GPSInfo] = dict(enumerate(values, start=1))
    return exif


def _copy(source: Path, target: Path) -> None:
    """With its date, but not its mode, which a memory card or a share may refuse."""
    shutil.copyfile(source, target)
    status = source.stat()
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def _why(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return UNREACHED
    return f"could not be copied ({error.strerror or error})"


class _Made(NamedTuple):
    """A copy that waits in a scratch file for its `name`, unless there is an `earlier` one."""

    name: Path
    earlier: Path | None
    companions: Files
    origin: Path


class _Refused(Exception):
    """The original is there, and no such copy can be made of it."""


def copy_name(catalog: Catalog, row: int, number: int, total: int, options: ExportOptions) -> Path:
    prefix = f"{number:0{max(2, len(str(total)))}} " if options.is_numbered else ""
    # Another program's database may hold any text as a name.
    name = catalog.original_names[row] and file_name(catalog.original_names[row])
    return Path(prefix + (name or catalog.name(row)))


class Copies:
    """One export's copies. `failures` has the names of those left out, by what happened to them."""

    def __init__(
        self, library: Library, catalog: Catalog, folder: Path, options: ExportOptions
    ) -> None:
        self._library = library
        self._catalog = catalog
        self._options = options
        self.folder = folder
        self._companions = Companions(library, catalog)
        with unlocked():
            self._destination = Destination(folder)
        self.done: list[int] = []
        self._own_files = 0
        self.earlier = 0
        self.failures: dict[str, list[str]] = defaultdict(list)

    def _make(self, row: int, stem: str, given: Given, scratch: Path, source: Path) -> _Made:
        name, options = Path(stem + source.suffix), self._options
        is_video = self._catalog.is_video[row]
        if not options.hides_position and (is_video or not options.side):
            if not (earlier := self._destination.copy_of(source, name)):
                _copy(source, scratch)
            return _Made(
                name, earlier, self._companions.of_exact_copy(row, source, given), source.parent
            )
        try:
            if is_video:
                from photoseeker.photos.video.stripping import copy_without_position

                is_timed = self._catalog.hour_is_known[row] and not self._catalog.lacks_day[row]
                copy_without_position(
                    source, scratch, self._catalog.time(row) if is_timed else None
                )
            else:
                self._make_picture(row, source, scratch)
                name = name.with_suffix(".jpg")
        except UnreadablePhoto as error:
            raise _Refused(error) from None
        companions = Companions.of_bare_video(source, given) if is_video else {}
        return _Made(name, self._destination.copy_of(scratch, name), companions, source.parent)

    def _make_picture(self, row: int, source: Path, target: Path) -> None:
        picture = pixels.load(source, self._options.side or FULL_SIZE)
        picture = pixels.turned(picture, self._catalog.turns[row])
        picture.info.clear()  # Pillow would write the original's comment again.
        exif = _exif(self._catalog, row, self._options.hides_position)
        picture.save(target, "JPEG", quality=JPEG_QUALITY, exif=exif.tobytes())

    def _add_companion(self, path: Path, content: Path | bytes) -> None:
        if path.exists():
            if not is_same(path, content):
                self.failures[DIFFERS].append(path.name)
            return
        with self._destination.scratch() as scratch:
            if isinstance(content, bytes):
                scratch.write_bytes(content)
            else:
                _copy(content, scratch)
            self._destination.add_as(scratch, path)

    def _place(self, made: _Made, scratch: Path) -> None:
        path = made.earlier or self._destination.add(
            scratch, made.name, made.companions, made.origin
        )
        self._own_files += 1 + len(made.companions)
        for ending, content in made.companions.items():
            try:
                self._add_companion(path.with_name(path.stem + ending), content)
            except OSError as error:
                self.failures[_why(error)].append(path.stem + ending)

    def add(self, row: int, stem: str) -> None:
        self._library.with_repair(partial(self._add, row, stem))

    def _add(self, row: int, stem: str) -> None:
        name = os.path.basename(self._catalog.paths[row])
        try:
            with self._destination.scratch() as scratch:
                make = partial(self._make, row, stem, self._companions.given(row), scratch)
                if not (made := use_original(self._library, self._catalog.ids[row], make)):
                    self.failures[UNREACHED].append(name)
                    return
                with unlocked():
                    self._place(made, scratch)
            self.done.append(row)
            self.earlier += bool(made.earlier)
        except OSError as error:
            self.failures[_why(error)].append(name)
        except _Refused as error:
            self.failures[f"could not be exported ({error})"].append(name)

    @property
    def how_many(self) -> str:
        return how_many(self._catalog, np.array(self.done, np.intp))

    def summary(self) -> str:
        return f"Exported {self.how_many} to {self.folder}. {self.remarks}".strip()

    @property
    def remarks(self) -> str:
        sentences = []
        if self.earlier:
            which = "All" if self.earlier == len(self.done) else f"{self.earlier:,}"
            sentences.append(f"{which} of them had been exported there before.")
        if (
            self._options.hides_position
            and (others := len(self._destination) - self._own_files) > 0
        ):
            sentences.append(f"That folder also has {count(others, 'other file')}, {MAY_TELL}.")
        for fate, names in self.failures.items():
            named = [*names[:FAILURES_NAMED], "others"] if len(names) > FAILURES_NAMED else names
            sentences.append(f"{len(names):,} {fate}: {listed(named)}.")
        return " ".join(sentences)
