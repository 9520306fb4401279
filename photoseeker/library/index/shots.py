"""From files to photos: copies count once, and so does one shot in two formats or sizes."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from photoseeker.events.clock import DAY, HOUR
from photoseeker.library.database import Database
from photoseeker.photos.facts import TimeSource
from photoseeker.photos.formats import RAW_EXTENSIONS

# A plain list for each file, since there may be a million.
Shot = list[Any]
ID, PATH, ABSENCE, TAKEN, SOURCE, HOUR_IS_KNOWN, OFFSET, LAT, LON = range(9)
CAMERA, CAPTION, KEYWORDS, RATING, IS_SCREENSHOT, ASPECT = range(9, 15)
PIXELS, PRECISION, DURATION, TYPED_PLACE, IS_FAVOURITE, VISIBILITY, WIDTH = range(15, 22)
_SELECT = """SELECT photo_id, path, absence, taken, time_source, hour_is_known, offset_minutes,
    lat, lon, camera, caption, keywords, rating, is_screenshot,
    coalesce(1.0 * width / height, 1.0), width * height, precision, duration,
    nullif(typed_place, '[]'), coalesce(is_favourite, 0), coalesce(visibility, 0) FROM files"""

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


@dataclass(frozen=True)
class Shots:
    """`twins` leads from a RAW file or a smaller copy to the photo that is shown for it."""

    by_id: dict[str, Shot]
    other_paths: dict[str, list[str]]
    twins: dict[str, str]


def _are_one_shot(shown: Shot, other: Shot, is_raw: bool) -> bool:
    if shown[ID] == other[ID] or shown[ABSENCE] != other[ABSENCE]:
        return False
    if max(shown[SOURCE], other[SOURCE]) >= TimeSource.ROUGH_NAME:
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


def _is_timed(file: Shot) -> bool:
    """By its camera. A whole box of scans is stamped with one hour, most often noon or midnight."""
    is_own = file[HOUR_IS_KNOWN] and file[SOURCE] < TimeSource.EXPORT
    is_stamp = not file[TAKEN] % (DAY // 2 if file[CAMERA] else HOUR)
    return bool(is_own and not is_stamp and file[DURATION] is None)


def _shot_name(path: bytes) -> bytes:
    return SIZE_WORDS.sub(b"", os.path.basename(path).lower().rpartition(b".")[0])


def _is_smaller_copy(file: Shot, of: Shot) -> bool:
    """Given the same name and time. A crop has another shape, and is a picture of its own."""
    is_same_camera = file[CAMERA] == of[CAMERA] or not file[CAMERA]
    is_same_shape = abs(file[ASPECT] / of[ASPECT] - 1) <= SAME_SHAPE
    is_smaller = file[PIXELS] <= SMALLER * of[PIXELS] and file[PATH] != of[PATH]
    is_as_handy = file[ABSENCE] or not of[ABSENCE]
    return bool(is_smaller and is_same_camera and is_same_shape and is_as_handy)


def _smaller_copies(files: list[Shot]) -> dict[str, str]:
    copies: dict[str, str] = {}
    for _, at_once in groupby(sorted(files, key=lambda f: f[TAKEN]), lambda f: f[TAKEN]):
        if len(group := list(at_once)) == 1:
            continue
        largest: dict[bytes, Shot] = {}
        for file in sorted(filter(_is_timed, group), key=lambda f: (-f[PIXELS], f[ID])):
            original = largest.setdefault(_shot_name(file[PATH]), file)
            if _is_smaller_copy(file, original):
                shown: str = original[ID]
                copies[file[ID]] = min(shown, copies.get(file[ID], shown))
    return copies


def _stand_ins(files: list[Shot]) -> dict[str, str]:
    """A JPEG is shown for its RAW file, even where that is larger."""
    twins = _twins(files)
    smaller = _smaller_copies([file for file in files if file[ID] not in twins])
    return {twin: smaller.get(shown, shown) for twin, shown in twins.items()} | smaller


def _take_words(shown: Shot, other: Shot) -> None:
    """What was written on any copy holds for the photo."""
    shown[RATING] = max(filter(None, (shown[RATING], other[RATING])), default=0)
    shown[IS_FAVOURITE] = shown[IS_FAVOURITE] or other[IS_FAVOURITE]
    shown[VISIBILITY] = max(shown[VISIBILITY], other[VISIBILITY])
    shown[TYPED_PLACE] = shown[TYPED_PLACE] or other[TYPED_PLACE]
    if other[CAPTION] not in shown[CAPTION]:
        shown[CAPTION] = ". ".join(filter(None, [shown[CAPTION], other[CAPTION]]))
    if other[KEYWORDS] not in ("[]", shown[KEYWORDS]):
        both = [*json.loads(shown[KEYWORDS]), *json.loads(other[KEYWORDS])]
        shown[KEYWORDS] = json.dumps(list(dict.fromkeys(both)))
    if shown[LAT] is None:
        shown[LAT], shown[LON] = other[LAT], other[LON]


def _merged(files: list[Shot]) -> Shots:
    """The copy with the best-sourced facts speaks for all; one at hand gives the path."""
    twins, photos, copies = _stand_ins(files), dict[str, Shot](), dict[str, list[Shot]]()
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
        for file in group:
            _take_words(best, file)
    twins = {key: shown for key, shown in sorted(twins.items()) if shown not in twins}
    for key, shown in twins.items():
        _take_words(photos[shown], twin := photos.pop(key))
        other_paths.setdefault(shown, []).append(twin[PATH])
        other_paths.pop(key, None)
    return Shots(photos, other_paths, twins)


def all_shots(db: Database) -> Shots:
    return _merged(list(map(list, db.rows(f"{_SELECT} WHERE photo_id IS NOT NULL"))))


def shots_around(
    db: Database, ids: Iterable[str], paths: Iterable[bytes]
) -> tuple[Shots, set[str]]:
    """Those photos, and all that a copy, a shared name or a time ties to them or to those paths.

    Also returns every id that was looked at, whether or not it is still a photo.
    """
    beside = "SELECT photo_id FROM files WHERE lower(path) > lower(?) AND lower(path) < lower(?)"
    at_once = f"""SELECT photo_id, path FROM files
        WHERE taken = ? AND hour_is_known
        AND time_source < {TimeSource.EXPORT:d} AND +photo_id IS NOT NULL"""
    by_time: dict[int, dict[bytes, set[str]]] = {}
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
        for file in filter(_is_timed, found):
            if (taken := file[TAKEN]) not in by_time:
                by_time[taken] = {}
                for key, path in db.rows(at_once, taken):
                    by_time[taken].setdefault(_shot_name(path), set()).add(key)
            new_ids |= by_time[taken].get(_shot_name(file[PATH]), set()) - seen
    return _merged(files), seen
