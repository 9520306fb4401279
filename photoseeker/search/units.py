"""Each photo's place in time, in whatever unit a step counts by."""

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Numbers, Rows, months_of
from photoseeker.library.catalog import Catalog


def numbers(catalog: Catalog, unit: str) -> Numbers:
    """Each photo's stop, day, trip, month or year, as a number that grows with time.

    A day at home counts as a trip here; `catalog.trip` has the real ones alone.
    """
    if unit == "photo":
        return np.arange(len(catalog))
    if unit in ("month", "year"):
        months = months_of(catalog.day)
        return np.where(catalog.is_guess, NO_EVENT, months if unit == "month" else months // 12)
    return catalog.events(level_of(unit))


def own_events(events: Numbers, rows: Rows) -> Numbers:
    found = np.unique(events[rows])
    return np.asarray(found[found != NO_EVENT])


def level_of(unit: str) -> Level:
    return "stop" if unit in ("stop", "place", "photo") else "trip" if unit == "trip" else "day"
