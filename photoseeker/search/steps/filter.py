"""Typed conditions on what is known about each photo."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from photoseeker.library.catalog import Catalog, Mask, Rows
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.search import who
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.search.text.labels import Labels
from photoseeker.search.where import mapped_place, photos_in
from photoseeker.wording import listed, long_date, period, photos_of, quoted

Season = Literal["spring", "summer", "autumn", "winter"]
UNREAD = "The words in photos have not been read; run 'photoseeker index --text'."
CONSTRAINTS = {
    "dates": ("dates", "the date"),
    "season": ("dates", "the season"),
    "place": ("place", "the place"),
    "hours": ("hours", "the time of day"),
}
NORTHERN_SEASONS = ("winter", "spring", "summer", "autumn")
LEAP_YEAR, LONGEST_OCCASION_DAYS = 2000, 31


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


def _knows_place(name: str, context: Context) -> bool:
    is_label = len(context.labels.in_folder(name)) or len(context.labels.tagged(name))
    return bool(is_label or context.gazetteer.places(name.partition(",")[0]))


def _dates(span: DateRange) -> str:
    (start, is_yearly), (end, _) = parse_day(span.start), parse_day(span.end)
    if start == date.min or end == date.max:
        return f"up to {long_date(end)}" if start == date.min else f"from {long_date(start)}"
    year = "" if is_yearly else f" {start.year}"
    is_whole = start.day == 1 and end.day == calendar.monthrange(end.year, end.month)[1]
    if is_whole and (start.year, start.month) == (end.year, end.month):
        return f"in {calendar.month_name[start.month]}{year}"
    if is_whole and (start.month, end.month) == (1, 12) and year:
        return f"in{year}" + (f"–{end.year}" if end.year != start.year else "")
    return f"on {period(start, end, not is_yearly)}"


def _clock(hour: float) -> str:
    return f"{int(hour) % 24:02}:{round(hour % 1 * 60):02}"


@dataclass(frozen=True)
class Filter(Step):
    """Photos of `within` (or all) that meet every condition given; dates are YYYY-MM-DD.

    `hours` is [from, until) and may pass midnight. Monday is weekday 0. `words` are written in
    the photo, and all of `people` are in it.
    """

    within: str | None = set_name(default=None)
    dates: tuple[DateRange, ...] = ()
    place: str = ""
    near_km: int = 0
    season: Season | None = None
    weekdays: tuple[int, ...] = ()
    hours: tuple[float, ...] = ()
    folder: str = ""
    camera: str = ""
    keyword: str = ""
    min_rating: int = 0
    screenshots: bool | None = None
    words: str = ""
    people: tuple[str, ...] = ()
    nobody_else: bool = False

    looks_up = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        if self.words and not context.library.index.scanned_count("text"):
            raise InvalidStep(UNREAD)
        wanted, lookup, step = np.ones(len(context.catalog), bool), None, self
        may_geocode = context.researcher and context.researcher.may_geocode
        if may_geocode and self.place and not _knows_place(self.place, context):
            mapped = mapped_place(self.place, context)
            wanted, lookup, step = mapped.mask(len(wanted)), mapped.lookup, replace(self, place="")
        for mask in step._conditions(context):
            wanted &= mask
        kept = context.scope(sets, self.within).keep(wanted)
        return replace(kept, lookup=lookup, days=step._named_days())

    def _conditions(self, context: Context) -> Iterator[Mask]:
        catalog, labels = context.catalog, context.labels
        if self.dates:
            yield np.logical_or.reduce([_in_range(catalog, span) for span in self.dates])
        if self.season:
            yield _in_season(catalog, self.season)
        if self.weekdays:
            yield np.isin((catalog.taken // 86400 + 3) % 7, self.weekdays)
        if self.hours:
            if len(self.hours) != 2:
                raise InvalidStep("hours takes two numbers: from and until.")
            has_hour = catalog.hour_is_known & ~catalog.is_guess
            yield has_hour & _wrapping(catalog.taken % 86400 / 3600, *self.hours)
        if self.place:
            yield self._in_place(catalog, context.gazetteer, labels)
        if self.folder:
            yield _mask(catalog, labels.in_folder(self.folder))
        if self.keyword:
            yield _mask(catalog, labels.tagged(self.keyword))
        if self.words:
            yield _mask(catalog, labels.saying(self.words))
        if self.camera:
            yield np.array([self.camera.lower() in name.lower() for name in catalog.cameras], bool)
        if self.min_rating:
            yield catalog.rating >= self.min_rating
        if self.screenshots is not None:
            yield catalog.is_screenshot == self.screenshots
        if self.people:
            yield who.with_people(self.people, self.nobody_else, context)

    def _in_place(self, catalog: Catalog, gazetteer: Gazetteer, labels: Labels) -> Mask:
        """A folder or keyword of that name stands in for photos that have no position."""
        named = _mask(catalog, np.union1d(labels.in_folder(self.place), labels.tagged(self.place)))
        located = photos_in(catalog, gazetteer, self.place, self.near_km)
        if located is None and not named.any():
            raise InvalidStep(f"I do not know a place called {self.place!r}.")
        return named if located is None else located | (named & np.isnan(catalog.position[:, 0]))

    def _named_days(self) -> tuple[int, ...]:
        """The days of a filter that is one short range of dates and nothing else."""
        if len(self.dates) != 1 or self != Filter(self.name, dates=self.dates):
            return ()
        (start, is_yearly), (end, _) = parse_day(self.dates[0].start), parse_day(self.dates[0].end)
        days = range(start.toordinal(), end.toordinal() + 1)
        return () if is_yearly or len(days) > LONGEST_OCCASION_DAYS else tuple(days)

    def _clauses(self) -> Iterator[str]:
        yield listed([_dates(span) for span in self.dates], "or")
        yield f"in {self.season}" if self.season else ""
        yield "on a " * bool(self.weekdays) + listed(
            [calendar.day_name[day % 7] for day in self.weekdays], "or"
        )
        yield f"between {listed([_clock(hour) for hour in self.hours])}" if self.hours else ""
        yield self.place and f"in {'or near ' * bool(self.near_km)}{self.place}"
        yield self.folder and f"in the folder {quoted(self.folder)}"
        yield self.camera and f"from the camera {quoted(self.camera)}"
        yield self.keyword and f"labelled {quoted(self.keyword)}"
        yield self.words and f"in which {quoted(self.words)} can be read"
        yield f"of {listed([*self.people, *['nobody else'] * self.nobody_else])}" * bool(
            self.people
        )
        yield f"rated {self.min_rating} or more" if self.min_rating else ""
        yield {True: "that are screenshots", False: "that are not screenshots", None: ""}[
            self.screenshots
        ]

    def phrase(self) -> str:
        conditions = ", ".join(filter(None, self._clauses()))
        return (
            f"{photos_of(self.within)} {conditions}".strip()
            if conditions or self.within
            else "Every photo"
        )

    @property
    def uses_faces(self) -> bool:
        return bool(self.people)

    def constraints(self) -> Iterator[tuple[str, str]]:
        return (told for field, told in CONSTRAINTS.items() if getattr(self, field))
