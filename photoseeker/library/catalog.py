"""Every photo's facts and events as columns in memory: one row a photo, in time order."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Level, Mask, Numbers, Positions, Rows, from_seconds
from photoseeker.library.places.address import Address
from photoseeker.photos.facts import Precision, Visibility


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
    is_favourite: Mask  # In the export that it came from.
    visibility: NDArray[np.int8]  # There too.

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
        return {tuple(json.loads(typed)): np.array(own, np.intp) for typed, own in rows.items()}

    def rows(self, photo_ids: Iterable[str]) -> Rows:
        known = (self.row_of[key] for key in photo_ids if key in self.row_of)
        return np.fromiter(dict.fromkeys(known), np.intp)

    def ids_of(self, rows: Rows) -> tuple[str, ...]:
        return tuple(map(self.ids.__getitem__, rows.tolist()))

    def time(self, row: int) -> datetime:
        return from_seconds(self.taken[row])

    def keywords(self, row: int) -> list[str]:
        return list(json.loads(self.keywords_json[row]))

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
