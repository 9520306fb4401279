"""The condition on when a photo was taken: dates, a season, weekdays and hours."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

import numpy as np

from photoseeker.events.clock import DAY, HOUR, Mask, Numbers, Rows
from photoseeker.search.conditions.condition import Condition, argument, mask_of, optional
from photoseeker.search.context import Context
from photoseeker.search.dates import (
    DateRange,
    calendar_days,
    days_or_guesses,
    in_range,
    in_season,
    is_southern,
    parse_day,
    rough_spans,
    wrapping,
)
from photoseeker.search.describe import how_many
from photoseeker.search.plan import Editor, InvalidStep, manual
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import count, listed, long_date, period

Season = Literal["spring", "summer", "autumn", "winter"]
SEASONS = ((None, "Any"), *((season, season.capitalize()) for season in get_args(Season)))
SPANS_NAMED = 4
LONGEST_OCCASION_DAYS = 31


def _as_one_range(one: tuple[DateRange, ...], other: tuple[DateRange, ...]) -> DateRange | None:
    """Two dates that can only be meant together: a since and an until, or a year and a month."""
    if len(one) != 1 or len(other) != 1:
        return None
    for a, b in ((one[0], other[0]), (other[0], one[0])):
        is_open = a.end == date.max.isoformat() and b.start == date.min.isoformat()
        if is_open and a.start <= b.end:
            return DateRange(a.start, b.end)
        year = a.start[:4]
        is_year = (a.start, a.end) == (f"{year}-01-01", f"{year}-12-31")
        if is_year and len(b.start) == len("MM-DD") and b.start <= b.end:
            end = "02-28" if b.end == "02-29" and not calendar.isleap(int(year)) else b.end
            return DateRange(f"{year}-{min(b.start, end)}", f"{year}-{end}")
    return None


def _clock(hour: float) -> str:
    return f"{int(hour) % 24:02}:{round(hour % 1 * 60):02}"


def _range_in_words(span: DateRange) -> tuple[str, str]:
    """A preposition that a heading can do without, and the rest."""
    start, is_yearly = parse_day(span.start)
    end, _ = parse_day(span.end)
    if start == date.min:
        return "", f"up to {long_date(end)}"
    if end == date.max:
        return "", f"from {long_date(start)}"
    is_whole = start.day == 1 and end.day == calendar.monthrange(end.year, end.month)[1]
    if is_whole and (start.year, start.month) == (end.year, end.month):
        month = calendar.month_name[start.month]
        return "in ", month if is_yearly else f"{month} {start.year}"
    if is_whole and (start.month, end.month) == (1, 12) and not is_yearly:
        return "in ", str(start.year) if start.year == end.year else f"{start.year}–{end.year}"
    days = period(start, end, not is_yearly)
    is_short = (end - start).days < 7 and start.month == end.month
    return ("on ", days) if is_short else ("", f"from {days}")


def _twelve_months(span: DateRange) -> str:
    """ "Last winter" is kept as twelve months, which hold one winter in either hemisphere."""
    (start, is_yearly), (end, _) = parse_day(span.start), parse_day(span.end)
    if is_yearly or start.day != 1 or start.month == 1 or (end - start).days not in (364, 365):
        return ""
    return f"between {listed([f'{calendar.month_name[d.month]} {d.year}' for d in (start, end)])}"


@dataclass(frozen=True)
class Period(Condition):
    """Taken on one of `dates`, in `season`, on one of `weekdays` and within `hours`."""

    dates: tuple[DateRange, ...] = argument((), Editor("Dates", "dates"), "the date")
    season: Season | None = argument(
        None, optional("Season", choices=SEASONS), "the season", counts_as="dates"
    )
    weekdays: tuple[int, ...] = argument((), optional("Weekdays", "weekdays"), "the weekday")
    hours: tuple[float, ...] = argument((), optional("Time of day", "hours"), "the time of day")
    # A rough date is enough for a photo whose folder or name has these words: "Easter 1975".
    occasion: str = manual("")

    @property
    def _is_about_days(self) -> bool:
        return bool(self.dates or self.season or self.weekdays)

    @property
    def is_in_force(self) -> bool:
        return self._is_about_days or bool(self.hours)

    @property
    def replaces(self) -> tuple[str, ...]:
        days = ("dates", "season", "occasion") if self.dates or self.season else ()
        return (*days, *self.given)

    @property
    def named_days(self) -> tuple[int, ...]:
        """Its days as ordinals, if it is one short range of dates and nothing else."""
        if len(self.dates) != 1 or self.season or self.weekdays or self.hours:
            return ()
        start, is_yearly = parse_day(self.dates[0].start)
        end, _ = parse_day(self.dates[0].end)
        days = range(start.toordinal(), end.toordinal() + 1)
        return () if is_yearly or len(days) > LONGEST_OCCASION_DAYS else tuple(days)

    def with_(self, other: "Period") -> "Period":
        """Two dates or weekdays are alternatives; a date and a time of day must both hold."""
        joined = _as_one_range(self.dates, other.dates)
        return Period(
            (joined,) if joined else self.dates + other.dates,
            self.season or other.season,
            self.weekdays + other.weekdays,
            self.hours or other.hours,
            self.occasion or other.occasion,
        )

    def and_(self, other: "Period") -> "Period | None":
        """The one period in which both hold, if there is one."""
        shared = set(self.given) & set(other.given)
        if not shared or (shared == {"dates"} and _as_one_range(self.dates, other.dates)):
            return self.with_(other)
        if shared == {"dates"} and len(self.dates) == len(other.dates) == 1:
            a, b = sorted((self.dates[0], other.dates[0]), key=lambda span: -len(span.start))
            if len(a.start) > len(b.start) and a.start[:4] == a.end[:4] and "02-29" not in b.end:
                b = DateRange(a.start[:5] + b.start, a.start[:5] + b.end)
            both = DateRange(max(a.start, b.start), min(a.end, b.end))
            is_plain = len(a.start) == len(b.start) and a.start <= a.end and b.start <= b.end
            if is_plain and both.start <= both.end:
                return replace(self.with_(other), dates=(both,))
        return None

    def check(self, context: Context) -> None:
        if len(self.hours) not in (0, 2):
            raise InvalidStep("hours takes two numbers: from and until.")

    def _covers(self, days: Numbers, is_south: Mask) -> Mask:
        covered = np.ones(len(days), bool)
        if self.dates:
            covered &= np.logical_or.reduce([in_range(days, span) for span in self.dates])
        if self.season:
            covered &= in_season(days, is_south, self.season)
        if self.weekdays:
            covered &= np.isin((days - 1) % 7, self.weekdays)
        return covered

    def _on_its_days(self, rows: Rows, context: Context) -> tuple[Mask, Mask]:
        """Masks of those rows that surely lie on its days, and of those that perhaps do.

        Perhaps are those that only the calendar puts there, just after midnight, and those whose
        rough date lies partly there.
        """
        catalog, labels = context.catalog, context.labels
        surely, perhaps, is_south = np.zeros((3, len(catalog)), bool)
        if self.season:
            is_south = is_southern(catalog)
        surely[rows] = self._covers(days_or_guesses(catalog)[rows], is_south[rows])
        perhaps[rows] = self._covers(calendar_days(catalog)[rows], is_south[rows])
        for rough, days in rough_spans(catalog, rows):
            fits = self._covers(days, is_south[rough[:1]])
            surely[rough] = fits.all()
            perhaps[rough] = fits.any() and not self.weekdays
        if self.occasion:
            called = np.union1d(labels.in_folder(self.occasion), labels.tagged(self.occasion))
            surely |= perhaps & catalog.is_rough & mask_of(called, context)
        return surely, perhaps

    def mask(self, context: Context) -> Mask:
        catalog = context.catalog
        wanted = np.ones(len(catalog), bool)
        if self._is_about_days:
            surely, perhaps = self._on_its_days(context.everything.rows, context)
            wanted = surely | perhaps
        if self.hours:
            hour = catalog.taken % DAY / HOUR
            wanted &= catalog.hour_is_known & wrapping(hour, *self.hours)
        return wanted

    def set_aside(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """Near misses and guessed dates go under Maybe."""
        catalog = context.catalog
        notes = []
        if self._is_about_days:
            surely, _ = self._on_its_days(np.union1d(photos.rows, photos.maybe), context)
            near = photos.rows[~surely[photos.rows]]
            photos = photos.keep(surely)
            photos = replace(photos, maybe=np.append(near, photos.maybe))
            if rough := int(catalog.is_rough[near].sum()):
                notes.append(
                    f"{count(rough)} with only a rough date may belong too; see Maybe on that step."
                )
        if len(guessed := photos.rows[catalog.is_guess[photos.rows]]):
            photos = photos.keep(~catalog.is_guess)
            photos = replace(photos, maybe=np.append(photos.maybe, guessed))
            notes.append(
                f"Left out {how_many(catalog, guessed)} with no date but the file's own, which may "
                "be when it was copied; they are under Maybe on that step."
            )
        return replace(photos, note=" ".join(notes))

    def _clauses(self) -> Iterator[tuple[str, str]]:
        spans = list(map(_range_in_words, self.dates))
        if self.season and len(self.dates) == 1 and (months := _twelve_months(self.dates[0])):
            yield "in ", f"the {self.season} {months}"
        else:
            yield from self._dates_and_season(spans)
        if self.weekdays:
            yield "on ", f"a {listed([calendar.day_name[day % 7] for day in self.weekdays], 'or')}"
        if self.hours:
            yield "", f"between {listed([_clock(hour) for hour in self.hours])}"

    def _dates_and_season(self, spans: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        if spans:
            (preposition, first), *others = spans
            rest = list(map("".join, others))
            if len(self.dates) > SPANS_NAMED:  # A movable feast has one for each year.
                rest = [rest[-1], f"on {len(self.dates) - 2} dates between"]
            yield preposition, listed([first, *rest], "or")
        if self.season:
            yield "in ", self.season

    def phrase(self) -> str:
        return ", ".join(map("".join, self._clauses()))

    def heading(self) -> str:
        (_, first), *others = self._clauses()
        first = first.replace(" or in ", " or ")
        return ", ".join([first, *map("".join, others)])
