"""The filter step: typed conditions on what is known about each photo."""

import re
from collections.abc import Iterator
from datetime import date

import numpy as np

from photoseeker.library.catalog import Catalog, Mask, Rows
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.search.plan import InvalidStep
from photoseeker.search.steps import DateRange, Filter
from photoseeker.search.text.labels import Labels
from photoseeker.search.where import photos_in

NORTHERN_SEASONS = ("winter", "spring", "summer", "autumn")
LEAP_YEAR, LONGEST_OCCASION_DAYS = 2000, 31


def parse_day(text: str) -> tuple[date, bool]:
    """The date, and whether it stands for every year."""
    is_yearly = bool(re.fullmatch(r"\d\d-\d\d", text))
    try:
        return date.fromisoformat(f"{LEAP_YEAR}-{text}" if is_yearly else text), is_yearly
    except ValueError:
        raise InvalidStep(f"{text!r} is not a date in the form YYYY-MM-DD or MM-DD.") from None


def _in_range(catalog: Catalog, span: DateRange) -> Mask:
    (start, is_yearly), (end, end_is_yearly) = parse_day(span.start), parse_day(span.end)
    if is_yearly != end_is_yearly:
        raise InvalidStep("Give both ends of a date range with a year, or both without.")
    days = (catalog.taken // 86400).astype("datetime64[D]")
    if not is_yearly:
        return (days >= np.datetime64(start)) & (days <= np.datetime64(end))
    months = days.astype("datetime64[M]")
    key = (months.astype(int) % 12 + 1) * 100 + (days - months).astype(int) + 1
    return _wrapping(key, start.month * 100 + start.day, end.month * 100 + end.day + 1)


def _wrapping(values: np.typing.ArrayLike, start: float, end: float) -> Mask:
    after, before = np.asarray(values) >= start, np.asarray(values) < end
    return after & before if start < end else after | before


def _in_season(catalog: Catalog, season: str) -> Mask:
    """Photos without a position follow the hemisphere of most of the library."""
    lat = catalog.position[:, 0]
    is_south = np.where(np.isnan(lat), (lat < 0).sum() > (lat > 0).sum(), lat < 0)
    month = catalog.taken.astype("datetime64[s]").astype("datetime64[M]").astype(int) % 12
    return np.asarray((month + 1 + 6 * is_south) % 12 // 3 == NORTHERN_SEASONS.index(season))


def _mask(catalog: Catalog, rows: Rows) -> Mask:
    return np.isin(np.arange(len(catalog)), rows)


def knows_place(name: str, gazetteer: Gazetteer, labels: Labels) -> bool:
    is_label = len(labels.in_folder(name)) or len(labels.tagged(name))
    return bool(is_label or gazetteer.places(name.partition(",")[0]))


def _in_place(step: Filter, catalog: Catalog, gazetteer: Gazetteer, labels: Labels) -> Mask:
    """A folder or keyword of that name stands in for photos that have no position."""
    named = _mask(catalog, np.union1d(labels.in_folder(step.place), labels.tagged(step.place)))
    located = photos_in(catalog, gazetteer, step.place, step.near_km)
    if located is None and not named.any():
        raise InvalidStep(f"I do not know a place called {step.place!r}.")
    return named if located is None else located | (named & np.isnan(catalog.position[:, 0]))


def conditions(
    step: Filter, catalog: Catalog, gazetteer: Gazetteer, labels: Labels
) -> Iterator[Mask]:
    if step.dates:
        yield np.logical_or.reduce([_in_range(catalog, span) for span in step.dates])
    if step.season:
        yield _in_season(catalog, step.season)
    if step.weekdays:
        yield np.isin((catalog.taken // 86400 + 3) % 7, step.weekdays)
    if step.hours:
        if len(step.hours) != 2:
            raise InvalidStep("hours takes two numbers: from and until.")
        has_hour = catalog.hour_is_known & ~catalog.is_guess
        yield has_hour & _wrapping(catalog.taken % 86400 / 3600, *step.hours)
    if step.place:
        yield _in_place(step, catalog, gazetteer, labels)
    if step.folder:
        yield _mask(catalog, labels.in_folder(step.folder))
    if step.keyword:
        yield _mask(catalog, labels.tagged(step.keyword))
    if step.words:
        yield _mask(catalog, labels.saying(step.words))
    if step.camera:
        yield np.array([step.camera.lower() in name.lower() for name in catalog.cameras], bool)
    if step.min_rating:
        yield catalog.rating >= step.min_rating
    if step.screenshots is not None:
        yield catalog.is_screenshot == step.screenshots


def named_days(step: Filter) -> tuple[int, ...]:
    """The days of a filter that is one short range of dates and nothing else."""
    if len(step.dates) != 1 or step != Filter(step.name, dates=step.dates):
        return ()
    (start, is_yearly), (end, _) = parse_day(step.dates[0].start), parse_day(step.dates[0].end)
    days = range(start.toordinal(), end.toordinal() + 1)
    return () if is_yearly or len(days) > LONGEST_OCCASION_DAYS else tuple(days)
