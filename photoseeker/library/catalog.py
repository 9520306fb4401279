"""Every photo's facts and events as columns in memory: one row a photo, in time order."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.database import snapshot
from photoseeker.library.index import from_seconds
from photoseeker.library.library import Library
from photoseeker.library.places.gazetteer import Address
from photoseeker.photos.facts import TimeSource
from photoseeker.photos.formats import RAW_EXTENSIONS

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Level = Literal["stop", "day", "trip"]
NO_EVENT = -1
TWIN_SECONDS = 2
# What a camera writes side by side for one shot, best viewed first.
TWIN_EXTENSIONS = (".jpg", ".jpeg", ".heic", ".heif", ".hif", *sorted(RAW_EXTENSIONS))
TWIN_RANKS = {extension: rank for rank, extension in enumerate(TWIN_EXTENSIONS)}

QUERY = """
SELECT photo_id, path, taken, time_source, hour_is_known, offset_minutes, files.lat, files.lon,
    camera, caption, keywords, rating, is_screenshot, stop, day, trip, moments.lat, moments.lon,
    place_is_inferred, town, county, region, country, label
FROM files LEFT JOIN moments USING (photo_id) WHERE error IS NULL
"""
ID, PATH, TAKEN, SOURCE, HOUR_IS_KNOWN, OFFSET, LAT = range(7)


@dataclass(frozen=True, eq=False)
class Catalog:
    """A day's number is its date's ordinal. Stops and trips are numbered in time order."""

    ids: list[str]
    paths: list[str]
    other_paths: dict[str, list[str]]
    aliases: dict[str, str]
    taken: NDArray[np.int64]
    is_guess: Mask
    hour_is_known: Mask
    offset_minutes: NDArray[np.float64]
    recorded: NDArray[np.float64]
    cameras: list[str]
    captions: list[str]
    keywords_json: list[str]
    rating: NDArray[np.int64]
    is_screenshot: Mask
    stop: NDArray[np.int64]
    day: NDArray[np.int64]
    trip: NDArray[np.int64]
    position: NDArray[np.float64]
    place_is_inferred: Mask
    address_number: NDArray[np.intp]
    addresses: list[Address]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def row_of(self) -> dict[str, int]:
        """Also finds a photo by its RAW twin's id, or its id before an edit."""
        rows = {photo_id: row for row, photo_id in enumerate(self.ids)}
        return {old: rows[new] for old, new in self.aliases.items() if new in rows} | rows

    def rows(self, photo_ids: Iterable[str]) -> Rows:
        known = (self.row_of[key] for key in photo_ids if key in self.row_of)
        return np.fromiter(dict.fromkeys(known), np.intp)

    def events(self, level: Level) -> NDArray[np.int64]:
        return {"stop": self.stop, "day": self.day, "trip": self.trip}[level]

    def time(self, row: int) -> datetime:
        return from_seconds(self.taken[row])

    def address(self, row: int) -> Address:
        return self.addresses[int(self.address_number[row])]

    def keywords(self, row: int) -> list[str]:
        return list(json.loads(self.keywords_json[row]))

    def all_paths(self, row: int) -> list[str]:
        return [self.paths[row], *self.other_paths.get(self.ids[row], ())]

    def reachable_path(self, row: int) -> Path | None:
        return next((Path(path) for path in self.all_paths(row) if os.path.isfile(path)), None)


def _merge_copies(
    records: list[list[Any]], offline: tuple[str, ...]
) -> tuple[dict[str, list[Any]], dict[str, list[str]]]:
    """The copy with the best-sourced facts speaks for all; a reachable one gives the path."""
    photos: dict[str, list[Any]] = {}
    copies: dict[str, list[list[Any]]] = {}
    for record in records:
        first = photos.setdefault(record[ID], record)
        if first is not record:
            copies.setdefault(record[ID], [first]).append(record)
    other_paths = {}
    for photo_id, group in copies.items():
        paths = sorted((r[PATH] for r in group), key=lambda p: (p.startswith(offline), len(p), p))
        best = min(group, key=lambda r: (r[SOURCE], r[LAT] is None, r[TAKEN]))
        best[PATH], other_paths[photo_id] = paths[0], paths[1:]
        photos[photo_id] = best
    return photos, other_paths


def _twins(records: list[list[Any]]) -> dict[str, str]:
    """RAW (or HEIC) files that have the same shot beside them in a handier format."""
    by_stem: dict[str, list[tuple[int, list[Any]]]] = {}
    for record in records:
        stem, dot, extension = record[PATH].lower().rpartition(".")
        if (rank := TWIN_RANKS.get(dot + extension)) is not None:
            by_stem.setdefault(stem, []).append((rank, record))
    twins = {}
    for group in (group for group in by_stem.values() if len(group) > 1):
        (_, shown), *others = sorted(group, key=lambda entry: entry[0])
        for rank, other in others:
            undated = max(shown[SOURCE], other[SOURCE]) >= TimeSource.MODIFIED
            same_time = abs(shown[TAKEN] - other[TAKEN]) <= TWIN_SECONDS
            is_raw = TWIN_EXTENSIONS[rank] in RAW_EXTENSIONS
            if other[ID] != shown[ID] and (same_time or (undated and is_raw)):
                twins[other[ID]] = shown[ID]
    return twins


def load_catalog(library: Library) -> Catalog:
    with snapshot(library.index.db) as db:
        records = list(map(list, db.execute(QUERY)))
        offline = tuple(folder + os.sep for folder in library.index.state("offline", []))
    for record in records:
        record[PATH] = os.fsdecode(record[PATH])
    twins = _twins(records)
    photos, other_paths = _merge_copies(records, offline)
    for hidden, shown in twins.items():
        if shown in photos and hidden in photos:
            other_paths.setdefault(shown, []).append(photos.pop(hidden)[PATH])
    aliases = {old: twins.get(new, new) for old, new in library.user.successors().items()} | twins
    for photo_id, seconds in library.user.notes("time").items():
        if corrected := photos.get(photo_id) or photos.get(aliases.get(photo_id, "")):
            corrected[TAKEN], corrected[SOURCE], corrected[HOUR_IS_KNOWN] = seconds, 0, True
    return _columns(
        sorted(photos.values(), key=lambda r: (r[TAKEN], r[PATH])), other_paths, aliases
    )


def _columns(
    records: list[list[Any]], other_paths: dict[str, list[str]], aliases: dict[str, str]
) -> Catalog:
    column: list[Any] = list(zip(*records, strict=True)) or [()] * 24
    numbers: dict[tuple[str, ...], int] = {}
    address_number = [
        numbers.setdefault(address, len(numbers)) for address in zip(*column[19:], strict=True)
    ]

    def events(values: Any) -> NDArray[np.int64]:
        return np.asarray(np.nan_to_num(np.array(values, float), nan=NO_EVENT), np.int64)

    return Catalog(
        ids=list(column[ID]),
        paths=list(column[PATH]),
        other_paths=other_paths,
        aliases=aliases,
        taken=np.array(column[TAKEN], np.int64),
        is_guess=np.array(column[SOURCE], np.int64) >= TimeSource.MODIFIED,
        hour_is_known=np.array(column[HOUR_IS_KNOWN], bool),
        offset_minutes=np.array(column[OFFSET], float),
        recorded=np.array(column[6:8], float).T,
        cameras=list(column[8]),
        captions=list(column[9]),
        keywords_json=list(column[10]),
        rating=np.array(column[11], np.int64),
        is_screenshot=np.array(column[12], bool),
        stop=events(column[13]),
        day=events(column[14]),
        trip=events(column[15]),
        position=np.array(column[16:18], float).T,
        place_is_inferred=np.array(column[18], bool),
        address_number=np.array(address_number, np.intp),
        addresses=[Address(*(part or "" for part in address)) for address in numbers],
    )
