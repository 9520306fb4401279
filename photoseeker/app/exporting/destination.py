"""The folder that an export goes to: what it holds already, and the names that are free."""

import filecmp
import os
import re
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil

from photoseeker.app.exporting.companions import Files
from photoseeker.photos.formats import LISTED_EXTENSIONS
from photoseeker.photos.sidecars import file_key

# Leaves room for a number, an extension and a sidecar's ending.
LONGEST_STEM = 210
SCRATCH = re.compile(r"\.photoseeker-(?:(?P<process>\d{1,9})-)?\w+\.part")
NUMBER = re.compile(r"(?: \(\d+\))+$")
OWNERS_ENDING = re.compile(
    rf"(?:{'|'.join(map(re.escape, LISTED_EXTENSIONS))})(?:\.supplemental-metadata)?$"
)
_naming = threading.Lock()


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
    """A file gets its name there only once it is whole. Every method may raise OSError."""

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
            own = {self.folder / (stem + ending): content for ending, content in companions.items()}
            return not os.path.lexists(self.folder / (stem + name.suffix)) and all(
                (sharing and other == sharing) or (path in own and is_same(path, own[path]))
                for path, other in self._by_stem.get(file_key(stem), {}).items()
            )

        first = _shortened(name.stem)
        stems = (f"{first} ({number})" if number > 1 else first for number in count(1))
        with _naming:
            path = scratch.rename(self.folder / (next(filter(is_free, stems)) + name.suffix))
            self._note(path, sharing)
        return path

    def add_as(self, scratch: Path, path: Path) -> None:
        with _naming:
            if os.path.lexists(path):
                raise FileExistsError
            self._note(scratch.rename(path))
