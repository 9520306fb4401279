"""From files to photos: copies count once, and so does one shot in two formats or sizes."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import groupby, starmap
from typing import Any

import numpy as np

from photoseeker.events.clock import DAY, HOUR
from photoseeker.library.database import Database
from photoseeker.photos.facts import TimeSource
from photoseeker.photos.formats import RAW_EXTENSIONS

TWIN_SECONDS = 2
# What a camera writes side by side for one shot, best viewed first.
JPEG, HEIF, RAW = range(3)
FORMATS = {b"jpg": JPEG, b"jpeg": JPEG, b"heic": HEIF, b"heif": HEIF, b"hif": HEIF}
FORMATS |= {extension[1:].encode(): RAW for extension in RAW_EXTENSIONS}
# What people and programs add to the name of a copy for mail or the web.
_SIZE = (
    rb"small(?:er)?|sm|medium|large|resized?|scaled|reduced|compressed|web|e?mail|thumb(?:nail)?"
    rb"|low[-_ ]?res|preview|copy|kopie|klein|original|orig|full|\d+px|\d+x\d+"
)
SIZE_WORDS = re.compile(rb"^(?:%b)[-_ ]|(?:[-_ .]+\(?(?:%b)\)?)+$" % (_SIZE, _SIZE))
# Two scans of one size of print differ by less.
SAME_SHAPE, SMALLER = 0.01, 0.85


def _column(in_catalog: str = "", dtype: type | None = None, sql: str = "") -> Any:
    """Selected by `sql`, or by its own name. With no `dtype`, the catalog holds it in a list."""
    return field(metadata={"in_catalog": in_catalog, "dtype": dtype, "sql": sql})


@dataclass(slots=True)
class FileRow:
    """One file's row, and then its photo's. This is the table of the catalog's columns."""

    photo_id: str = _column("ids")
    # Bytes, until the files have been grouped.
    path: Any = _column("paths")  # noqa: RUF009
    absence: int | None = _column("is_away", bool)
    taken: int = _column("taken", np.int64)
    time_source: int = _column()
    hour_is_known: bool = _column("hour_is_known", bool)
    offset_minutes: int | None = _column("offset_minutes", float)
    lat: float | None = _column()
    lon: float | None = _column()
    camera: str = _column("cameras")
    caption: str = _column("captions")
    keywords: str = _column("keywords_json")
    rating: int = _column("rating", np.int64)
    is_screenshot: bool = _column("is_screenshot", bool)
    aspect: float = _column("aspect", np.float32, "coalesce(1.0 * width / height, 1.0)")
    pixels: int = _column(sql="width * height")
    precision: int = _column("precision", np.int8)
    duration: float | None = _column("duration", np.float32)
    typed_place: str | None = _column("typed_places_json", sql="nullif(typed_place, '[]')")
    is_favourite: bool = _column("is_favourite", bool, "coalesce(is_favourite, 0)")
    visibility: int = _column("visibility", np.int8, "coalesce(visibility, 0)")
    is_front_camera: bool = _column("is_front_camera", bool)
    is_scan: bool = _column("is_scan", bool)
    holds_motion: bool = _column("holds_motion", bool)


_SELECT = f"SELECT {', '.join(f.metadata['sql'] or f.name for f in fields(FileRow))} FROM files"


@dataclass(frozen=True)
class FileGroups:
    """`twins` leads from a RAW file or a smaller copy to the photo that is shown for it."""

    by_id: dict[str, FileRow]
    other_paths: dict[str, list[str]]
    twins: dict[str, str]


def _are_one_shot(shown: FileRow, other: FileRow, is_raw: bool) -> bool:
    if shown.photo_id == other.photo_id or shown.absence != other.absence:
        return False
    if max(shown.time_source, other.time_source) >= TimeSource.ROUGH_NAME:
        return is_raw  # A file's own date says nothing, but a RAW file is never a chance namesake.
    return bool(abs(shown.taken - other.taken) <= TWIN_SECONDS)


def _twins(files: list[FileRow]) -> dict[str, str]:
    by_stem: dict[bytes, list[tuple[int, FileRow]]] = {}
    for file in files:
        stem, _, extension = file.path.lower().rpartition(b".")
        if (kind := FORMATS.get(extension)) is not None:
            by_stem.setdefault(stem, []).append((kind, file))
    twins: dict[str, str] = {}
    for group in (group for group in by_stem.values() if len(group) > 1):
        group.sort(key=lambda entry: (entry[0], entry[1].path))
        for kind, other in group:
            handier = (shown for shown_kind, shown in group if shown_kind < kind)
            if shown := next((s for s in handier if _are_one_shot(s, other, kind == RAW)), None):
                shown_id: str = shown.photo_id
                twins[other.photo_id] = min(shown_id, twins.get(other.photo_id, shown_id))
    return twins


def _is_timed(file: FileRow) -> bool:
    """By its camera. A whole box of scans is stamped with one hour, most often noon or midnight."""
    is_own = file.hour_is_known and file.time_source < TimeSource.EXPORT
    is_stamp = not file.taken % (DAY // 2 if file.camera else HOUR)
    return bool(is_own and not is_stamp and file.duration is None)


def _shot_name(path: bytes) -> bytes:
    return SIZE_WORDS.sub(b"", os.path.basename(path).lower().rpartition(b".")[0])


def _is_smaller_copy(file: FileRow, of: FileRow) -> bool:
    """Given the same name and time. A crop has another shape, and is a picture of its own."""
    is_same_camera = file.camera == of.camera or not file.camera
    is_same_shape = abs(file.aspect / of.aspect - 1) <= SAME_SHAPE
    is_smaller = file.pixels <= SMALLER * of.pixels and file.path != of.path
    is_as_handy = file.absence or not of.absence
    return bool(is_smaller and is_same_camera and is_same_shape and is_as_handy)


def _smaller_copies(files: list[FileRow]) -> dict[str, str]:
    copies: dict[str, str] = {}
    for _, at_once in groupby(sorted(files, key=lambda f: f.taken), lambda f: f.taken):
        if len(group := list(at_once)) == 1:
            continue
        largest: dict[bytes, FileRow] = {}
        for file in sorted(filter(_is_timed, group), key=lambda f: (-f.pixels, f.photo_id)):
            original = largest.setdefault(_shot_name(file.path), file)
            if _is_smaller_copy(file, original):
                shown: str = original.photo_id
                copies[file.photo_id] = min(shown, copies.get(file.photo_id, shown))
    return copies


def _stand_ins(files: list[FileRow]) -> dict[str, str]:
    """A JPEG is shown for its RAW file, even where that is larger."""
    twins = _twins(files)
    smaller = _smaller_copies([file for file in files if file.photo_id not in twins])
    return {twin: smaller.get(shown, shown) for twin, shown in twins.items()} | smaller


def _take_words(shown: FileRow, other: FileRow) -> None:
    """What was written on any copy holds for the photo."""
    shown.rating = max(filter(None, (shown.rating, other.rating)), default=0)
    shown.is_favourite = shown.is_favourite or other.is_favourite
    shown.visibility = max(shown.visibility, other.visibility)
    shown.typed_place = shown.typed_place or other.typed_place
    if other.caption not in shown.caption:
        shown.caption = ". ".join(filter(None, [shown.caption, other.caption]))
    if other.keywords not in ("[]", shown.keywords):
        both = [*json.loads(shown.keywords), *json.loads(other.keywords)]
        shown.keywords = json.dumps(list(dict.fromkeys(both)))
    if shown.lat is None:
        shown.lat, shown.lon = other.lat, other.lon


def _merged(files: list[FileRow]) -> FileGroups:
    """The copy with the best-sourced facts speaks for all; one at hand gives the path."""
    twins = _stand_ins(files)
    photos = dict[str, FileRow]()
    copies = dict[str, list[FileRow]]()
    for file in files:
        file.path = os.fsdecode(file.path)
        if (first := photos.setdefault(file.photo_id, file)) is not file:
            copies.setdefault(file.photo_id, [first]).append(file)
    other_paths = {}
    for photo_id, group in copies.items():
        group.sort(key=lambda file: (bool(file.absence), len(file.path), file.path))
        best = min(group, key=lambda file: (file.time_source, file.lat is None, file.taken))
        other_paths[photo_id] = [file.path for file in group[1:]]
        best.path, best.absence = group[0].path, group[0].absence
        photos[photo_id] = best
        for file in group:
            _take_words(best, file)
    twins = {key: shown for key, shown in sorted(twins.items()) if shown not in twins}
    for key, shown in twins.items():
        _take_words(photos[shown], twin := photos.pop(key))
        other_paths.setdefault(shown, []).append(twin.path)
        other_paths.pop(key, None)
    return FileGroups(photos, other_paths, twins)


def all_groups(db: Database) -> FileGroups:
    return _merged(list(starmap(FileRow, db.rows(f"{_SELECT} WHERE photo_id IS NOT NULL"))))


def groups_around(
    db: Database, ids: Iterable[str], paths: Iterable[bytes]
) -> tuple[FileGroups, set[str]]:
    """Those photos, and all that a copy, a shared name or a time ties to them or to those paths.

    Also returns every id that was looked at, whether or not it is still a photo.
    """
    beside = "SELECT photo_id FROM files WHERE lower(path) > lower(?) AND lower(path) < lower(?)"
    at_once = f"""SELECT photo_id, path FROM files
        WHERE taken = ? AND hour_is_known
        AND time_source < {TimeSource.EXPORT:d} AND +photo_id IS NOT NULL"""
    by_time: dict[int, dict[bytes, set[str]]] = {}
    seen, stems, files = set[str](), set[bytes](), list[FileRow]()
    new_ids, new_paths = set(ids), list(paths)
    while new_ids or new_paths:
        for stem in {path.lower().rpartition(b".")[0] for path in new_paths} - stems:
            stems.add(stem)
            new_ids.update(filter(None, db.column(beside, stem + b".", stem + b"/")))
        query = f"{_SELECT} WHERE photo_id = ?"
        found = [FileRow(*file) for key in new_ids - seen for file in db.rows(query, key)]
        seen |= new_ids
        files += found
        new_ids, new_paths = set(), [file.path for file in found]
        for file in filter(_is_timed, found):
            if (taken := file.taken) not in by_time:
                by_time[taken] = {}
                for key, path in db.rows(at_once, taken):
                    by_time[taken].setdefault(_shot_name(path), set()).add(key)
            new_ids |= by_time[taken].get(_shot_name(file.path), set()) - seen
    return _merged(files), seen
