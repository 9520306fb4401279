"""Each photo's place in time, in whatever unit a step counts by."""

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Numbers, Rows, months_of
from photoseeker.library.catalog import Catalog
from photoseeker.photos.facts import Precision
from photoseeker.search.plan.step import Editor
from photoseeker.search.when import days_or_guesses

UNIT_WORDS = {"stop": "part of the day"}
COUNTED_BY = Editor(
    "Counted by",
    choices=tuple((unit, UNIT_WORDS.get(unit, unit)) for unit in ("photo", "stop", "day", "trip")),
)


def numbers(catalog: Catalog, unit: str) -> Numbers:
    """Each photo's stop, day, trip, month or year, as a number that grows with time.

    A day at home counts as a trip here; `catalog.trip` has the real ones alone.
    """
    if unit == "photo":
        return np.arange(len(catalog))
    if unit == "length":
        return np.where(catalog.is_video, np.argsort(np.argsort(catalog.duration)), NO_EVENT)
    if unit in ("month", "year"):
        months = months_of(days_or_guesses(catalog))
        is_known = catalog.precision <= (Precision.MONTH if unit == "month" else Precision.YEAR)
        return np.where(
            catalog.is_guess | ~is_known, NO_EVENT, months if unit == "month" else months // 12
        )
    return catalog.events(level_of(unit))


def own_events(events: Numbers, rows: Rows) -> Numbers:
    found = np.unique(events[rows])
    return np.asarray(found[found != NO_EVENT])


def level_of(unit: str) -> Level:
    return "stop" if unit in ("stop", "place", "photo") else "trip" if unit == "trip" else "day"
