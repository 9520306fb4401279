"""Each photo's place in time, in whatever unit a step counts by."""

import numpy as np

from photoseeker.events.clock import Level
from photoseeker.events.timeline import Numbers
from photoseeker.library.catalog import NO_EVENT, Catalog, Rows


def numbers(catalog: Catalog, unit: str) -> Numbers:
    """Each photo's stop, day, trip, month or year, as a number that grows with time."""
    if unit == "photo":
        return np.arange(len(catalog))
    if unit in ("month", "year"):
        dates = catalog.taken.astype("datetime64[s]").astype(f"datetime64[{unit[0].upper()}]")
        return np.where(catalog.is_guess, NO_EVENT, dates.astype(np.int64) + 10_000)
    return catalog.events("stop" if unit == "stop" else "trip" if unit == "trip" else "day")


def own_events(events: Numbers, rows: Rows) -> Numbers:
    found = np.unique(events[rows])
    return np.asarray(found[found != NO_EVENT])


def level_of(unit: str) -> Level:
    return "stop" if unit in ("stop", "place", "photo") else "trip" if unit == "trip" else "day"
