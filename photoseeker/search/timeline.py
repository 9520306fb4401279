"""The steps that move through time: expand, between and pick."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.timeline import EPOCH_ORDINAL, HOUR
from photoseeker.library.catalog import NO_EVENT, Catalog, Mask, Rows
from photoseeker.photos.coordinates import distance_km
from photoseeker.search.plan import InvalidStep
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps import Between, Expand, Pick

Numbers = NDArray[np.int64]
NEAR_KM = 3.0
LONGEST_SPAN = 100_000
# Generous at the edges: people say "morning" of half past twelve, and camera clocks drift.
DAY_PARTS = {"morning": (4, 12.5), "afternoon": (12, 18.5), "evening": (17, 24), "night": (19, 30)}
PART_ALLOWANCE = 2 * HOUR
SURE = 0.5


def numbers(catalog: Catalog, unit: str) -> Numbers:
    """Each photo's stop, day, trip, month or year, as a number that grows with time."""
    if unit == "photo":
        return np.arange(len(catalog))
    if unit in ("month", "year"):
        dates = catalog.taken.astype("datetime64[s]").astype(f"datetime64[{unit[0].upper()}]")
        return np.where(catalog.is_guess, NO_EVENT, dates.astype(np.int64) + 10_000)
    return catalog.events("stop" if unit == "stop" else "trip" if unit == "trip" else "day")


def _own(events: Numbers, rows: Rows) -> Numbers:
    found = np.unique(events[rows])
    return np.asarray(found[found != NO_EVENT])


def _near(catalog: Catalog, rows: Rows) -> Mask:
    wanted = np.isin(catalog.stop, _own(catalog.stop, rows))
    for point in np.unique(catalog.position[rows].round(2), axis=0):
        wanted |= distance_km(*catalog.position.T, *point) <= NEAR_KM
    return wanted


def _day_part(catalog: Catalog, rows: Rows, part: str) -> Mask:
    """Stretched to hold the source, since the user says that it was in this part of the day."""
    wanted = np.zeros(len(catalog), bool)
    for day in _own(catalog.day, rows):
        times = catalog.taken[rows[catalog.day[rows] == day]]
        midnight = (day - EPOCH_ORDINAL) * 24 * HOUR
        start, end = (midnight + hour * HOUR for hour in DAY_PARTS[part])
        start, end = min(start, times[0] - PART_ALLOWANCE), max(end, times[-1] + PART_ALLOWANCE)
        wanted |= (catalog.day == day) & (catalog.taken >= start) & (catalog.taken <= end)
    return wanted


def _side(catalog: Catalog, rows: Rows, events: Numbers, side: str) -> Mask:
    wanted = np.zeros(len(catalog), bool)
    for event in _own(events, rows):
        own = rows[events[rows] == event]
        part = slice(own[-1] + 1, None) if side == "after" else slice(own[0])
        wanted[part] |= events[part] == event
    return wanted


def expand(step: Expand, source: PhotoSet, catalog: Catalog) -> PhotoSet:
    if not 1 <= step.span <= LONGEST_SPAN or abs(step.shift) > LONGEST_SPAN:
        raise InvalidStep(f"shift and span must stay within {LONGEST_SPAN}, and span be positive.")
    rows = source.rows
    if step.to == "place":
        events, wanted = np.zeros(len(catalog), np.int64), _near(catalog, rows)
    elif step.to == "all":
        events = np.where(catalog.is_guess, NO_EVENT, 0)
        wanted = (events == 0) & bool(len(rows))
    elif step.to in DAY_PARTS and not step.shift:
        events, wanted = catalog.day, _day_part(catalog, rows, step.to)
    else:
        events = numbers(catalog, step.to)
        if step.to == "stop" and (events[rows] == NO_EVENT).all():
            events = catalog.day  # A photo dated only to the day has no stop.
        own = _own(events, rows)
        if events is catalog.day:
            own = np.union1d(own, np.array(source.days, np.int64))
        if step.shift > 0 or step.shift + step.span <= 0:
            # The day after a three-day stay is the day after its last.
            own = own[~np.isin(own + np.sign(step.shift), own)]
        starts = own + step.shift
        latest = np.searchsorted(starts, events, side="right") - 1
        wanted = (latest >= 0) & (events != NO_EVENT)
        wanted[wanted] = events[wanted] - starts[latest[wanted]] < step.span
    if step.side:
        wanted &= _side(catalog, rows, events, step.side)
    return replace(PhotoSet.certain(np.flatnonzero(wanted)), clues=source.clues)


def between(step: Between, a: PhotoSet, b: PhotoSet, catalog: Catalog) -> PhotoSet:
    events = np.where(catalog.is_guess, NO_EVENT, numbers(catalog, step.by))
    ends = [_own(events, a.rows), _own(events, b.rows)]
    if not all(map(len, ends)):
        return PhotoSet()
    earlier, later = sorted(ends, key=lambda end: end[0])
    if step.inclusive:
        wanted = (events >= earlier[0]) & (events <= max(earlier[-1], later[-1]))
    else:
        wanted = (events > earlier[-1]) & (events < later[0])
    return PhotoSet.certain(np.flatnonzero(wanted))


def pick(step: Pick, source: PhotoSet, catalog: Catalog) -> PhotoSet:
    """Counts only events with a convincing photo, since one stray would shift every number."""
    if step.n == 0 or step.count < 1:
        raise InvalidStep("n counts from 1 (the first) or from -1 (the last), and count from 1.")
    events = numbers(catalog, step.by)
    rows = source.rows
    if not catalog.is_guess[rows].all():
        rows = rows[~catalog.is_guess[rows]]
    probability = source.spread(len(catalog))[rows]
    found = _own(events, rows[probability >= min(SURE, probability.max(initial=0))])
    ordered = found if step.n > 0 else found[::-1]
    return source.keep(np.isin(events, ordered[abs(step.n) - 1 :][: step.count]))
