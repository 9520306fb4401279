"""Wall-clock time as numbers, and the one rule for which day a photo belongs to."""

from datetime import date, datetime, timedelta
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Level = Literal["stop", "day", "trip"]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Positions = NDArray[np.float64]
Rows = NDArray[np.intp]

NO_EVENT = -1
MINUTE, HOUR, DAY = 60, 3600, 86400
EPOCH = datetime(1970, 1, 1)
EPOCH_ORDINAL = EPOCH.toordinal()
# Counted from midnight.
NOON_BEFORE, EVENING, SMALL_HOURS_END, MORNING = -12 * HOUR, -3 * HOUR, 6 * HOUR, 9 * HOUR


def to_seconds(time: datetime) -> int:
    """No zone is involved."""
    return int((time - EPOCH).total_seconds())


def from_seconds(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=int(seconds))


def date_of(day: int) -> date:
    return date.fromordinal(int(day))


def weeks_of(days: Numbers) -> Numbers:
    """From Monday, so that a weekend is in one."""
    return (days - 1) // 7


def months_of(days: Numbers) -> Numbers:
    """Counted from January of the year 0."""
    dates = (days - EPOCH_ORDINAL).astype("datetime64[D]")
    return dates.astype("datetime64[M]").astype(np.int64) + 1970 * 12


def nearest(times: Numbers, known_times: Numbers) -> Rows:
    """`known_times` ascend."""
    after = np.searchsorted(known_times, times).clip(max=len(known_times) - 1)
    before = (after - 1).clip(min=0)
    return np.where(times - known_times[before] <= known_times[after] - times, before, after)


def _with_late_nights(taken: Numbers) -> Numbers:
    days = taken // DAY
    nights = np.unique(days[taken % DAY < SMALL_HOURS_END])
    edges = np.searchsorted(taken, nights[:, None] * DAY + [NOON_BEFORE, 0, SMALL_HOURS_END])
    for midnight, (start, first, last) in zip(nights * DAY, edges.tolist(), strict=True):
        if start < first:  # Else there is no day before to carry on.
            before = max(taken[first - 1], midnight + EVENING)
            after = taken[last : last + 1].min(initial=midnight + MORNING)
            gaps = np.diff([before, *taken[first:last], after])
            days[first : first + int(np.argmax(gaps))] -= 1
    return days


def find_days(taken: Numbers, is_dated: Mask, hour_is_known: Mask) -> Numbers:
    """Each photo's date as an ordinal. `taken` ascends.

    A day ends in the night's longest gap, so a party stays whole past midnight.
    """
    days, timed = taken // DAY, is_dated & hour_is_known
    days[timed] = _with_late_nights(taken[timed])
    return np.where(is_dated, days + EPOCH_ORDINAL, NO_EVENT)
