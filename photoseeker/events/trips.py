"""Joining the days away from home into trips, and finding where home was on each day."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Mask, Numbers, Positions, weeks_of
from photoseeker.photos.coordinates import Point, distance_km, km_between

AWAY_KM = 40
# A spot is lived in when it is photographed in many weeks with no long break, which a yearly
# holiday never is. Short of a whole season, those must also be separate visits.
CELL_DEGREES, LONGEST_BREAK_DAYS, LONGEST_GAP_IN_VISIT = 0.02, 17 * 7, 2
LEAST_WEEKS, LEAST_VISITS, SEASON_WEEKS = 6, 6, 13
MOST_DWELLINGS, REMEMBERED_DAYS = 24, 730
# The weeks of evidence that a move must explain. A summer at the cottage would be two moves.
MOVE_WEEKS = 9.0
_COLUMNS, _DAYS = 2**16, 2**22
FAR_KM, ABROAD_KM = 250, 1000
LONGEST_GAP_DAYS, WORKING_WEEK_DAYS, TRAVEL_KM_A_DAY = 7, 5, 400
# With no photos at home, it lies where most outings cluster.
BASE_OUTINGS, BASE_SHARE, BASE_SAMPLE = 6, 0.5, 300
# Without positions: where many weeks have photos, only unusually busy days are travel.
EVERYDAY_WINDOW_DAYS, EVERYDAY_SHARE_OF_WEEKS, SHORTEST_LIFE_DAYS = 90, 0.45, 120
BUSY_FACTOR, USUAL_WEEKS = 2.0, 41


@dataclass(frozen=True)
class _Dwelling:
    position: Positions
    holds: Mask  # By day.


def _stays(day: Numbers, position: Positions) -> tuple[Positions, Numbers]:
    """Each long stay's spot, and its first and last day. The longest comes first."""
    cells = np.round(position / CELL_DEGREES).astype(np.int64) + _COLUMNS // 2
    seen = np.unique((cells[:, 0] * _COLUMNS + cells[:, 1]) * _DAYS + day)
    gaps = np.diff(seen, prepend=0)
    stay = np.cumsum(opens := gaps > LONGEST_BREAK_DAYS) - 1
    weeks = np.bincount(stay[opens | (np.diff(weeks_of(seen % _DAYS), prepend=0) != 0)])
    visits = np.bincount(stay[gaps > LONGEST_GAP_IN_VISIT])
    is_long = (weeks >= SEASON_WEEKS) | ((weeks >= LEAST_WEEKS) & (visits >= LEAST_VISITS))
    long = np.flatnonzero(is_long)[np.argsort(-weeks[is_long], kind="stable")]
    firsts, lasts = np.searchsorted(stay, long), np.searchsorted(stay, long, "right") - 1
    ends = seen[np.column_stack([firsts, lasts])]
    spots = np.column_stack(np.divmod(ends[:, 0] // _DAYS, _COLUMNS)) - _COLUMNS // 2
    return spots * CELL_DEGREES, ends % _DAYS


def _dwellings(days: Numbers, day: Numbers, position: Positions) -> list[_Dwelling]:
    """The school and the park around a home are stays too, and count as that home."""
    (spots, spans), found = _stays(day, position), list[_Dwelling]()
    while len(spots) and len(found) < MOST_DWELLINGS:
        around = distance_km(*spots.T, *spots[0]) <= AWAY_KM / 2
        first, last = spans[around].min() - REMEMBERED_DAYS, spans[around].max() + REMEMBERED_DAYS
        found.append(_Dwelling(spots[0], (days >= first) & (days <= last)))
        spots, spans = spots[~around], spans[~around]
    return found


def _likeliest_path(evidence: NDArray[np.float64]) -> Numbers:
    """The best dwelling for each row of `evidence`, when every move has its price."""
    total = np.zeros(evidence.shape[1])
    stayed = []
    best = []
    for row in evidence:
        best.append(int(total.argmax()))
        moved = total[best[-1]] - MOVE_WEEKS
        stayed.append(total >= moved)
        total = np.maximum(total, moved) + row
    path = [int(total.argmax())]
    for did_stay, came_from in zip(stayed[:0:-1], best[:0:-1], strict=True):
        path.append(path[-1] if did_stay[path[-1]] else came_from)
    return np.array(path[::-1])


def find_homes(days: Numbers, ends: Positions, day: Numbers, position: Positions) -> Positions:
    """Where the photographer lived on each day.

    A position for each of `days`, or NaN. `ends` is where each of them ended.

    `day` and `position` are those of the located photos.
    """
    if not (dwellings := _dwellings(days, day, position)):
        return np.full((len(days), 2), np.nan)
    spots = np.array([dwelling.position for dwelling in dwellings])
    holds = np.column_stack([dwelling.holds for dwelling in dwellings])
    is_there = holds & (distance_km(ends[:, :1], ends[:, 1:], *spots.T) <= AWAY_KM)
    # Holidays are photographed daily and homes seldom, so each week has one vote.
    _, week_starts, week = np.unique(weeks_of(days), return_index=True, return_inverse=True)
    votes = is_there / np.add.reduceat(is_there.astype(int), week_starts).clip(min=1)[week]
    opens_run = np.append(True, (is_there[1:] != is_there[:-1]).any(axis=1))
    path = _likeliest_path(np.add.reduceat(votes, np.flatnonzero(opens_run)))
    chosen = path[np.cumsum(opens_run) - 1]
    return np.where(holds[np.arange(len(days)), chosen][:, None], spots[chosen], np.nan)


@dataclass
class _Run:
    """Days that follow on. `start` and `end` are where they began and ended, or NaN."""

    first: int
    last: int
    is_away: bool
    start: Point
    end: Point
    home: Point
    home_is_rough: bool = False


def _is_everyday(days: Numbers) -> Mask:
    """Whether many weeks around each day have photos.

    The window shrinks to what the library spans, but never so far that one long holiday passes
    for everyday life.
    """
    window, weeks = EVERYDAY_WINDOW_DAYS, np.unique(weeks_of(days))
    seen = np.searchsorted(weeks, weeks_of(days + window), "right")
    seen -= np.searchsorted(weeks, weeks_of(days - window))
    span = np.minimum(days - days[0], window) + np.minimum(days[-1] - days, window)
    is_long = days[-1] - days[0] > SHORTEST_LIFE_DAYS
    return np.asarray(is_long & (seen >= EVERYDAY_SHARE_OF_WEEKS * span.clip(min=window) / 7))


def _is_busy(days: Numbers, counts: Numbers) -> Mask:
    """Against the usual day of its time. A week has one vote, or holidays would be the usual."""
    _, firsts, week = np.unique(weeks_of(days), return_index=True, return_inverse=True)
    middles = firsts + (np.bincount(week) - 1) // 2
    padded = np.pad(counts[np.lexsort((counts, week))][middles], USUAL_WEEKS // 2, mode="symmetric")
    usual = np.median(np.lib.stride_tricks.sliding_window_view(padded, USUAL_WEEKS), axis=1)
    return np.asarray(counts > BUSY_FACTOR * usual[week])


def _single_days(
    day: Numbers, position: Positions, stops: Numbers, given_homes: Mapping[int, Point]
) -> list[_Run]:
    days, number, counts = np.unique(day, return_inverse=True, return_counts=True)
    located = np.flatnonzero(np.isfinite(position[:, 0]))
    starts, ends = np.full((2, len(days), 2), np.nan)
    starts[number[located[::-1]]] = position[located[::-1]]
    ends[number[located]] = position[located]
    homes = find_homes(days, ends, day[located], position[located])
    for since, home in sorted(given_homes.items()):
        homes[days >= since] = home
    left_home = ~(distance_km(*position[located].T, *homes[number[located]].T) <= AWAY_KM)
    is_away = np.bincount(number[located], left_home, len(days)) > 0
    # A party is busy too, but stays in one place.
    moved_about = np.bincount(number, stops > 0, len(days)) > 0
    has_home_life = _is_everyday(days) | np.isfinite(homes[:, 0])
    is_away |= np.isnan(starts[:, 0]) & (~has_home_life | (_is_busy(days, counts) & moved_about))
    columns = (days, days, is_away, starts, ends, homes)
    return [_Run(*values) for values in zip(*(c.tolist() for c in columns), strict=True)]


def _continues(earlier: _Run, later: _Run) -> bool:
    gap = later.first - earlier.last
    if gap > LONGEST_GAP_DAYS:
        return False
    apart = km_between(earlier.end, later.start)
    from_home = [km_between(point, later.home) for point in (earlier.end, later.start)]
    nearer, farther = (math.nan,) * 2 if math.isnan(sum(from_home)) else sorted(from_home)
    if nearer > FAR_KM:
        had_time_to_go_home = gap > WORKING_WEEK_DAYS and nearer < ABROAD_KM
        return gap <= 2 or (apart < max(farther, TRAVEL_KM_A_DAY) and not had_time_to_go_home)
    if not later.home_is_rough:
        if nearer <= AWAY_KM:
            return gap == 1 and farther > FAR_KM  # The day of leaving, or of coming back.
        if apart > nearer and gap == 1 and farther <= FAR_KM:
            return earlier.last > earlier.first or later.last > later.first  # Else two day trips.
        if gap > 1 and apart > nearer / 2:
            return False  # Home was about as near as the next place.
    # With no sign of home, the longer both sides are, the longer a pause may be.
    shorter, longer = sorted([earlier.last - earlier.first, later.last - later.first])
    stayed_near = not apart > TRAVEL_KM_A_DAY
    return gap <= 2 or (stayed_near and gap <= 2 + min(longer, 1) + 2 * shorter)


def _is_silent(day: _Run, before: _Run) -> bool:
    """A quiet day without positions says nothing, so a trip may pass over it."""
    unplaced = not day.is_away and math.isnan(day.start[0])
    return unplaced and before.first - day.first < LONGEST_GAP_DAYS


def _join(runs: list[_Run], consecutive_only: bool) -> list[_Run]:
    joined: list[_Run] = []
    for run in runs:
        back = len(joined) - 1
        while run.is_away and not consecutive_only and back > 0 and _is_silent(joined[back], run):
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
            earlier.end = earlier.end if math.isnan(run.end[0]) else run.end
            earlier.start = run.start if math.isnan(earlier.start[0]) else earlier.start
        else:
            joined.append(run)
    return joined


def _guess_homes(runs: list[_Run]) -> None:
    outings = [run for run in runs if math.isnan(run.home[0]) and not math.isnan(run.start[0])]
    if len(outings) >= BASE_OUTINGS:
        points = np.array([run.start for run in outings[:: 1 + len(outings) // BASE_SAMPLE]])
        distances = distance_km(points[:, 0], points[:, 1], points[:, :1], points[:, 1:])
        centre = np.argmin(distances.clip(max=FAR_KM).sum(axis=1))
        if (distances[centre] <= FAR_KM).mean() >= BASE_SHARE:
            for run in outings:
                run.home, run.home_is_rough = points[centre].tolist(), True


def find_outings(
    day: Numbers, position: Positions, stops: Numbers, given_homes: Mapping[int, Point]
) -> tuple[Numbers, Mask]:
    """Each photo's outing, which is a trip or a day at home, and whether it is a trip.

    `stops` are counted from 0 in each day.
    """
    runs = _join(_single_days(day, position, stops, given_homes), consecutive_only=True)
    _guess_homes(runs)
    runs = _join(runs, consecutive_only=False)
    outing = np.searchsorted([run.first for run in runs], day, side="right").astype(np.int64) - 1
    return outing, np.array([run.is_away for run in runs])[outing]
