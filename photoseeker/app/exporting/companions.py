"""What goes with an exact copy: the RAW of a pair, a Live Photo's video, and sidecars."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta, timezone
from functools import cached_property, lru_cache
from pathlib import Path

from photoseeker.indexing.pairing import shot_stem
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.photos.coordinates import Point
from photoseeker.photos.exports import takeout
from photoseeker.photos.facts import OWN_TIMES, Facts, Precision, TimeSource
from photoseeker.photos.formats import EDITORS_SIDECARS, UnreadablePhoto, is_video
from photoseeker.photos.metadata import is_motion_of, read_facts
from photoseeker.photos.pixels import is_raw
from photoseeker.photos.sidecars import file_key, read_sidecar
from photoseeker.photos.xmp import parse_xmp, with_time_and_place
from photoseeker.search.describe import in_figures

FROM_RECORDS = (TimeSource.CORRECTED, TimeSource.EXPORT)
FOLDERS_KEPT = 64
# By what follows the stem in each one's name: a file to copy, or the bytes of a new one.
Files = dict[str, Path | bytes]


@dataclass(frozen=True)
class Given:
    """The time, as ISO 8601 has it, and the position that are known from outside a file.

    A time that `is_from_sidecar` is in the sidecar of one of the photo's copies.
    """

    taken: str = ""
    point: Point | None = None
    is_from_sidecar: bool = False


def _iso_time(facts: Facts) -> str:
    if facts.precision is not Precision.SECOND:
        is_decade = facts.precision is Precision.DECADE
        return "" if is_decade else in_figures(facts.taken, facts.precision, "T")
    # Where no zone is known, an export's time is kept as UTC.
    offset = facts.offset_minutes if facts.hour_is_known else 0
    zone = None if offset is None else timezone(timedelta(minutes=offset))
    return facts.taken.replace(tzinfo=zone).isoformat()


def _home_of(path: Path) -> object:
    """The same for the two halves of a folder that a Takeout has cut in two."""
    return takeout.place_in_archive(path.parent.parts) or path.parent


def _with_given(files: Files, source: Path, given: Given) -> Files:
    """In the XMP sidecars that there are, or else in a new one."""
    packets = {}
    for ending, path in files.items():
        if isinstance(path, Path) and ending.lower().endswith(".xmp"):
            with suppress(OSError, ValueError):
                packets[ending] = (text := read_sidecar(path)), parse_xmp(text)
    said = [xmp for _, xmp in packets.values()]
    taken = "" if given.is_from_sidecar and any(xmp.taken() for xmp in said) else given.taken
    point = None if any(xmp.point() == given.point for xmp in said) else given.point
    if not (taken or point):
        return files
    amended = {}
    for ending, (text, _) in packets.items():
        with suppress(ValueError):
            amended[ending] = with_time_and_place(text, taken, point)
    free = f"{source.suffix}.xmp" if ".xmp" in map(str.lower, files) else ".xmp"
    return files | (amended or {free: with_time_and_place("", taken, point)})


class Companions:
    """For one export. `given` asks the library, and the rest only the disk."""

    def __init__(self, library: Library, catalog: Catalog) -> None:
        self._library = library
        self._catalog = catalog
        self._corrected = set(catalog.rows(library.user.times.all()).tolist())
        self._left_out = library.index.files.left_out()
        self._listing = lru_cache(FOLDERS_KEPT)(self._list)

    def given(self, row: int, with_own_time: bool = False) -> Given:
        """Never a guess or an inference. A time in the file itself is left out unless wanted."""
        catalog, (lat, lon) = self._catalog, self._catalog.recorded[row].tolist()
        point = None if math.isnan(lat) else (lat, lon)
        if row in self._corrected:
            return Given(in_figures(catalog.time(row), catalog.precision[row], "T"), point)
        files = self._library.index.files
        known = (file.facts for path in catalog.all_paths(row) for file in files.at(path))
        of_photo = (facts for facts in known if facts and facts.photo_id == catalog.ids[row])
        facts = min(of_photo, key=lambda facts: facts.time_source, default=None)
        sources = (*FROM_RECORDS, TimeSource.SIDECAR, *(OWN_TIMES if with_own_time else ()))
        if facts and facts.time_source in sources:
            return Given(_iso_time(facts), point, facts.time_source is TimeSource.SIDECAR)
        return Given(point=point)

    @staticmethod
    def _list(folder: Path) -> Mapping[str, Path]:
        with suppress(OSError):
            return {file_key(name): folder / name for name in os.listdir(folder)}
        return {}

    @cached_property
    def _videos(self) -> Mapping[tuple[object, str], Sequence[Path]]:
        videos = defaultdict(list)
        for path in map(Path, filter(is_video, self._left_out)):
            videos[_home_of(path), shot_stem(file_key(path.name))].append(path)
        return videos

    def _media(self, row: int, source: Path) -> Iterator[Path]:
        paths = list(map(Path, self._catalog.all_paths(row)))
        stem = file_key(source.stem)
        beside_first = sorted(paths, key=lambda path: path.parent != source.parent)
        for path in beside_first:
            if file_key(path.stem) == stem or is_raw(path):
                yield path
        yield from self.motions(row, source)

    def motions(self, row: int, *more_stills: Path) -> Iterator[Path]:
        """A Live Photo's videos."""
        stills = (*more_stills, *map(Path, self._catalog.all_paths(row)))
        for still in () if self._catalog.is_video[row] else stills:
            for video in self._videos.get((_home_of(still), shot_stem(file_key(still.name))), ()):
                with suppress(UnreadablePhoto):
                    if is_motion_of(still, video):
                        yield video

    def sidecars(self, path: Path) -> Iterator[tuple[str, Path]]:
        listing, key = self._listing(path.parent), file_key(path.name)
        for kind in EDITORS_SIDECARS:
            for start, ending in ((key, path.suffix), (file_key(path.stem), "")):
                if found := listing.get(start + kind):
                    yield ending + found.suffix, found
        if found := next(filter(None, map(listing.get, takeout.record_names(key))), None):
            # Takeout cuts long names short, and such a name would fit no copy with a number.
            is_long_form = file_key(found.name) == f"{key}.supplemental-metadata.json"
            yield path.suffix + (".supplemental-metadata.json" if is_long_form else ".json"), found

    def of_exact_copy(self, row: int, source: Path, given: Given) -> Files:
        media = {source.suffix.lower(): source}
        for path in self._media(row, source):
            media.setdefault(path.suffix.lower(), path)
        files: Files = {path.suffix: path for path in media.values() if path != source}
        copies = (
            path for path in map(Path, self._catalog.all_paths(row)) if path.suffix == source.suffix
        )
        for path in (*media.values(), *copies):
            for ending, sidecar in self.sidecars(path):
                if sidecar not in files.values():
                    files.setdefault(ending, sidecar)
        if given.point and ((own := read_facts(source)).lat, own.lon) == given.point:
            given = replace(given, point=None)
        return _with_given(files, source, given)

    @staticmethod
    def of_bare_video(source: Path, given: Given) -> Files:
        """One without its position gets no sidecar of the original's, since any may hold it."""
        return _with_given({}, source, Given(given.taken))
