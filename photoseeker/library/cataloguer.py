"""Keeps the catalog up to date by reading only what has changed, and hidden photos out of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import date

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Rows
from photoseeker.events.timeline import Action, Earlier, Events, Timeline, find_events
from photoseeker.library import details
from photoseeker.library.address_book import AddressBook
from photoseeker.library.catalog import NEW_ROW, Catalog, Photos, as_columns, on_one_clock, spliced
from photoseeker.library.hiding import hidden_among
from photoseeker.library.index import file_groups
from photoseeker.library.library import Library
from photoseeker.library.user.records import (
    Boundary,
    CorrectedTime,
    Details,
    Hiding,
    Home,
    split_key,
)
from photoseeker.photos.facts import Precision


@dataclass(frozen=True)
class _Sources:
    """What a catalog was made from. The user's notes are the same objects until they change."""

    generation: str
    change: int
    times: Mapping[str, CorrectedTime]
    boundaries: Mapping[str, Boundary]
    successors: Mapping[str, str]
    hidings: Mapping[str, Hiding]
    details: Mapping[str, Details]
    homes: Mapping[str, Home]
    named_events: frozenset[str]


@dataclass(frozen=True)
class _Known:
    """`by_own_clocks` is the catalog, or its photos before some were put on another's clock."""

    sources: _Sources
    catalog: Catalog
    by_own_clocks: Photos
    events: Events
    twins: dict[str, str]


def _differing(a: Mapping[str, object], b: Mapping[str, object]) -> set[str]:
    return set() if a is b else {key for key in a.keys() | b.keys() if a.get(key) != b.get(key)}


def _aliases(sources: _Sources, twins: dict[str, str]) -> dict[str, str]:
    heirs = ((old, twins.get(new, new)) for old, new in sources.successors.items())
    return {old: new for old, new in heirs if old != new} | twins


def _actions(
    photos: Photos, boundaries: Mapping[str, Boundary], stand_ins: Mapping[str, str], level: Level
) -> dict[int, Action]:
    actions = {}
    for key, boundary in boundaries.items():
        own_level, photo_id = split_key(key)
        if (
            own_level == level
            and (row := photos.row_of.get(stand_ins.get(key, photo_id))) is not None
        ):
            actions[row] = boundary.action
    return actions


def _corrected(
    found: file_groups.FileGroups, aliases: Mapping[str, str], sources: _Sources
) -> file_groups.FileGroups:
    """A corrected time passes to the photo's edit, unless that has one of its own."""
    times = {aliases[key]: time for key, time in sources.times.items() if key in aliases}
    for photo_id, time in (times | dict(sources.times)).items():
        if shot := found.by_id.get(photo_id):
            shot.taken, shot.time_source = time.seconds, 0
            shot.hour_is_known, shot.precision = time.precision == Precision.SECOND, time.precision
            shot.offset_minutes = None  # It was the camera's, whose clock was wrong.
    for photo_id, given in details.by_photo(sources.details, aliases).items():
        if shot := found.by_id.get(photo_id):
            details.apply_to(shot, given)
    return found


class Cataloguer:
    def __init__(self, library: Library, addresses: AddressBook) -> None:
        self._library, self._addresses = library, addresses
        self._known: _Known | None = None
        self._hidden: tuple[Catalog, Catalog] | None = None
        self._serials = 0

    def _current(self) -> _Known:
        index, user, known = self._library.index, self._library.user, self._known
        notes = user.times.all(), user.boundaries.all(), user.successors(), user.hidings.all()
        given, named_events = (
            (user.details.all(), user.homes.all()),
            frozenset(user.event_names.all()),
        )
        with index.db.snapshot(), index.db.decoding():
            change = index.files.last_change()
            sources = _Sources(index.state.generation, change, *notes, *given, named_events)
            if known and known.sources == sources:
                return known
            update = known and self._updated(known, sources)
            photos, twins, earlier = update or self._loaded(sources)
            stand_ins = self._stand_ins(photos, sources)
        shifted = on_one_clock(photos)
        if shifted is not photos or (known and known.by_own_clocks is not known.catalog):
            earlier = None
        catalog, events = self.with_events(shifted, sources.boundaries, earlier, stand_ins)
        by_own_clocks = catalog if shifted is photos else photos
        self._known = _Known(sources, catalog, by_own_clocks, events, twins)
        return self._known

    def current(self) -> Catalog:
        """Of the photos that are not hidden. The same object until something changes."""
        return self._current().catalog

    def hidden(self) -> Catalog:
        """Of the hidden photos alone, for when the user asks to see those."""
        known = self._current()
        if not self._hidden or self._hidden[0] is not known.catalog:
            photos = self._hidden_photos(known.catalog, known.sources)
            self._hidden = known.catalog, self.with_events(photos, {})[0]
        return self._hidden[1]

    def _hidden_photos(self, shown: Photos, sources: _Sources) -> Photos:
        with (db := self._library.index.db).decoding():
            found = _corrected(
                file_groups.groups_around(db, shown.hidden, ())[0], shown.aliases, sources
            )
            hidden_rows = [shot for key, shot in found.by_id.items() if key in shown.hidden]
            return as_columns(hidden_rows, 0, found.other_paths, shown.aliases, frozenset())

    def _stand_ins(self, shown: Photos, sources: _Sources) -> dict[str, str]:
        """A name or a split must outlast the hiding of the photo that it is keyed to."""
        keys: Iterable[str] = (*sources.boundaries, *sources.named_events)
        if not (keys := [key for key in keys if split_key(key)[1] in shown.hidden_ids]):
            return {}
        everything, rows = spliced(shown, np.empty(0, np.intp), self._hidden_photos(shown, sources))
        whole, stand_ins = self.with_events(everything, sources.boundaries)[0], {}
        for key in keys:
            level, photo_id = split_key(key)
            events = whole.events(level)
            event = events[whole.row_of[photo_id]]
            if event != NO_EVENT and len(others := rows[(events == event) & (rows != NEW_ROW)]):
                stand_ins[key] = shown.ids[others[0]]
        return stand_ins

    def _columns(
        self,
        found: file_groups.FileGroups,
        other_paths: Mapping[str, list[str]],
        twins: dict[str, str],
        sources: _Sources,
        hidden_elsewhere: frozenset[str] = frozenset(),
    ) -> Photos:
        """Every photo gets its row here, or does not: this is what enforces hiding."""
        aliases = _aliases(sources, twins)
        by_id = _corrected(found, aliases, sources).by_id
        hidden = hidden_among(by_id, aliases, twins, sources.hidings)
        shown = [shot for key, shot in by_id.items() if key not in hidden]
        photos = as_columns(shown, self._serials, other_paths, aliases, hidden_elsewhere | hidden)
        self._serials += len(photos)
        return photos

    def _loaded(self, sources: _Sources) -> tuple[Photos, dict[str, str], None]:
        found, self._serials = file_groups.all_groups(self._library.index.db), 0
        return self._columns(found, found.other_paths, found.twins, sources), found.twins, None

    def _updated(
        self, known: _Known, sources: _Sources
    ) -> tuple[Photos, dict[str, str], Earlier] | None:
        index, old, before = self._library.index, known.by_own_clocks, known.sources
        changes = index.files.changes_after(before.change)
        if changes is None or before.generation != sources.generation:
            return None
        ids = {photo_id for photo_id, _ in changes if photo_id}
        ids |= {key for pair in known.twins.items() if not ids.isdisjoint(pair) for key in pair}
        edited = _differing(before.times, sources.times)
        edited |= _differing(before.hidings, sources.hidings)
        edited |= _differing(before.details, sources.details)
        noted = {key for each in (before, sources) for key in (*each.times, *each.hidings)}
        noted |= {*before.details, *sources.details}
        ids |= edited
        while True:
            found, seen = file_groups.groups_around(index.db, ids, (path for _, path in changes))
            twins = {k: v for k, v in known.twins.items() if k not in seen} | found.twins
            # A note also reaches the photo that its own now stands for, or stood for.
            aliases = _aliases(sources, twins)
            moved = _differing(old.aliases, aliases) & noted | edited
            heirs = {
                names[key] for names in (old.aliases, aliases) for key in moved if key in names
            }
            if heirs <= seen:
                break
            ids |= heirs
        other_paths = {k: v for k, v in old.other_paths.items() if k not in seen}
        other_paths |= found.other_paths
        added = self._columns(found, other_paths, twins, sources, old.hidden - seen)
        removed: Rows = np.array([r for r in old.rows(seen) if old.ids[r] in seen], np.intp)
        photos, rows = spliced(old, removed, added)
        return photos, twins, Earlier(known.events, rows)

    def with_events(
        self,
        photos: Photos,
        boundaries: Mapping[str, Boundary],
        earlier: Earlier | None = None,
        stand_ins: Mapping[str, str] | None = None,
    ) -> tuple[Catalog, Events]:
        stand_ins = stand_ins or {}
        timeline = Timeline(
            photos.taken,
            ~photos.lacks_day,
            photos.hour_is_known,
            photos.offset_minutes,
            photos.recorded,
            _actions(photos, boundaries, stand_ins, "stop"),
            _actions(photos, boundaries, stand_ins, "trip"),
            {
                date.fromisoformat(since).toordinal(): (home.lat, home.lon)
                for since, home in self._library.user.homes.all().items()
            },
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
            stand_ins=stand_ins,
        )
        if boundaries:  # They have had the rows numbered, which is too slow to do twice.
            vars(catalog)["row_of"] = photos.row_of
        return catalog, events
