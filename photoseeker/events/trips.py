"""Joining days into trips. A day at home, or a one-day outing, is a trip of its own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.photos.coordinates import distance_km

Numbers = NDArray[np.int64]
Positions = NDArray[np.float64]

# Home is a spot photographed in many different weeks; it is looked for anew around each day,
# since people move.
HOME_CELL_DEGREES, HOME_WEEKS, HOME_WINDOW_DAYS = 0.02, 8, 240
AWAY_KM, FAR_KM, ABROAD_KM = 40, 250, 1000
LONGEST_GAP_DAYS, WORKING_WEEK_DAYS, TRAVEL_KM_A_DAY = 7, 5, 400
# With no photos at home, it lies where most outings cluster.
BASE_OUTINGS, BASE_SHARE = 6, 0.5
# Without positions: where most weeks have photos, only unusually busy days are travel.
EVERYDAY_WINDOW_DAYS, EVERYDAY_SHARE_OF_WEEKS, BUSY_FACTOR = 90, 0.6, 2.0


@dataclass
class _Run:
    """Days that follow on. `start` and `end` are where they began and ended, if known."""

    first: int
    last: int
    is_away: bool
    start: Positions
    end: Positions
    home: Positions
    home_is_rough: bool = False


def _homes(days: Numbers, day: Numbers, position: Positions) -> Positions:
    homes = np.full((len(days), 2), np.nan)
    located = np.isfinite(position[:, 0])
    cells = np.round(position[located] / HOME_CELL_DEGREES).astype(np.int64)
    visits = np.unique(np.column_stack([cells, day[located] // 7]), axis=0)
    spots, firsts, counts = np.unique(visits[:, :2], axis=0, return_index=True, return_counts=True)
    best = np.zeros(len(days))
    for spot, first, count in zip(spots, firsts, counts, strict=True):
        if count >= HOME_WEEKS:
            away = np.abs(visits[first : first + count, 2] * 7 - days[:, None]) / HOME_WINDOW_DAYS
            weight = (1 - away).clip(min=0).sum(axis=1) * ((away <= 1).sum(axis=1) >= HOME_WEEKS)
            homes[weight > best] = spot * HOME_CELL_DEGREES
            best = np.maximum(best, weight)
    return homes


def _looks_like_travel(days: Numbers, counts: Numbers, number: int) -> bool:
    near = np.abs(days - days[number]) <= EVERYDAY_WINDOW_DAYS
    weeks = len(np.unique(days[near] // 7))
    if weeks < EVERYDAY_SHARE_OF_WEEKS * 2 * EVERYDAY_WINDOW_DAYS / 7 * _covered(days, number):
        return True
    return bool(counts[number] > BUSY_FACTOR * np.median(counts[near]))


def _covered(days: Numbers, number: int) -> float:
    """The share of the window that the library spans, but never so little that one long
    holiday passes for everyday life."""
    before, after = days[number] - days[0], days[-1] - days[number]
    span = min(before, EVERYDAY_WINDOW_DAYS) + min(after, EVERYDAY_WINDOW_DAYS)
    return max(0.5, float(span) / (2 * EVERYDAY_WINDOW_DAYS)) if before + after > 180 else 2.0


def _single_days(day: Numbers, position: Positions) -> list[_Run]:
    order = np.argsort(day, kind="stable")
    days, counts = np.unique(day, return_counts=True)
    homes, runs = _homes(days, day, position), []
    for number, points in enumerate(np.split(position[order], np.cumsum(counts)[:-1])):
        points, home = points[np.isfinite(points[:, 0])], homes[number]
        if not len(points):
            is_away, points = _looks_like_travel(days, counts, number), np.full((1, 2), np.nan)
        else:
            is_away = not (distance_km(*points.T, *home) <= AWAY_KM).all()
        runs.append(_Run(days[number], days[number], is_away, points[0], points[-1], home))
    return runs


def _continues(earlier: _Run, later: _Run) -> bool:
    gap = later.first - earlier.last
    if gap > LONGEST_GAP_DAYS:
        return False
    apart = float(distance_km(*earlier.end, *later.start))
    from_home = distance_km(*np.array([earlier.end, later.start]).T, *later.home)
    nearer, farther = from_home.min(), from_home.max()
    if nearer > FAR_KM:
        had_time_to_go_home = gap > WORKING_WEEK_DAYS and nearer < ABROAD_KM
        return gap <= 2 or (apart < max(farther, TRAVEL_KM_A_DAY) and not had_time_to_go_home)
    if not later.home_is_rough:
        if nearer <= AWAY_KM:
            return gap == 1 and farther > FAR_KM  # The day of leaving, or of coming back.
        if apart > nearer and gap == 1 and farther <= FAR_KM:
            return earlier.last > earlier.first or later.last > later.first  # Else two day trips.
    # With no sign of home, the longer both sides are, the longer a pause may be.
    shorter = min(earlier.last - earlier.first, later.last - later.first)
    longer = max(earlier.last - earlier.first, later.last - later.first)
    stayed_near = not apart > TRAVEL_KM_A_DAY
    return gap <= 2 or (stayed_near and gap <= 2 + min(longer, 1) + 2 * shorter)


def _join(runs: list[_Run], consecutive_only: bool) -> list[_Run]:
    joined: list[_Run] = []
    for run in runs:
        # A quiet day without positions says nothing, so a trip may pass over it.
        back = len(joined) - 1
        while not consecutive_only and back > 0 and _is_silent(joined[back], run):
            back -= 1
        earlier = joined[back] if joined else None
        if (
            earlier
            and earlier.is_away
            and run.is_away
            and (run.first - earlier.last == 1 or not consecutive_only)
            and _continues(earlier, run)
        ):
            del joined[back + 1 :]
            earlier.last = run.last
            earlier.end = run.end if np.isfinite(run.end[0]) else earlier.end
            earlier.start = earlier.start if np.isfinite(earlier.start[0]) else run.start
        else:
            joined.append(run)
    return joined


def _is_silent(day: _Run, before: _Run) -> bool:
    unplaced = not day.is_away and np.isnan(day.start[0])
    return unplaced and before.first - day.first < LONGEST_GAP_DAYS


def _guess_homes(runs: list[_Run]) -> None:
    outings = [run for run in runs if np.isfinite(run.start[0]) and np.isnan(run.home[0])]
    if len(outings) >= BASE_OUTINGS:
        points = np.array([run.start for run in outings])
        distances = distance_km(*points.T, *points[:, :, None].transpose(1, 0, 2))
        centre = np.argmin(distances.clip(max=FAR_KM).sum(axis=1))
        if (distances[centre] <= FAR_KM).mean() >= BASE_SHARE:
            for run in outings:
                run.home, run.home_is_rough = points[centre], True


def find_trips(day: Numbers, position: Positions) -> Numbers:
    runs = _join(_single_days(day, position), consecutive_only=True)
    _guess_homes(runs)
    runs = _join(runs, consecutive_only=False)
    return np.searchsorted([run.first for run in runs], day, side="right").astype(np.int64) - 1
