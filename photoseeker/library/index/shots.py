"""From files to photos: copies count once, and so does one shot saved in two formats."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from photoseeker.library.database import Database
from photoseeker.photos.facts import TimeSource
from photoseeker.photos.formats import RAW_EXTENSIONS

# A plain list for each file, since there may be a million.
Shot = list[Any]
ID, PATH, ABSENCE, TAKEN, SOURCE, HOUR_IS_KNOWN, OFFSET, LAT, LON = range(9)
CAMERA, CAPTION, KEYWORDS, RATING, IS_SCREENSHOT, ASPECT, WIDTH = range(9, 16)
_SELECT = """SELECT photo_id, path, absence, taken, time_source, hour_is_known, offset_minutes,
    lat, lon, camera, caption, keywords, rating, is_screenshot,
    coalesce(1.0 * width / height, 1.0) FROM files"""

TWIN_SECONDS = 2
# What a camera writes side by side for one shot, best viewed first.
JPEG, HEIF, RAW = range(3)
FORMATS = {b"jpg": JPEG, b"jpeg": JPEG, b"heic": HEIF, b"heif": HEIF, b"hif": HEIF}
FORMATS |= {extension[1:].encode(): RAW for extension in RAW_EXTENSIONS}


@dataclass(frozen=True)
class Shots:
    """`twins` leads from a photo that is hidden to the one shown for it."""

    by_id: dict[str, Shot]
    other_paths: dict[str, list[str]]
    twins: dict[str, str]


def _are_one_shot(shown: Shot, other: Shot, is_raw: bool) -> bool:
    if shown[ID] == other[ID] or shown[ABSENCE] != other[ABSENCE]:
        return False
    if max(shown[SOURCE], other[SOURCE]) >= TimeSource.MODIFIED:
        return is_raw  # A file's own date says nothing, but a RAW file is never a chance namesake.
    return bool(abs(shown[TAKEN] - other[TAKEN]) <= TWIN_SECONDS)


def _twins(files: list[Shot]) -> dict[str, str]:
    by_stem: dict[bytes, list[tuple[int, Shot]]] = {}
    for file in files:
        stem, _, extension = file[PATH].lower().rpartition(b".")
        if (kind := FORMATS.get(extension)) is not None:
            by_stem.setdefault(stem, []).append((kind, file))
    twins: dict[str, str] = {}
    for group in (group for group in by_stem.values() if len(group) > 1):
        group.sort(key=lambda entry: (entry[0], entry[1][PATH]))
        for kind, other in group:
            handier = (shown for shown_kind, shown in group if shown_kind < kind)
            if shown := next((s for s in handier if _are_one_shot(s, other, kind == RAW)), None):
                shown_id: str = shown[ID]
                twins[other[ID]] = min(shown_id, twins.get(other[ID], shown_id))
    return twins


def _merged(files: list[Shot]) -> Shots:
    """The copy with the best-sourced facts speaks for all; one at hand gives the path."""
    twins, photos, copies = _twins(files), dict[str, Shot](), dict[str, list[Shot]]()
    for file in files:
        file[PATH] = os.fsdecode(file[PATH])
        if (first := photos.setdefault(file[ID], file)) is not file:
            copies.setdefault(file[ID], [first]).append(file)
    other_paths = {}
    for photo_id, group in copies.items():
        group.sort(key=lambda file: (bool(file[ABSENCE]), len(file[PATH]), file[PATH]))
        best = min(group, key=lambda file: (file[SOURCE], file[LAT] is None, file[TAKEN]))
        other_paths[photo_id] = [file[PATH] for file in group[1:]]
        best[PATH], best[ABSENCE] = group[0][PATH], group[0][ABSENCE]
        photos[photo_id] = best
    twins = {hidden: shown for hidden, shown in sorted(twins.items()) if shown not in twins}
    for hidden, shown in twins.items():
        other_paths.setdefault(shown, []).append(photos.pop(hidden)[PATH])
        other_paths.pop(hidden, None)
    return Shots(photos, other_paths, twins)


def all_shots(db: Database) -> Shots:
    return _merged(list(map(list, db.rows(f"{_SELECT} WHERE photo_id IS NOT NULL"))))


def shots_around(
    db: Database, ids: Iterable[str], paths: Iterable[bytes]
) -> tuple[Shots, set[str]]:
    """Those photos, and all that a copy or a shared name ties to them or to those paths.

    Also returns every id that was looked at, whether or not it is still a photo.
    """
    beside = "SELECT photo_id FROM files WHERE lower(path) > lower(?) AND lower(path) < lower(?)"
    seen, stems, files = set[str](), set[bytes](), list[Shot]()
    new_ids, new_paths = set(ids), list(paths)
    while new_ids or new_paths:
        for stem in {path.lower().rpartition(b".")[0] for path in new_paths} - stems:
            stems.add(stem)
            new_ids.update(filter(None, db.column(beside, stem + b".", stem + b"/")))
        query = f"{_SELECT} WHERE photo_id = ?"
        found = [list(file) for key in new_ids - seen for file in db.rows(query, key)]
        seen |= new_ids
        files += found
        new_ids, new_paths = set(), [file[PATH] for file in found]
    return _merged(files), seen
