"""Shots that one camera took in quick succession, and the best of each such burst."""

from collections.abc import Iterator

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.search.quality_score import quality_score

BURST_SECONDS, SHORTEST_BURST, LONGEST_STACK, MOST_SHOTS_A_SECOND = 2, 3, 100, 30
# The rest are measured while idle, and until then a burst's first shot may stand for it.
MEASURED_AT_ONCE = 150


def _is_burst(catalog: Catalog, rows: Rows) -> bool:
    """A batch of scans shares one time too, but names no camera or outruns any."""
    seconds = int(np.ptp(catalog.taken[rows])) + 1
    cameras = {catalog.cameras[row] for row in rows.tolist()}
    is_stamped = len(rows) > MOST_SHOTS_A_SECOND * seconds or (seconds == 1 and cameras == {""})
    return len(cameras) == 1 and not is_stamped


def bursts(catalog: Catalog, rows: Rows, shortest: int = SHORTEST_BURST) -> Iterator[range]:
    """As positions in `rows`, which are in time order, either way."""
    timed = catalog.hour_is_known[rows] & ~catalog.lacks_day[rows] & ~catalog.is_video[rows]
    follows = (np.abs(np.diff(catalog.taken[rows])) <= BURST_SECONDS) & timed[1:] & timed[:-1]
    follows &= np.diff(catalog.day[rows]) == 0
    edges = np.flatnonzero(np.concatenate([[True], ~follows, [True]]))
    for number in np.flatnonzero(np.diff(edges) >= shortest).tolist():
        start, end = edges[number : number + 2].tolist()
        if _is_burst(catalog, rows[start:end]):
            firsts = range(start, end - shortest + 1, LONGEST_STACK)
            yield from (range(first, min(first + LONGEST_STACK, end)) for first in firsts)


def best_shots(rows: Rows, catalog: Catalog, library: Library) -> dict[int, range]:
    """Each burst among `rows`, by the position of the shot that stands for it."""
    if not (found := list(bursts(catalog, rows))):
        return {}
    members = np.concatenate(found)
    scores = np.zeros(len(rows))
    scores[members] = quality_score(rows[members], catalog, library, MEASURED_AT_ONCE)
    scores[catalog.is_archived[rows]] = -np.inf
    return {burst[int(scores[burst.start : burst.stop].argmax())]: burst for burst in found}
