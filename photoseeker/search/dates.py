"""Where each photo lies in time: which a date or a season covers, and their events' numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from photoseeker.events.clock import (
    DAY,
    EPOCH_ORDINAL,
    NO_EVENT,
    Level,
    Mask,
    Numbers,
    Rows,
    months_of,
)
from photoseeker.library.catalog import Catalog
from photoseeker.photos.facts import Precision
from photoseeker.search.plan import Editor, InvalidStep

Each = Literal["day", "month", "year", "trip"]
NORTHERN_SEASONS = ("winter", "spring", "summer", "autumn")
LEAP_YEAR = 2000
MONTHS_LONG = {Precision.MONTH: 1, Precision.YEAR: 12, Precision.DECADE: 120}
UNIT_WORDS = {"stop": "part of the day"}
COUNTED_BY = Editor(
    "Counted by",
    choices=tuple((unit, UNIT_WORDS.get(unit, unit)) for unit in ("photo", "stop", "day", "trip")),
)


@dataclass(frozen=True)
class DateRange:
    """Inclusive. YYYY-MM-DD, or MM-DD for every year."""

    start: str
    end: str


def parse_day(text: str) -> tuple[date, bool]:
    """The date, and whether it stands for every year."""
    is_yearly = bool(re.fullmatch(r"\d\d-\d\d", text))
    try:
        return date.fromisoformat(f"{LEAP_YEAR}-{text}" if is_yearly else text), is_yearly
    except ValueError:
        raise InvalidStep(f"{text!r} is not a date in the form YYYY-MM-DD or MM-DD.") from None


def calendar_days(catalog: Catalog) -> Numbers:
    return catalog.taken // DAY + EPOCH_ORDINAL


def days_or_guesses(catalog: Catalog) -> Numbers:
    """Each photo's day as its events have it, or else its file's date."""
    return np.where(catalog.lacks_day, calendar_days(catalog), catalog.day)


def rough_spans(catalog: Catalog, rows: Rows) -> Iterator[tuple[Rows, Numbers]]:
    """Those known only to a month, a year or a decade: each group, with every day it may be of."""
    rows = rows[catalog.is_rough[rows]]
    firsts = months_of(calendar_days(catalog)[rows])
    precisions = catalog.precision[rows]
    for first, precision in set(zip(firsts.tolist(), precisions.tolist(), strict=True)):
        months = np.array([first, first + MONTHS_LONG[Precision(precision)]]) - 1970 * 12
        start, end = months.astype("datetime64[M]").astype("datetime64[D]").astype(int)
        yield (
            rows[(firsts == first) & (precisions == precision)],
            np.arange(start, end) + EPOCH_ORDINAL,
        )


def wrapping(values: np.typing.ArrayLike, start: float, end: float) -> Mask:
    after, before = np.asarray(values) >= start, np.asarray(values) < end
    return after & before if start < end else after | before


def in_range(days: Numbers, span: DateRange) -> Mask:
    (start, is_yearly), (end, end_is_yearly) = parse_day(span.start), parse_day(span.end)
    if is_yearly != end_is_yearly:
        raise InvalidStep("Give both ends of a date range with a year, or both without.")
    if not is_yearly:
        return (days >= start.toordinal()) & (days <= end.toordinal())
    dates = (days - EPOCH_ORDINAL).astype("datetime64[D]")
    key = (months_of(days) % 12 + 1) * 100 + (dates - dates.astype("datetime64[M]")).astype(int) + 1
    return wrapping(key, start.month * 100 + start.day, end.month * 100 + end.day + 1)


def is_southern(catalog: Catalog) -> Mask:
    """Photos without a position follow the hemisphere of most of the library."""
    lat = catalog.position[:, 0]
    return np.where(np.isnan(lat), (lat < 0).sum() > (lat > 0).sum(), lat < 0)


def in_season(days: Numbers, is_south: Mask, season: str) -> Mask:
    quarter = (months_of(days) + 1 + 6 * is_south) % 12 // 3
    return np.asarray(quarter == NORTHERN_SEASONS.index(season))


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
