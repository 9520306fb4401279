"""Where the photographer lived on each day."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Mask, Numbers, Positions, weeks_of
from photoseeker.photos.coordinates import distance_km

AWAY_KM = 40
# A spot is lived in when it is photographed in many weeks with no long break, which a yearly
# holiday never is. Short of a whole season, those must also be separate visits.
CELL_DEGREES, LONGEST_BREAK_DAYS, LONGEST_GAP_IN_VISIT = 0.02, 17 * 7, 2
LEAST_WEEKS, LEAST_VISITS, SEASON_WEEKS = 6, 6, 13
MOST_DWELLINGS, REMEMBERED_DAYS = 24, 730
# The weeks of evidence that a move must explain. A summer at the cottage would be two moves.
MOVE_WEEKS = 9.0
_COLUMNS, _DAYS = 2**16, 2**22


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
    total, stayed, best = np.zeros(evidence.shape[1]), [], []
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
    """A position for each of `days`, or NaN. `ends` is where each of them ended.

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
