"""The steps that widen a set in time: to its event, to another, or to what lies between two."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.events.clock import EPOCH_ORDINAL, HOUR, NO_EVENT, Level, Mask, Numbers, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.photos.coordinates import distance_km
from photoseeker.search.context import Context, Sets
from photoseeker.search.dates import COUNTED_BY, UNIT_WORDS, level_of, numbers, own_events
from photoseeker.search.plan import Caller, Editor, Guard, InvalidStep, Step, by_name, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import count

DayPart = Literal["morning", "afternoon", "evening", "night"]
Extent = Literal["stop", "day", "trip", "month", "year", "place", "all", DayPart]
NEAR_KM = 3.0
LONGEST_SPAN = 100_000
# Generous at the edges: people say "morning" of half past twelve, and camera clocks drift.
DAY_PARTS = {"morning": (4, 12.5), "afternoon": (12, 18.5), "evening": (17, 24), "night": (19, 30)}
PART_ALLOWANCE = 2 * HOUR
OFFERED = ("stop", *DAY_PARTS, "day", "trip", "month", "year", "place")


def _near(catalog: Catalog, rows: Rows) -> Mask:
    wanted = np.isin(catalog.stop, own_events(catalog.stop, rows))
    for point in np.unique(catalog.position[rows].round(2), axis=0):
        wanted |= distance_km(*catalog.position.T, *point) <= NEAR_KM
    return wanted


def _day_part(catalog: Catalog, rows: Rows, part: str) -> Mask:
    """Stretched to hold the source, since the user says that it was in this part of the day."""
    wanted = np.zeros(len(catalog), bool)
    for day in own_events(catalog.day, rows):
        times = catalog.taken[rows[catalog.day[rows] == day]]
        midnight = (day - EPOCH_ORDINAL) * 24 * HOUR
        start, end = (midnight + hour * HOUR for hour in DAY_PARTS[part])
        start = min(start, times[0] - PART_ALLOWANCE)
        end = max(end, times[-1] + PART_ALLOWANCE)
        wanted |= (catalog.day == day) & (catalog.taken >= start) & (catalog.taken <= end)
    return wanted


def _side(catalog: Catalog, rows: Rows, events: Numbers, side: str) -> Mask:
    wanted = np.zeros(len(catalog), bool)
    for event in own_events(events, rows):
        members = rows[events[rows] == event]
        part = slice(members[-1] + 1, None) if side == "after" else slice(members[0])
        wanted[part] |= events[part] == event
    return wanted


def _close_in_time(catalog: Catalog, rows: Rows, minutes: int) -> Mask:
    times = np.sort(catalog.taken[rows[catalog.hour_is_known[rows]]])
    reach = 60 * min(minutes, LONGEST_SPAN)
    before = np.searchsorted(times, catalog.taken - reach)
    return catalog.hour_is_known & (np.searchsorted(times, catalog.taken + reach, "right") > before)


@dataclass(frozen=True)
class Expand(Step):
    """Widens `source` to its stop, day or trip; `shift` 1 is the next one, -1 the one before.

    `span` covers that many in a row. `side` keeps only what came before or after the source,
    and `minutes` only what is that close to it.
    """

    source: str = set_name()
    to: Extent = "day"
    shift: int = 0
    span: int = 1
    side: Literal["before", "after"] | None = None
    minutes: int = 0

    required = ("to",)

    @property
    def _moves(self) -> bool:
        return self.shift > 0 or self.shift + self.span <= 0

    def _counted(self, source: PhotoSet, catalog: Catalog) -> tuple[Numbers, Numbers]:
        """Every photo's event, and the source's."""
        rows = source.rows
        events = numbers(catalog, self.to)
        if self.to == "trip" and self._moves and (catalog.trip != NO_EVENT).any():
            # From a day at home, the next trip is the first one after it.
            dated = rows[~catalog.lacks_day[rows]]
            latest = np.maximum.accumulate(catalog.trip)
            is_home = catalog.trip[dated] == NO_EVENT
            return catalog.trip, np.unique(latest[dated] + (is_home & (self.shift < 0)))
        if self.to == "stop" and (events[rows] == NO_EVENT).all():
            events = catalog.day  # A photo dated only to the day has no stop.
        days = np.array(source.days if events is catalog.day else (), np.int64)
        return events, np.union1d(own_events(events, rows), days)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        catalog = context.catalog
        if not 1 <= self.span <= LONGEST_SPAN or abs(self.shift) > LONGEST_SPAN:
            raise InvalidStep(
                f"shift and span must stay within {LONGEST_SPAN}, and span be positive."
            )
        rows = source.rows
        if self.minutes:
            events = np.where(catalog.lacks_day, NO_EVENT, 0)
            wanted = (events == 0) & _close_in_time(catalog, rows, self.minutes)
        elif self.to == "place":
            events = np.zeros(len(catalog), np.int64)
            wanted = _near(catalog, rows)
        elif self.to == "all":
            events = np.where(catalog.lacks_day, NO_EVENT, 0)
            wanted = (events == 0) & bool(len(rows))
        elif self.to in DAY_PARTS and not self.shift:
            events = catalog.day
            wanted = _day_part(catalog, rows, self.to)
        else:
            events, sources = self._counted(source, catalog)
            if self._moves:
                # The day after a three-day stay is the day after its last.
                sources = sources[~np.isin(sources + np.sign(self.shift), sources)]
            starts = sources + self.shift
            latest = np.searchsorted(starts, events, side="right") - 1
            wanted = (latest >= 0) & (events != NO_EVENT)
            wanted[wanted] = events[wanted] - starts[latest[wanted]] < self.span
        if self.side:
            wanted &= _side(catalog, rows, events, self.side)
        return replace(PhotoSet.certain(np.flatnonzero(wanted)), clues=source.clues)

    def reach(self, source: str) -> str:
        """How far it goes from the source, which is called that."""
        way = "after" if self.shift > 0 else "before"
        if self.minutes:
            hours, rest = divmod(self.minutes, 60)
            reach = count(self.minutes, "minute") if rest else count(hours, "hour")
            return f"within {reach} {self.side or 'of'} {source}"
        if self.to == "all":
            return f"{self.side} {source}" if self.side else "that has a date"
        if self.side:
            return f"{self.side} {source} in the same {self.to}"
        if self.to == "place":
            return f"taken near {source}"
        if not self.shift and self.span == 1:
            return f"from the same {self.to} as {source}"
        if self.span == 1:
            distance = f"the {self.to}" if abs(self.shift) == 1 else count(abs(self.shift), self.to)
            return f"from {distance} {way} {source}"
        last = self.shift + self.span - 1
        if self.shift <= 0 <= last:
            return f"from the {count(self.span, self.to)} around {source}"
        nearest, farthest = sorted([abs(self.shift), abs(last)])
        return f"from {nearest} to {count(farthest, self.to)} {way} {source}"

    def phrase(self, call: Caller = by_name) -> str:
        return f"Everything {self.reach(call(self.source))}"

    @property
    def rival_level(self) -> Level:
        return "stop" if self.side or self.minutes else level_of(self.to)

    def editors(self) -> Mapping[str, Editor]:
        extents = tuple((extent, UNIT_WORDS.get(extent, extent)) for extent in OFFERED)
        return {
            "to": Editor("Take in the whole", choices=extents),
            "shift": Editor("But this many later (−1: the one before)"),
            "span": Editor("How many in a row"),
        }

    def guards(self) -> Iterator[Guard]:
        if self.shift:
            yield Guard("later" if self.shift > 0 else "earlier", f"everything {self.reach('it')}")


@dataclass(frozen=True)
class Between(Step):
    """Everything taken between sets `a` and `b`; `inclusive` keeps their own days."""

    a: str = set_name()
    b: str = set_name()
    by: Literal["photo", Level] = "day"
    inclusive: bool = False

    required = ("by",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        a = sets[self.a]
        b = sets[self.b]
        catalog = context.catalog
        events = np.where(catalog.lacks_day, NO_EVENT, numbers(catalog, self.by))
        ends = [own_events(events, a.rows), own_events(events, b.rows)]
        if not all(map(len, ends)):
            return PhotoSet()
        earlier, later = sorted(ends, key=lambda end: end[0])
        if self.inclusive:
            wanted = (events >= earlier[0]) & (events <= max(earlier[-1], later[-1]))
        else:
            wanted = (events > earlier[-1]) & (events < later[0])
        return PhotoSet.certain(np.flatnonzero(wanted))

    def phrase(self, call: Caller = by_name) -> str:
        ends = f", {'with' if self.inclusive else 'without'} their own {self.by}s"
        between = f"Everything between {call(self.a)} and {call(self.b)}"
        return between if self.by == "photo" else between + ends

    @property
    def rival_level(self) -> Level:
        return level_of(self.by)

    def editors(self) -> Mapping[str, Editor]:
        return {"by": COUNTED_BY, "inclusive": Editor("Keep the two ends")}

    def guards(self) -> Iterator[Guard]:
        yield Guard(self.kind, "what lies between")
