"""From files to photos: copies count once, and so does one shot in two formats, sizes or edits."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import groupby, product, starmap
from typing import Any

import numpy as np

from photoseeker.events.clock import DAY, HOUR
from photoseeker.library.database import Database
from photoseeker.library.index.shot_names import (
    RAW,
    ShotName,
    name_anywhere,
    name_starts,
    shot_name,
)
from photoseeker.photos.facts import TimeSource

TWIN_SECONDS = 2
# Two scans of one size of print differ by less.
SAME_SHAPE, SMALLER, BY_HALF = 0.01, 0.85, 0.3
LONGEST_CHAIN = 2
# The ranges of what may follow a shot's name. Neither has a folder's separator.
SIGNS = ((b" ", b"/"), (b"_", b"`"))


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
    original_name: str = _column("original_names")
    turns: int = _column("turns", np.int8)


_SELECT = f"SELECT {', '.join(f.metadata['sql'] or f.name for f in fields(FileRow))} FROM files"


@dataclass(frozen=True)
class FileGroups:
    """`twins` leads from a RAW file, a smaller copy or an edit's original to the photo shown."""

    by_id: dict[str, FileRow]
    other_paths: dict[str, list[str]]
    twins: dict[str, str]


def _are_one_shot(shown: FileRow, other: FileRow, needs_no_time: bool) -> bool:
    if shown.photo_id == other.photo_id or shown.absence != other.absence:
        return False
    if max(shown.time_source, other.time_source) >= TimeSource.ROUGH_NAME:
        return needs_no_time  # A file's own date says nothing.
    return bool(abs(shown.taken - other.taken) <= TWIN_SECONDS)


def _stands_for(shown: tuple[ShotName, FileRow], other: tuple[ShotName, FileRow]) -> bool:
    """A RAW file or an edit is never a chance namesake. An edit may have lost its file's time."""
    (name, file), (other_name, other_file) = shown, other
    if name.is_edit and not other_name.is_edit:
        if (file.duration is None) != (other_file.duration is None):
            return False
        is_untimed = file.time_source >= TimeSource.EXPORT > other_file.time_source
        as_timed = replace(file, taken=other_file.taken) if is_untimed else file
        return _are_one_shot(as_timed, other_file, needs_no_time=True)
    if name.kind is None or other_name.kind is None or name.is_edit != other_name.is_edit:
        return False
    return name.kind < other_name.kind and _are_one_shot(file, other_file, other_name.kind == RAW)


def _add_twin(twins: dict[str, str], twin: FileRow, shown: FileRow) -> None:
    twins[twin.photo_id] = min(shown.photo_id, twins.get(twin.photo_id, shown.photo_id))


def _twins(files: list[FileRow]) -> dict[str, str]:
    by_key: dict[bytes, list[tuple[ShotName, FileRow]]] = {}
    for file in files:
        name = shot_name(file.path)
        by_key.setdefault(name.key, []).append((name, file))
    twins: dict[str, str] = {}
    for group in (group for group in by_key.values() if len(group) > 1):
        group.sort(key=lambda entry: (not entry[0].is_edit, entry[0].kind or 0, entry[1].path))
        for other in group:
            if shown := next((entry for entry in group if _stands_for(entry, other)), None):
                _add_twin(twins, other[1], shown[1])
    return twins


def _is_timed(file: FileRow) -> bool:
    """By its camera. A whole box of scans is stamped with one hour, most often noon or midnight."""
    is_own = file.hour_is_known and file.time_source < TimeSource.EXPORT
    is_stamp = not file.taken % (DAY // 2 if file.camera else HOUR)
    return bool(is_own and not is_stamp and file.duration is None)


def _is_smaller_copy(file: FileRow, of: FileRow, share: float) -> bool:
    """Given the same name and time. A crop has another shape, and is a picture of its own."""
    is_same_camera = file.camera == of.camera or not file.camera
    is_same_shape = abs(file.aspect / of.aspect - 1) <= SAME_SHAPE
    is_smaller = file.pixels <= share * of.pixels and file.path != of.path
    is_as_handy = file.absence or not of.absence
    return bool(is_smaller and is_same_camera and is_same_shape and is_as_handy)


def _twins_elsewhere(files: list[FileRow]) -> dict[str, str]:
    """Smaller copies, and RAW files in their own folder. They have the shot's name and time."""
    twins: dict[str, str] = {}
    for _, at_once in groupby(sorted(files, key=lambda f: f.taken), lambda f: f.taken):
        if len(group := list(at_once)) == 1:
            continue
        best: dict[bytes, tuple[bool, FileRow]] = {}
        timed = [(shot_name(file.path).kind == RAW, file) for file in filter(_is_timed, group)]
        for is_raw, file in sorted(timed, key=lambda e: (e[0], -e[1].pixels, e[1].photo_id)):
            is_shown_raw, shown = best.setdefault(name_anywhere(file.path), (is_raw, file))
            if is_raw and not is_shown_raw and _is_smaller_copy(shown, file, BY_HALF):
                _add_twin(twins, shown, file)  # A small export must not stand for its RAW.
            elif is_raw and not is_shown_raw:
                if file.camera == shown.camera and (file.absence or not shown.absence):
                    _add_twin(twins, file, shown)
            elif _is_smaller_copy(file, shown, SMALLER):
                _add_twin(twins, file, shown)
    return twins


def _stand_ins(files: list[FileRow]) -> dict[str, str]:
    """A JPEG is shown for its RAW file, even where that is larger. None leads to another twin."""
    twins = _twins(files)
    twins |= _twins_elsewhere([file for file in files if file.photo_id not in twins])
    for _ in range(LONGEST_CHAIN):
        twins = {twin: twins.get(shown, shown) for twin, shown in twins.items()}
    return twins


def _take_words(shown: FileRow, other: FileRow) -> None:
    """What was written on any copy holds for the photo."""
    shown.rating = max(filter(None, (shown.rating, other.rating)), default=0)
    shown.is_favourite = shown.is_favourite or other.is_favourite
    shown.visibility = max(shown.visibility, other.visibility)
    shown.typed_place = shown.typed_place or other.typed_place
    shown.original_name = shown.original_name or other.original_name
    if other.caption not in shown.caption:
        shown.caption = ". ".join(filter(None, [shown.caption, other.caption]))
    if other.keywords not in ("[]", shown.keywords):
        both = [*json.loads(shown.keywords), *json.loads(other.keywords)]
        shown.keywords = json.dumps(list(dict.fromkeys(both)))
    if shown.lat is None:
        shown.lat, shown.lon = other.lat, other.lon


def _take_time(shown: FileRow, twin: FileRow) -> None:
    """Editors often drop the camera's tags."""
    if twin.time_source < shown.time_source >= TimeSource.EXPORT:
        for name in ("taken", "time_source", "hour_is_known", "offset_minutes", "precision"):
            setattr(shown, name, getattr(twin, name))
    shown.camera = shown.camera or twin.camera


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
        _take_time(photos[shown], twin)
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
    beside = """SELECT photo_id, path FROM files
        WHERE lower(path) > lower(?) AND lower(path) < lower(?) AND +photo_id IS NOT NULL"""
    at_once = f"""SELECT photo_id, path FROM files
        WHERE taken = ? AND hour_is_known
        AND time_source < {TimeSource.EXPORT:d} AND +photo_id IS NOT NULL"""
    by_time: dict[int, dict[bytes, set[str]]] = {}
    seen, stems, files = set[str](), set[bytes](), list[FileRow]()
    new_ids, new_paths = set(ids), list(paths)
    while new_ids or new_paths:
        for stem in {shot_name(path).key for path in new_paths} - stems:
            stems.add(stem)
            for start, (low, high) in product(name_starts(stem), SIGNS):
                near = db.rows(beside, start + low, start + high)
                new_ids.update(key for key, path in near if shot_name(path).key == stem)
        query = f"{_SELECT} WHERE photo_id = ?"
        found = [FileRow(*file) for key in new_ids - seen for file in db.rows(query, key)]
        seen |= new_ids
        files += found
        new_ids, new_paths = set(), [file.path for file in found]
        for file in filter(_is_timed, found):
            if (taken := file.taken) not in by_time:
                by_time[taken] = {}
                for key, path in db.rows(at_once, taken):
                    by_time[taken].setdefault(name_anywhere(path), set()).add(key)
            new_ids |= by_time[taken].get(name_anywhere(file.path), set()) - seen
    return _merged(files), seen
