"""From a library's times and positions to its events, under the user's splits and merges."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import NO_EVENT, Mask, Numbers, Positions, Rows, find_days
from photoseeker.events.stops import find_stops
from photoseeker.events.trips import find_outings
from photoseeker.photos.coordinates import Point

# "join_if_first" holds only while its photo opens an event; format 1 also undid splits with it.
Action = Literal["split", "join", "join_if_first"]


def renumbered(events: Numbers) -> Numbers:
    """The same events in the same order, counted from 0 without gaps."""
    is_used = np.bincount(events + 1, minlength=1) > 0
    is_used[0] = True
    return np.asarray(np.cumsum(is_used)[events + 1] - 2)


def redrawn(events: Numbers, actions: Mapping[int, Action]) -> tuple[Numbers, list[int]]:
    """The events after each row's action, and the rows whose action changed something."""
    if not (rows := sorted(row for row in actions if events[row] != NO_EVENT)):
        return events, []
    room = len(rows) + 1
    pieces, applied = np.where(events == NO_EVENT, NO_EVENT, events * room), []
    for row in (row for row in rows if actions[row] == "split"):
        piece = np.flatnonzero(pieces == pieces[row])
        pieces[piece[piece >= row]] += int(piece[0] < row)
        applied.append(row)
    pieces = renumbered(pieces)
    opens = np.ones(pieces.max() + 1, bool)
    for row in (row for row in rows if actions[row] != "split" and pieces[row] > 0):
        if actions[row] == "join" or np.argmax(pieces == pieces[row]) == row:
            opens[pieces[row]] = False
            applied.append(row)
    return np.where(pieces == NO_EVENT, NO_EVENT, np.cumsum(opens)[pieces] - 1), applied


@dataclass(frozen=True)
class Timeline:
    """In wall-clock order. Unknown positions and offsets are NaN. The actions are by row."""

    taken: Numbers
    is_dated: Mask
    hour_is_known: Mask
    offset_minutes: NDArray[np.float64]
    position: Positions
    stop_actions: Mapping[int, Action] = field(default_factory=dict)
    trip_actions: Mapping[int, Action] = field(default_factory=dict)
    # Where the user said that they lived, from each of those days on.
    homes: Mapping[int, Point] = field(default_factory=dict)


@dataclass(frozen=True)
class Events:
    """A day's number is its date's ordinal; the others count up in time order.

    An outing is a trip or a day at home. Guessed dates get no events, and a date without an hour
    gets no stop. `position` includes those borrowed within a day.
    """

    stop: Numbers
    day: Numbers
    trip: Numbers
    outing: Numbers
    position: Positions
    stop_of_day: Numbers


@dataclass(frozen=True)
class Earlier:
    """The events before a change. `rows` has each photo's row then, or -1 if it has changed."""

    events: Events
    rows: Rows


def _stops(timeline: Timeline, day: Numbers, earlier: Earlier | None) -> tuple[Numbers, Positions]:
    """Only the days that gained or lost a photo are worked out again."""
    stop_of_day, position = np.full(len(day), NO_EVENT), timeline.position.copy()
    wanted = timeline.is_dated & timeline.hour_is_known
    if earlier and len(then := earlier.events.day):
        is_same = (earlier.rows >= 0) & (then[earlier.rows] == day)
        is_lost = np.ones(len(then), bool)
        is_lost[earlier.rows[is_same]] = False
        is_kept = ~np.isin(day, np.union1d(day[~is_same], then[is_lost]))
        stop_of_day[is_kept] = earlier.events.stop_of_day[earlier.rows[is_kept]]
        position[is_kept] = earlier.events.position[earlier.rows[is_kept]]
        wanted &= ~is_kept
    if len(rows := np.flatnonzero(wanted)):
        stop_of_day[rows], position[rows] = find_stops(
            timeline.taken[rows], day[rows], timeline.offset_minutes[rows], position[rows]
        )
    return stop_of_day, position


def find_events(timeline: Timeline, earlier: Earlier | None = None) -> Events:
    day = find_days(timeline.taken, timeline.is_dated, timeline.hour_is_known)
    stop_of_day, position = _stops(timeline, day, earlier)
    stop, outing = np.full((2, len(day)), NO_EVENT)
    timed = stop_of_day != NO_EVENT
    dated = timeline.is_dated
    is_away = np.zeros(len(day), bool)
    keys = day[timed] * (stop_of_day.max(initial=0) + 1) + stop_of_day[timed]
    stop[timed] = np.unique(keys, return_inverse=True)[1]
    if dated.any():
        outing[dated], is_away[dated] = find_outings(
            day[dated], timeline.position[dated], stop_of_day[dated], timeline.homes
        )
    outing, drawn_by_user = redrawn(outing, timeline.trip_actions)
    is_away[drawn_by_user] = True
    trip = renumbered(np.where(np.isin(outing, outing[is_away]), outing, NO_EVENT))
    stop, _ = redrawn(stop, timeline.stop_actions)
    return Events(stop, day, trip, outing, position, stop_of_day)
