"""Keeps the catalog up to date by reading only what has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from photoseeker.events.boundaries import Action
from photoseeker.events.clock import Level, Rows
from photoseeker.events.timeline import Earlier, Events, Timeline, find_events
from photoseeker.library.catalog import Catalog, Photos
from photoseeker.library.index import shots
from photoseeker.library.library import Library
from photoseeker.library.photo_columns import as_columns, spliced
from photoseeker.library.places.address_book import AddressBook
from photoseeker.library.user.records import Boundary, CorrectedTime, split_key
from photoseeker.photos.facts import Precision


@dataclass(frozen=True)
class _Sources:
    """What a catalog was made from. The user's notes are the same objects until they change."""

    generation: str
    change: int
    times: Mapping[str, CorrectedTime]
    boundaries: Mapping[str, Boundary]
    successors: Mapping[str, str]


@dataclass(frozen=True)
class _Known:
    sources: _Sources
    catalog: Catalog
    events: Events
    twins: dict[str, str]


def _differing(a: Mapping[str, object], b: Mapping[str, object]) -> set[str]:
    return set() if a is b else {key for key in a.keys() | b.keys() if a.get(key) != b.get(key)}


def _aliases(sources: _Sources, twins: dict[str, str]) -> dict[str, str]:
    return {old: twins.get(new, new) for old, new in sources.successors.items()} | twins


def _actions(photos: Photos, boundaries: Mapping[str, Boundary], level: Level) -> dict[int, Action]:
    named = ((split_key(key), boundary) for key, boundary in boundaries.items())
    return {
        photos.row_of[photo_id]: boundary.action
        for (own_level, photo_id), boundary in named
        if own_level == level and photo_id in photos.row_of
    }


class Cataloguer:
    def __init__(self, library: Library, addresses: AddressBook) -> None:
        self._library, self._addresses = library, addresses
        self._known: _Known | None = None
        self._serials = 0

    def current(self) -> Catalog:
        """The same object until something changes."""
        index, user, known = self._library.index, self._library.user, self._known
        notes = user.times.all(), user.boundaries.all(), user.successors()
        with index.db.snapshot(), index.db.decoding():
            sources = _Sources(index.state.generation, index.files.last_change(), *notes)
            if known and known.sources == sources:
                return known.catalog
            update = known and self._updated(known, sources)
            photos, twins, earlier = update or self._loaded(sources)
        catalog, events = self.with_events(photos, sources.boundaries, earlier)
        self._known = _Known(sources, catalog, events, twins)
        return catalog

    def _columns(
        self,
        found: shots.Shots,
        other_paths: Mapping[str, list[str]],
        twins: dict[str, str],
        sources: _Sources,
    ) -> Photos:
        aliases = _aliases(sources, twins)
        # A corrected time passes to the photo's edit, unless that has one of its own.
        times = {aliases[key]: time for key, time in sources.times.items() if key in aliases}
        for photo_id, time in (times | dict(sources.times)).items():
            if shot := found.by_id.get(photo_id):
                shot[shots.TAKEN], shot[shots.SOURCE] = time.seconds, 0
                shot[shots.HOUR_IS_KNOWN], shot[shots.PRECISION] = True, Precision.SECOND
        photos = as_columns(list(found.by_id.values()), self._serials, other_paths, aliases)
        self._serials += len(photos)
        return photos

    def _loaded(self, sources: _Sources) -> tuple[Photos, dict[str, str], None]:
        found, self._serials = shots.all_shots(self._library.index.db), 0
        return self._columns(found, found.other_paths, found.twins, sources), found.twins, None

    def _updated(
        self, known: _Known, sources: _Sources
    ) -> tuple[Photos, dict[str, str], Earlier] | None:
        index, old, before = self._library.index, known.catalog, known.sources
        changes = index.files.changes_after(before.change)
        if changes is None or before.generation != sources.generation:
            return None
        ids = {photo_id for photo_id, _ in changes if photo_id}
        ids |= {key for pair in known.twins.items() if not ids.isdisjoint(pair) for key in pair}
        ids |= (retimed := _differing(before.times, sources.times))
        while True:
            found, seen = shots.shots_around(index.db, ids, (path for _, path in changes))
            twins = {k: v for k, v in known.twins.items() if k not in seen} | found.twins
            # A corrected time also reaches the photo that its own now stands for, or stood for.
            aliases = _aliases(sources, twins)
            moved = _differing(old.aliases, aliases) & {*before.times, *sources.times} | retimed
            heirs = {
                names[key] for names in (old.aliases, aliases) for key in moved if key in names
            }
            if heirs <= seen:
                break
            ids |= heirs
        other_paths = {k: v for k, v in old.other_paths.items() if k not in seen}
        added = self._columns(found, other_paths | found.other_paths, twins, sources)
        removed: Rows = np.array([r for r in old.rows(seen) if old.ids[r] in seen], np.intp)
        photos, rows = spliced(old, removed, added)
        return photos, twins, Earlier(known.events, rows)

    def with_events(
        self, photos: Photos, boundaries: Mapping[str, Boundary], earlier: Earlier | None = None
    ) -> tuple[Catalog, Events]:
        timeline = Timeline(
            photos.taken,
            ~photos.lacks_day,
            photos.hour_is_known,
            photos.offset_minutes,
            photos.recorded,
            _actions(photos, boundaries, "stop"),
            _actions(photos, boundaries, "trip"),
        )
        events = find_events(timeline, earlier)
        address_number, is_typed = self._addresses.numbers(events.position, photos, events.trip)
        catalog = Catalog(
            **{field.name: getattr(photos, field.name) for field in fields(Photos)},
            stop=events.stop,
            day=events.day,
            trip=events.trip,
            outing=events.outing,
            position=events.position,
            place_is_inferred=(address_number != 0) & np.isnan(photos.recorded[:, 0]) & ~is_typed,
            address_number=address_number,
            addresses=list(self._addresses.known),
        )
        if boundaries:  # They have had the rows numbered, which is too slow to do twice.
            vars(catalog)["row_of"] = photos.row_of
        return catalog, events
