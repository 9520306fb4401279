"""Dividing days into stops. A day's stops depend on that day's photos alone."""

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import DAY, HOUR, MINUTE, Mask, Numbers, Positions, nearest
from photoseeker.photos.coordinates import distance_km

GAP_SAME_SPOT, GAP_WALKING, GAP_UNLOCATED = 180 * MINUTE, 90 * MINUTE, 40 * MINUTE
SAME_SPOT_KM, WALK_KM, WALKING_KMH = 0.4, 2.5, 5.0
BORROW_SECONDS = 3 * HOUR


def _nearest_in_group(times: Numbers, groups: Numbers, is_known: Mask) -> Numbers:
    """A known photo of the same group if there is one. Both arrays ascend."""
    spread, known = times + groups * 10 * DAY, np.flatnonzero(is_known)
    lender = known[nearest(spread, spread[known])]
    lender[known] = known
    return lender


def _true_times(taken: Numbers, days: Numbers, offset_minutes: NDArray[np.float64]) -> Numbers:
    """UTC, so that a flight west does not shuffle two cities' photos together."""
    if not (is_known := np.isfinite(offset_minutes)).any():
        return taken
    lender = _nearest_in_group(taken, days, is_known)
    offsets = np.where(days[lender] == days, offset_minutes[lender], 0)
    return taken - MINUTE * offsets.astype(np.int64)


def _starts(times: Numbers, days: Numbers, position: Positions) -> Mask:
    gaps = np.diff(times, prepend=times[0])
    starts = (gaps > GAP_UNLOCATED) | (np.diff(days, prepend=days[0] - 1) != 0)
    located = np.flatnonzero(np.isfinite(position[:, 0]))
    same_day = days[located[:-1]] == days[located[1:]]
    earlier, later = located[:-1][same_day], located[1:][same_day]
    km = distance_km(*position[earlier].T, *position[later].T)
    seconds = times[later] - times[earlier]
    walked = km <= np.minimum(WALK_KM, SAME_SPOT_KM + WALKING_KMH * seconds / HOUR)
    stayed = walked & (seconds <= np.where(km <= SAME_SPOT_KM, GAP_SAME_SPOT, GAP_WALKING))
    inside = np.zeros(len(times) + 1, np.int64)
    inside[earlier[stayed] + 1] += 1
    inside[later[stayed] + 1] -= 1
    starts &= np.cumsum(inside)[:-1] == 0
    for a, b in zip(earlier[~walked], later[~walked], strict=True):
        # Unlocated photos on the way go with the nearer end.
        starts[a + 1 + np.argmax(gaps[a + 1 : b + 1])] = True
    return np.asarray(starts)


def _borrowed(times: Numbers, days: Numbers, stops: Numbers, position: Positions) -> Positions:
    if not (is_located := np.isfinite(position[:, 0])).any():
        return position
    of_stop, of_day = (_nearest_in_group(times, group, is_located) for group in (stops, days))
    in_stop = stops[of_stop] == stops
    close = (days[of_day] == days) & (np.abs(times[of_day] - times) <= BORROW_SECONDS)
    lender = np.where(in_stop, of_stop, of_day)
    return np.where((in_stop | close)[:, None], position[lender], np.nan)


def find_stops(
    taken: Numbers, days: Numbers, offset_minutes: NDArray[np.float64], position: Positions
) -> tuple[Numbers, Positions]:
    """Each photo's stop, counted from 0 in its day, and its own or a borrowed position."""
    times = _true_times(taken, days, offset_minutes)
    order = np.lexsort((times, days))
    times, days, position = times[order], days[order], position[order]
    stops = np.cumsum(_starts(times, days, position)) - 1
    back = np.argsort(order)
    of_day = stops - stops[np.searchsorted(days, days)]
    return of_day[back], _borrowed(times, days, stops, position)[back]
