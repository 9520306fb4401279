"""Stops, days and trips, from times and positions alone."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.trips import find_trips
from photoseeker.photos.coordinates import distance_km

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
NO_EVENT = -1
Positions = NDArray[np.float64]
MINUTE, HOUR, DAY = 60, 3600, 86400
EPOCH_ORDINAL = date(1970, 1, 1).toordinal()

EVENING, MORNING = -3 * HOUR, 9 * HOUR
SMALL_HOURS_END = 6 * HOUR
STOP_GAP_SAME_SPOT, STOP_GAP_WALKING, STOP_GAP_UNLOCATED = 180 * MINUTE, 90 * MINUTE, 40 * MINUTE
SAME_SPOT_KM, WALK_KM, WALKING_KMH = 0.4, 2.5, 5.0
BORROW_SECONDS = 3 * HOUR


@dataclass(frozen=True)
class Timeline:
    """In wall-clock order. Unknown positions and offsets are NaN."""

    taken: Numbers
    is_dated: Mask
    hour_is_known: Mask
    offset_minutes: NDArray[np.float64]
    position: Positions


@dataclass(frozen=True)
class Events:
    stop: Numbers
    day: Numbers
    trip: Numbers
    position: Positions


def _days(taken: Numbers) -> Numbers:
    """A day ends in the night's longest gap, so a party stays whole past midnight."""
    days = taken // DAY
    for night in np.unique(days[taken % DAY < SMALL_HOURS_END]):
        midnight = night * DAY
        start, first, last, end = np.searchsorted(
            taken, midnight + np.array([EVENING, 0, SMALL_HOURS_END, MORNING])
        )
        before = taken[first - 1] if first > start else midnight + EVENING
        after = taken[last] if last < end else midnight + MORNING
        gaps = np.diff([before, *taken[first:last], after])
        days[first : first + int(np.argmax(gaps))] -= 1
    return days


def _nearest(times: Numbers, known_times: Numbers) -> NDArray[np.intp]:
    after = np.searchsorted(known_times, times).clip(max=len(known_times) - 1)
    before = (after - 1).clip(min=0)
    return np.where(times - known_times[before] <= known_times[after] - times, before, after)


def _true_times(taken: Numbers, offset_minutes: NDArray[np.float64]) -> Numbers:
    """UTC, so that a flight west does not shuffle two cities' photos together."""
    known = np.isfinite(offset_minutes)
    if not known.any():
        return taken
    borrowed = offset_minutes[known][_nearest(taken, taken[known])]
    return taken - MINUTE * np.where(known, offset_minutes, borrowed).astype(np.int64)


def _stop_starts(times: Numbers, days: Numbers, position: Positions) -> Mask:
    gaps = np.diff(times, prepend=times[0])
    starts = (gaps > STOP_GAP_UNLOCATED) | (np.diff(days, prepend=days[0] - 1) != 0)
    located = np.flatnonzero(np.isfinite(position[:, 0]))
    earlier, later = located[:-1], located[1:]
    km = distance_km(*position[earlier].T, *position[later].T)
    seconds = times[later] - times[earlier]
    walked = km <= np.minimum(WALK_KM, SAME_SPOT_KM + WALKING_KMH * seconds / HOUR)
    patience = np.where(km <= SAME_SPOT_KM, STOP_GAP_SAME_SPOT, STOP_GAP_WALKING)
    for a, b, stayed, limit in zip(earlier, later, walked, patience, strict=True):
        if days[a] == days[b]:
            between = slice(a + 1, b + 1)
            if not stayed:  # Unlocated photos on the way go with the nearer end.
                starts[a + 1 + np.argmax(gaps[between])] = True
            elif times[b] - times[a] <= limit:
                starts[between] = False
    return np.asarray(starts)


def _borrow_positions(times: Numbers, stops: Numbers, position: Positions) -> Positions:
    known = np.flatnonzero(np.isfinite(position[:, 0]))
    if not len(known):
        return position
    # Spreading the stops apart makes a photo of the same stop the nearest one.
    spread = times + stops * 10 * DAY
    in_stop = known[_nearest(spread, spread[known])]
    lender = np.where(stops[in_stop] == stops, in_stop, known[_nearest(times, times[known])])
    lender[known] = known
    close = (stops[lender] == stops) | (np.abs(times[lender] - times) <= BORROW_SECONDS)
    return np.where(close[:, None], position[lender], np.nan)


def find_events(timeline: Timeline) -> Events:
    """Guessed dates get no events; a date without an hour gets a day and a trip, but no stop."""
    stop, day, trip = (np.full(len(timeline.taken), NO_EVENT, np.int64) for _ in range(3))
    position = timeline.position.copy()
    dated = timeline.is_dated
    day[dated] = timeline.taken[dated] // DAY + EPOCH_ORDINAL
    if len(rows := np.flatnonzero(dated & timeline.hour_is_known)):
        day[rows] = _days(timeline.taken[rows]) + EPOCH_ORDINAL
        times = _true_times(timeline.taken[rows], timeline.offset_minutes[rows])
        order = np.argsort(times, kind="stable")
        rows, times = rows[order], times[order]
        stop[rows] = np.cumsum(_stop_starts(times, day[rows], position[rows])) - 1
        position[rows] = _borrow_positions(times, stop[rows], position[rows])
    if dated.any():
        trip[dated] = find_trips(day[dated], timeline.position[dated])
    return Events(stop, day, trip, position)
