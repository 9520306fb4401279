"""Dates that are counted: from today, as "older than five years" is, or within a month."""

import calendar
import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from photoseeker.question import calendar_words as c
from photoseeker.question.dates.date_reader import (
    COUNT,
    DATE,
    HOLIDAY,
    MONTH,
    OF_YEAR,
    PERIOD,
    SEASON,
    YEAR,
    Conditions,
    DateReader,
)
from photoseeker.question.lexicon import ORDINALS, either, number_in
from photoseeker.search.dates import DateRange

Rule = tuple[str, Callable[[re.Match[str]], Conditions]]
AMOUNT = rf"(?P<count>{COUNT}|0\.5) (?P<unit>{PERIOD})s?"
TODAY = r"(?:this (?:very )?(?:day|date)|today(?:'s date)?)"
OTHER_YEARS = r"(?:in |over |of |from )?(?:the )?(?:\w+ )?years?(?: gone by| past)?|in history"
# How many days on either side of today each takes in.
AROUND_TODAY = {"week": 3, "time": 10}
SATURDAY = 5


def _days(first: date, last: date, is_yearly: bool = False) -> DateRange:
    return DateRange(*(day.isoformat()[5 * is_yearly :] for day in (first, last)))


class _Counting:
    def __init__(self, reader: DateReader, today: date, years: range) -> None:
        self._reader = reader
        self._today = today
        self._years = years

    def _ago(self, found: re.Match[str]) -> date:
        number, unit = number_in(found["count"]) or 1, found["unit"]
        months = {"year": 12, "month": 1}.get(unit, 0) * number
        days = {"week": 7, "day": 1}.get(unit, 0) * number + 30 * (months % 1)
        day: date = self._today - relativedelta(months=int(months), days=int(days))
        return day

    def older(self, found: re.Match[str]) -> Conditions:
        return {"dates": (_days(date.min, self._ago(found) - timedelta(days=1)),)}

    def newer(self, found: re.Match[str]) -> Conditions:
        return {"dates": (_days(self._ago(found), date.max),)}

    def to_the_day(self, found: re.Match[str]) -> Conditions:
        return {"dates": (_days(day := self._ago(found), day),)}

    def anniversary(self, found: re.Match[str]) -> Conditions:
        """Today, or the days around it, in one year or in all."""
        day = self._today
        if year := found["year"]:
            day += relativedelta(year=int(self._reader.read(year)["dates"][0].start[:4]))
        reach = timedelta(days=AROUND_TODAY.get(found["reach"], 0))
        return {"dates": (_days(day - reach, day + reach, is_yearly=not year),)}

    def times_ago(self, found: re.Match[str]) -> Conditions:
        """ "Three summers ago" is last summer, as seen from two years back."""
        more = round(number_in(found["count"] or "2") or 1) - 1
        back = relativedelta(weeks=more) if found["weekly"] else relativedelta(years=more)
        return DateReader(self._today - back, self._years).read(f"last {found['name']}")

    def in_month(self, found: re.Match[str]) -> Conditions:
        """As "the second Sunday of May". A weekend belongs to the month of its Saturday."""
        start = self._reader.read(found["month"])["dates"][0].start
        weekday, n = c.WEEKDAYS.get(found["day"], SATURDAY), ORDINALS[found["n"]]
        spans = []
        for year in self._years if len(start) == len("MM-DD") else [int(start[:4])]:
            month = int(start[-5:-3])
            days = calendar.Calendar().itermonthdates(year, month)
            fitting = [day for day in days if (day.month, day.weekday()) == (month, weekday)]
            for day in (fitting[n - 1 :] if n > 0 else fitting[n:])[:1]:
                spans.append(_days(day, day + timedelta(days=found["day"] == "weekend")))
        return {"dates": tuple(spans)} if spans else {}


def counted_rules(reader: DateReader, today: date, years: range) -> Iterator[Rule]:
    count = _Counting(reader, today, years)
    more, less = "(?:more than|over|at least)", "(?:less than|under|at most)"
    yield rf"(?:(?:newer|no older) than|{less}(?= \S+ \w+ old)) {AMOUNT}(?: old| ago)?", count.newer
    yield rf"{less} {AMOUNT} ago", count.newer
    yield rf"(?:older than|{more}(?= \S+ \w+ old)) {AMOUNT}(?: old| ago)?", count.older
    yield rf"older than ({DATE})", lambda found: reader.read_open("before", found[1])
    yield rf"newer than ({DATE})", lambda found: reader.read_open("after", found[1])
    yield rf"(?:exactly )?{AMOUNT} ago (?:today|to the day|on {TODAY})", count.to_the_day
    yield rf"(?:exactly|{TODAY},?) {AMOUNT} ago", count.to_the_day
    when = rf"(?:{TODAY}|this (?P<reach>week|time))"
    yield rf"{when},? (?:(?:in |of )?(?P<year>{YEAR})|{OTHER_YEARS})", count.anniversary
    yield r"this (?P<reach>day|date)(?P<year>)", count.anniversary
    name = (
        rf"(?P<name>(?P<weekly>weekend|{either(c.WEEKDAYS)})|{SEASON}|{HOLIDAY}|{either(c.MONTHS)})"
    )
    yield rf"(?P<count>{COUNT}) {name}(?:e?s)? ago", count.times_ago
    yield rf"(?P<count>)(?:the )?{name} before last", count.times_ago
    day = rf"(?P<n>{either(ORDINALS)}) (?P<day>weekend|{either(c.WEEKDAYS)})"
    month = rf"(?P<month>{MONTH}{OF_YEAR}?|(?:last|this) month)"
    yield rf"{day} (?:of |in )?{month}", count.in_month
