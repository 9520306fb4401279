"""The timeline of trips, days and stops: what each is called, and the user's corrections to it."""

import calendar
from dataclasses import replace
from datetime import datetime

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.services.browsing import row_of
from photoseeker.app.services.grid import by_day
from photoseeker.app.services.titles import Titles
from photoseeker.app.views import EventEntry, EventLevel, Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import NO_EVENT, Level, Numbers, Rows, date_of, months_of, to_seconds
from photoseeker.library.catalog import Catalog
from photoseeker.library.likings import cover, likings
from photoseeker.library.user.records import Boundary, CorrectedTime, EventName, split_key
from photoseeker.search import describe
from photoseeker.text import well_formed

MOST_HOME_DAYS_JOINED = 7
PARTS: dict[EventLevel, EventLevel] = {"year": "home", "trip": "day", "home": "day", "day": "stop"}
EARLIEST, LATEST = (to_seconds(datetime(year, 1, 1)) for year in (1800, 9000))


def _chapters(catalog: Catalog) -> Numbers:
    """Each trip is one, and so are a month's days at home between trips."""
    dated = np.flatnonzero(catalog.outing != NO_EVENT)
    firsts = dated[np.unique(catalog.outing[dated], return_index=True)[1]]
    is_trip, month = catalog.trip[firsts] != NO_EVENT, months_of(catalog.day[firsts])
    opens = is_trip | np.append(True, is_trip[:-1] | (month[1:] != month[:-1]))[: len(firsts)]
    return np.append(np.cumsum(opens) - 1, NO_EVENT)[catalog.outing]


def _years(catalog: Catalog) -> Numbers:
    """A trip over New Year belongs to the year that it began in."""
    chapters = _chapters(catalog)
    dated = np.flatnonzero(chapters != NO_EVENT)
    firsts = dated[np.unique(chapters[dated], return_index=True)[1]]
    return np.append(months_of(catalog.day[firsts]) // 12, NO_EVENT)[chapters]


def _numbers(catalog: Catalog, level: EventLevel) -> Numbers:
    if level == "year":
        return _years(catalog)
    return _chapters(catalog) if level == "home" else catalog.events(level)


def _rows(catalog: Catalog, level: EventLevel, photo_id: str) -> Rows:
    numbers, row = _numbers(catalog, level), catalog.row_of.get(photo_id)
    if row is None or numbers[row] == NO_EVENT:
        return catalog.rows([photo_id])
    return np.flatnonzero(numbers == numbers[row])


def _entry(catalog: Catalog, level: EventLevel, rows: Rows, titles: Titles) -> EventEntry:
    """Without its cover."""
    first = int(rows[0])
    if level == "year":
        year, size = date_of(catalog.day[first]).year, describe.how_many(catalog, rows)
        return EventEntry(level, catalog.ids[first], str(year), size, "", len(rows))
    where = "" if level == "trip" else describe.where(catalog, rows, most=2)
    when = f"{catalog.time(first):%H:%M}" if level == "stop" else describe.when(catalog, rows)
    if level == "home":
        day, name = date_of(catalog.day[first]), ""
        when, where = f"{calendar.month_name[day.month]} {day.year}", "At home" if where else ""
    elif level == "trip":
        name, where = titles.of_trip(rows), titles.given(level, first) and titles.place(rows)
    elif level == "day" and (name := titles.of_day(rows)):
        where = where if titles.given(level, first) else ""
    else:
        name = titles.given(level, first)
    detail = " · ".join(filter(None, [describe.how_many(catalog, rows), name and when, where]))
    return EventEntry(level, catalog.ids[first], name or when, detail, "", len(rows))


def _merges_with(catalog: Catalog, level: EventLevel, first: int, titles: Titles) -> str:
    if level in ("year", "home", "day"):
        return ""
    events = catalog.events(level)
    is_earlier = (events < events[first]) & (events != NO_EVENT)
    is_earlier &= catalog.trip != NO_EVENT if level == "trip" else catalog.day == catalog.day[first]
    if not is_earlier.any():
        return ""
    if events[first] - (before := events[is_earlier].max()) - 1 > MOST_HOME_DAYS_JOINED:
        return ""
    return _entry(catalog, level, np.flatnonzero(events == before), titles).title


class TimelineService:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._user = engine, engine.library.user

    def _splits(self, catalog: Catalog, level: Level) -> dict[int | None, str]:
        """The keys of the user's splits, by the row at which each begins an event."""
        return {
            catalog.event_row(key): key
            for key, boundary in self._user.boundaries.all().items()
            if boundary.action == "split" and split_key(key)[0] == level
        }

    def entries(self, parent: EventEntry | None) -> list[EventEntry]:
        """The years, or a year's trips and months at home, newest first; else days, or stops."""
        catalog = self._engine.catalog()
        level: EventLevel = PARTS[parent.level] if parent else "year"
        numbers = _numbers(catalog, level)
        titles = Titles(catalog, self._engine.library)
        entries = []
        rows = _rows(catalog, parent.level, parent.first) if parent else np.arange(len(catalog))
        rows = rows[numbers[rows] != NO_EVENT]
        rows = rows[np.argsort(numbers[rows], kind="stable")]
        groups = np.split(rows, np.flatnonzero(np.diff(numbers[rows])) + 1) if len(rows) else []
        splits, weight = self._splits(catalog, "trip"), likings(catalog, self._user).weight
        for group in groups[::-1] if level in ("year", "home") else groups:
            unit = "trip" if level == "home" and catalog.trip[group[0]] != NO_EVENT else level
            before = _merges_with(catalog, unit, int(group[0]), titles)
            before = before or (
                "the days at home" if unit == "trip" and int(group[0]) in splits else ""
            )
            entry = _entry(catalog, unit, group, titles)
            entries.append(replace(entry, cover=cover(catalog, group, weight), merges_with=before))
        return entries

    def photos(self, level: EventLevel, photo_id: str) -> Shown:
        catalog = self._engine.catalog()
        rows, heading = _rows(catalog, level, photo_id), None
        if len(rows) and not catalog.lacks_day[rows[0]]:
            entry = _entry(catalog, level, rows, Titles(catalog, self._engine.library))
            heading = entry.title, entry.detail
        shown = by_day(self._engine, catalog, rows)
        sections = tuple(section._replace(chapter="") for section in shown.sections)
        return replace(
            shown, heading=heading, sections=sections if level == "trip" else shown.sections
        )

    def rename(self, level: Level, photo_id: str, name: str) -> None:
        catalog = self._engine.catalog()
        members, old = set(_rows(catalog, level, photo_id).tolist()), dict[str, EventName | None]()
        is_home = catalog.trip[row_of(catalog, photo_id)] == NO_EVENT
        for key in self._user.event_names.all():
            own_level, _ = split_key(key)
            is_same = own_level == level or (is_home and {own_level, level} == {"trip", "day"})
            if is_same and catalog.event_row(key) in members:
                old[key] = None
        name = well_formed(name.strip())
        # Saved plans know the event by the key that it was first named under.
        key = next(
            (old_key for old_key in old if split_key(old_key)[0] == level), f"{level}:{photo_id}"
        )
        self._user.event_names.save(old | {key: EventName(name) if name else None})

    def split(self, level: Level, photo_id: str) -> None:
        self._user.boundaries.save({f"{level}:{photo_id}": Boundary("split")})

    def merge(self, level: Level, photo_id: str) -> None:
        """With the one before. A few days at home between two trips become part of the trip."""
        catalog, boundaries = self._engine.catalog(), self._user.boundaries
        events, row = catalog.events(level), row_of(catalog, photo_id)
        is_earlier = (events < events[row]) & (events != NO_EVENT)
        is_earlier &= catalog.trip != NO_EVENT if level == "trip" else True
        splits = self._splits(catalog, level)
        joining = range(events[is_earlier].max(initial=NO_EVENT) + 1, events[row] + 1)
        changes: dict[str, Boundary | None] = {}
        if not is_earlier.any() or len(joining) - 1 > MOST_HOME_DAYS_JOINED:
            if own_split := splits.get(int(np.argmax(events == events[row]))):
                # The user began it in the midst of days at home, and it goes back to them.
                changes[own_split], joining = None, range(0)
            elif is_earlier.any():
                raise PhotoSeekerError("More than a week at home lies between these two trips.")
            else:
                raise PhotoSeekerError(f"There is no {level} before this one.")
        for first in (int(np.argmax(events == event)) for event in joining):
            if first in splits:
                changes[splits[first]] = Boundary("join_if_first")
            else:
                changes[f"{level}:{catalog.ids[first]}"] = Boundary("join")
        boundaries.save(changes)

    def correct_time(self, photo_id: str, taken: datetime, whole_camera: bool) -> None:
        """`whole_camera` moves that camera's other photos of the trip by the same amount."""
        catalog = self._engine.catalog()
        rows = [row := row_of(catalog, photo_id)]
        if whole_camera:
            on_trip = _rows(catalog, "trip", photo_id).tolist()
            rows = [other for other in on_trip if catalog.cameras[other] == catalog.cameras[row]]
        shift = to_seconds(taken) - int(catalog.taken[row])
        times = {catalog.ids[r]: CorrectedTime(int(catalog.taken[r]) + shift) for r in rows}
        if not all(EARLIEST <= time.seconds < LATEST for time in times.values()):
            raise PhotoSeekerError("A photo's date must lie between the years 1800 and 9000.")
        self._user.times.save(times)
