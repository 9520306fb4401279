"""Every photo's facts and events as columns in memory: one row a photo, in time order."""

import json
import os
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import MINUTE, Level, Mask, Numbers, Positions, Rows, from_seconds
from photoseeker.events.shared_clock import clock_shifts
from photoseeker.library.index.file_groups import FileRow
from photoseeker.library.places.address import Address
from photoseeker.photos.facts import Precision, TimeSource, Visibility

NEW_ROW = -1
_OF_ALL = ("edition", "other_paths", "aliases", "hidden")


@dataclass(frozen=True, eq=False)
class Photos:
    """What the files say, under the user's corrections.

    A photo keeps its `serial` for as long as nothing about it changes, so what is worked out for
    it can be kept. Serials of different `edition`s have nothing to do with each other.

    A photo that is `hidden` has no row, so nothing that works on rows can show or count it.
    """

    edition: object
    other_paths: Mapping[str, list[str]]
    aliases: Mapping[str, str]
    hidden: frozenset[str]
    serial: Numbers
    ids: list[str]
    paths: list[str]
    is_away: Mask
    taken: Numbers
    is_guess: Mask
    hour_is_known: Mask
    offset_minutes: NDArray[np.float64]
    recorded: Positions
    cameras: list[str]
    captions: list[str]
    keywords_json: list[str]
    rating: Numbers
    is_screenshot: Mask
    aspect: NDArray[np.float32]  # Width over height.
    precision: NDArray[np.int8]
    duration: NDArray[np.float32]  # NaN for a photo.
    typed_places_json: list[str | None]
    is_favourite: Mask  # By its file's stars, or in the export that it came from.
    visibility: NDArray[np.int8]  # There too.
    is_front_camera: Mask
    is_scan: Mask
    holds_motion: Mask
    original_names: list[str]
    turns: NDArray[np.int8]  # Quarter turns clockwise. Thumbnails and boxes are without them.

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def row_of(self) -> dict[str, int]:
        """Also finds a photo by its RAW twin's id, or its id before an edit."""
        rows = dict(zip(self.ids, range(len(self)), strict=True))
        rows |= {
            old: rows[new]
            for old, new in self.aliases.items()
            if new in rows and old not in rows and old not in self.hidden
        }
        return rows

    @cached_property
    def is_rough(self) -> Mask:
        """Only the month, the year or the decade is known."""
        return np.asarray(self.precision > Precision.DAY)

    @cached_property
    def lacks_day(self) -> Mask:
        """Such photos are in no event."""
        return self.is_guess | self.is_rough

    @cached_property
    def is_archived(self) -> Mask:
        """Such photos can be searched for, but are never put forward."""
        return np.asarray(self.visibility == Visibility.ARCHIVED)

    @cached_property
    def hidden_ids(self) -> frozenset[str]:
        """With those of their RAW twins, and from before their edits."""
        aliases = self.aliases.items() if self.hidden else ()
        others = {old for old, new in aliases if new in self.hidden}
        return self.hidden | {key for key in others if key not in self.row_of}

    @cached_property
    def is_video(self) -> Mask:
        return ~np.isnan(self.duration)

    @cached_property
    def typed_places(self) -> dict[tuple[str, ...], Rows]:
        """The photos with each spot, town, region and country that people typed."""
        rows: dict[str, list[int]] = {}
        for row in compress(range(len(self)), self.typed_places_json):
            rows.setdefault(self.typed_places_json[row] or "", []).append(row)
        return {
            tuple(json.loads(typed)): np.array(members, np.intp) for typed, members in rows.items()
        }

    def rows(self, photo_ids: Iterable[str]) -> Rows:
        known = (self.row_of[key] for key in photo_ids if key in self.row_of)
        return np.fromiter(dict.fromkeys(known), np.intp)

    def ids_of(self, rows: Rows) -> tuple[str, ...]:
        return tuple(map(self.ids.__getitem__, rows.tolist()))

    def time(self, row: int) -> datetime:
        return from_seconds(self.taken[row])

    def keywords(self, row: int) -> list[str]:
        return list(json.loads(self.keywords_json[row]))

    def name(self, row: int) -> str:
        """Its file's, or the one that it had before a program renamed that."""
        return self.original_names[row] or os.path.basename(self.paths[row])

    def all_paths(self, row: int) -> list[str]:
        return [self.paths[row], *self.other_paths.get(self.ids[row], ())]


@dataclass(frozen=True, eq=False)
class Catalog(Photos):
    """The photos with their events and places. See `Events` for how those are numbered.

    The user's word on an event is keyed to one of its photos. Where that is hidden, `stand_ins`
    has another of the same event, by that key.
    """

    stop: Numbers
    day: Numbers
    trip: Numbers
    outing: Numbers
    position: Positions
    place_is_inferred: Mask
    address_number: Rows
    addresses: list[Address]
    stand_ins: Mapping[str, str]

    def event_row(self, key: str) -> int | None:
        """For a key of the form "level:photo id"."""
        return self.row_of.get(self.stand_ins.get(key) or key.partition(":")[2])

    def events(self, level: Level) -> Numbers:
        """For a photo taken at home, its day stands in for a trip."""
        return {"stop": self.stop, "day": self.day, "trip": self.outing}[level]

    def address(self, row: int) -> Address:
        return self.addresses[int(self.address_number[row])]


_BY_ROW = [field.name for field in fields(Photos) if field.name not in _OF_ALL]


def as_columns(
    records: Sequence[FileRow],
    first_serial: int,
    other_paths: Mapping[str, list[str]],
    aliases: Mapping[str, str],
    hidden: frozenset[str],
) -> Photos:
    ordered = sorted(records, key=attrgetter("taken", "path", "photo_id"))

    def values(name: str) -> list[Any]:
        return list(map(attrgetter(name), ordered))

    columns: dict[str, Any] = {}
    for column in fields(FileRow):
        name, dtype = column.metadata["in_catalog"], column.metadata["dtype"]
        if name:
            columns[name] = np.array(values(column.name), dtype) if dtype else values(column.name)
    columns["aspect"] **= np.where(columns["turns"] % 2, -1, 1)
    return Photos(
        edition=object(),
        other_paths=other_paths,
        aliases=aliases,
        hidden=hidden,
        serial=first_serial + np.arange(len(ordered)),
        is_guess=np.array(values("time_source"), np.int64) >= TimeSource.MODIFIED,
        recorded=np.array([values("lat"), values("lon")], float).T,
        **columns,
    )


def _places_in(old: Photos, added: Photos) -> Rows:
    """The row of `old` that each added photo goes before."""

    def key(row: int) -> tuple[str, str]:
        return old.paths[row], old.ids[row]

    starts = np.searchsorted(old.taken, added.taken, "left")
    ends = np.searchsorted(old.taken, added.taken, "right")
    places = (
        bisect_left(range(len(old)), (path, photo_id), start, end, key=key)
        for start, end, path, photo_id in zip(starts, ends, added.paths, added.ids, strict=True)
    )
    return np.fromiter(places, np.intp)


def _in_order(column: Any, order: Rows) -> Any:
    return (
        np.fromiter(column, object)[order].tolist() if isinstance(column, list) else column[order]
    )


def on_one_clock(photos: Photos) -> Photos:
    """The same object, unless some camera's clock was in another zone than the phone's."""
    is_timed, is_located = (
        photos.hour_is_known & ~photos.lacks_day,
        ~np.isnan(photos.recorded[:, 0]),
    )
    shifts = clock_shifts(photos.taken, photos.offset_minutes, is_timed, is_located, photos.cameras)
    if not shifts.any():
        return photos
    taken, offsets = photos.taken + MINUTE * shifts, photos.offset_minutes + shifts
    shifted, order = (
        replace(photos, taken=taken, offset_minutes=offsets),
        taken.argsort(stable=True),
    )
    return replace(shifted, **{name: _in_order(getattr(shifted, name), order) for name in _BY_ROW})


def spliced(old: Photos, removed: Rows, added: Photos) -> tuple[Photos, Rows]:
    """Also returns each photo's row in `old`, or NEW_ROW. What has no rows is from `added`."""
    order = np.insert(np.arange(len(old)), _places_in(old, added), len(old) + np.arange(len(added)))
    order = order[~np.isin(order, removed)]
    columns = {}
    for name in _BY_ROW:
        before, more = getattr(old, name), getattr(added, name)
        both = before + more if isinstance(before, list) else np.concatenate([before, more])
        columns[name] = _in_order(both, order)
    return replace(added, edition=old.edition, **columns), np.where(
        order < len(old), order, NEW_ROW
    )
