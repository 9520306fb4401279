"""Dates and date ranges as people type them. dateparser reads the days that these rules find."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from photoseeker.errors import PhotoSeekerError
from photoseeker.question import calendar_words as c
from photoseeker.question import lexicon as v
from photoseeker.search.dates import DateRange

Conditions = dict[str, Any]
ANY_YEAR = 2000  # A leap year, so that 29 February can be asked for.
MONTH, WEEKDAY = v.either(c.MONTHS) + r"\b\.?", v.either(c.WEEKDAYS) + r"\b\.?"
SEASON = v.either(c.SEASONS)
HOLIDAY = v.either([*c.FIXED_HOLIDAYS, *c.MOVING_HOLIDAYS]).replace(r"s\ ", r"'?s\ ") + "(?:'s)?"
FULL_YEAR = r"(?:18|19|20)\d\d"
YEAR = rf"(?:{FULL_YEAR}|'\d\d|(?:last|this) year)"
_DAY_WORDS = {word: n for word, n in v.ORDINALS.items() if n > 0 and word[-2:] in "st nd rd th"}
DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th)?|{v.either(_DAY_WORDS)})\b"
COUNT = rf"(?:\d{{1,3}}|{v.either(v.NUMBERS)})"
PERIOD = "(?:day|week|month|year)"
OF_YEAR = rf"(?:,? ?(?:of |in |-)?{YEAR})"
DATE = "(?:{})".format(
    "|".join(
        [
            rf"(?:{WEEKDAY},? )?(?:the )?{DAY}[ \-]?(?:of )?{MONTH}(?:{OF_YEAR}|[ "
            r"\-]\d\d\b(?![:.]\d))?",
            rf"(?:{WEEKDAY},? )?{MONTH} ?(?:the )?{DAY}(?!:){OF_YEAR}?",
            rf"(?:{WEEKDAY},? )?{FULL_YEAR}[\-/.]\d\d?[\-/.]\d\d?",
            rf"(?:{WEEKDAY},? )?\d\d?[\-/.]\d\d?[\-/.](?:{FULL_YEAR}|\d\d)",
            rf"{FULL_YEAR}[\-/.][01]?\d|[01]?\d[\-/.]{FULL_YEAR}|0\d/\d\d",
            rf"{FULL_YEAR},? {MONTH}(?: {DAY})?",
            rf"(?:(?:early|mid|late|last|this)[ \-])?{MONTH}{OF_YEAR}?",
            rf"(?:(?:last|this|the) )?(?:{SEASON}|{HOLIDAY}){OF_YEAR}?",
            rf"(?:the )?(?:last|past) {COUNT} {PERIOD}s|{COUNT} {PERIOD}s? ago",
            rf"(?<!the )(?<!our )(?:last|this|the past) (?:{PERIOD}|weekend|night|{WEEKDAY})",
            rf"today|yesterday|the (?:19|20)?\d0'?s|(?:the year )?{YEAR}",
        ]
    )
)
THROUGH = r"(?: (?:to|until|till|through|thru) | ?[\-–] ?)"


@dataclass(frozen=True)
class _Span:
    start: date
    end: date
    is_yearly: bool = False

    def written(self) -> DateRange:
        cut = 5 if self.is_yearly else 0
        return DateRange(self.start.isoformat()[cut:], self.end.isoformat()[cut:])


def _months(year: int | None, first: int, last: int) -> _Span:
    number = year or ANY_YEAR
    end = date(number, last, calendar.monthrange(number, last)[1])
    return _Span(date(number, first, 1), end, year is None)


def _count(text: str) -> int:
    return int(text) if text.isdigit() else v.NUMBERS[text]


class DateReader:
    """`years` are the library's: a holiday without a year means any of them."""

    def __init__(self, today: date, years: range) -> None:
        self._today = today
        self._years = years

    def read(self, text: str) -> Conditions:
        """One match of DATE, as fields of a filter."""
        if season := re.search(rf"\b{SEASON}\b", text):
            return {"season": c.SEASONS[season[0]], "dates": self._season_years(text, season[0])}
        return {"dates": tuple(span.written() for span in self._spans(text))}

    def read_range(self, first: str, last: str) -> Conditions:
        """The ends lend each other the month and year that one of them leaves out."""
        given = first, last
        for part in (MONTH, YEAR):
            in_first, in_last = re.search(part, first), re.search(part, last)
            if in_last and not in_first and (part == YEAR or re.fullmatch(f"(the )?{DAY}", first)):
                first = f"{first} {in_last[0]}"
            elif in_first and not in_last and part == MONTH and re.match(DAY, last):
                last = f"{in_first[0]} {last}"
            elif in_first and not in_last and part == YEAR:
                last = f"{last} {in_first[0]}"
        start, end = self._spans(first)[0], self._spans(last)[0]
        if start.start > end.end:  # It passes into a new month or year, or was typed backwards.
            if moved := self._moved(given[0], first, start, -1):
                start = moved
            elif moved := self._moved(given[1], last, end, 1):
                end = moved
            elif not (start.is_yearly or end.is_yearly):
                start, end = end, start
        return {"dates": (_Span(start.start, end.end, start.is_yearly or end.is_yearly).written(),)}

    def _moved(self, given: str, completed: str, span: _Span, way: int) -> _Span | None:
        """An end of a range, with the month or else the year that it borrowed moved on by one."""
        if given == completed:
            return None
        if re.search(MONTH, given) or not re.search(MONTH, completed):
            return self._spans(f"{given} {span.start.year + way}")[0]
        year, month = divmod(span.start.year * 12 + span.start.month - 1 + way, 12)
        name = next(name for name, number in c.MONTHS.items() if number == month + 1)
        return self._spans(f"{span.start.day} {name}{'' if span.is_yearly else f' {year}'}")[0]

    def read_open(self, side: str, text: str) -> Conditions:
        spans = self._spans(text)
        span = spans[-1]
        day = timedelta(days=1)
        first, last = (date.min, date.max)
        if span.is_yearly:
            first, last = date(ANY_YEAR, 1, 1), date(ANY_YEAR, 12, 31)
        ends = {
            "before": (first, span.start - day),
            "until": (first, span.end),
            "after": (span.end + day, last),
            "since": (span.start, last),
        }[side]
        if side == "since" and span.is_yearly:
            year = self._latest_year(span.start.month, span.start.day)
            return self.read_open(side, f"{text} {year}")
        return {"dates": (_Span(*ends, span.is_yearly).written(),)}

    def _year(self, text: str) -> int | None:
        found = re.search(rf"{YEAR}(?!\d)", text)
        if not found:
            return None
        if found[0][0] == "'":
            return self._century(int(found[0][1:]))
        return int(found[0]) if found[0].isdigit() else self._today.year - ("last" in found[0])

    def _century(self, short: int) -> int:
        return 2000 + short if 2000 + short <= self._today.year else 1900 + short

    def _latest_year(self, month: int, day: int) -> int:
        return self._today.year - ((month, day) >= (self._today.month, self._today.day))

    def _season_years(self, text: str, season: str) -> tuple[DateRange, ...]:
        if year := self._year(text):
            return (_months(year, 1, 12).written(),)
        if not text.startswith(("last", "this")):
            return ()
        # Any twelve months hold each season once, in either hemisphere.
        month = self._today.month - self._today.month % 3
        this_season = date(self._today.year - (month == 0), month or 12, 1)
        end = this_season - timedelta(days=1) if text.startswith("last") else self._today
        start = date(this_season.year - 1, this_season.month, 1)
        start = start if text.startswith("last") else (start + timedelta(days=93)).replace(day=1)
        return (_Span(start, end).written(),)

    def _spans(self, text: str) -> list[_Span]:
        readers: tuple[tuple[str, Callable[[re.Match[str]], list[_Span]]], ...] = (
            (rf"(last |this )?(?:the )?({HOLIDAY}){OF_YEAR}?", self._holiday),
            (rf"(?:last |this |the )?({SEASON}){OF_YEAR}?", self._northern_season),
            (rf"(?:(early|mid|late|last|this)[ \-])?({MONTH}){OF_YEAR}?", self._month),
            (rf"(){FULL_YEAR},? ({MONTH})", self._month),
            (rf"{FULL_YEAR}[\-/.](\d\d?)|(\d\d?)[\-/.](?:{FULL_YEAR}|(\d\d))", self._numeric_month),
            (
                rf"(?:the )?(?:last|past) (?:({COUNT}) ({PERIOD})s)|the past ()({PERIOD})",
                self._recent,
            ),
            (rf"({COUNT}) ({PERIOD})s? ago|(last|this) ({PERIOD}|weekend)", self._period),
            (rf"(?:last|this|the past) (?:night|({WEEKDAY}))|yesterday|today", self._recent_day),
            (r"the (\d+)'?s", self._decade),
            (rf"(?:the year )?{YEAR}", lambda found: [_months(self._year(found[0]), 1, 12)]),
            (r".*", self._day),
        )
        with suppress(ValueError, OverflowError):
            found, reader = next((m, r) for p, r in readers if (m := re.fullmatch(p, text)))
            if spans := reader(found):
                return spans
        raise PhotoSeekerError(
            f"I could not read {text!r} as a date; try a form like 16 July 2018."
        )

    def _northern_season(self, found: re.Match[str]) -> list[_Span]:
        first = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}[c.SEASONS[found[1]]]
        return [_months(self._year(found[0]), first, min(12, first + 2))]

    def _month(self, found: re.Match[str]) -> list[_Span]:
        month = c.MONTHS[found[2].rstrip(".")]
        year = self._year(found[0])
        if found[1] in ("last", "this") and not year:
            year = self._today.year - (found[1] == "last" and month >= self._today.month)
        span = _months(year, month, month)
        first, last = c.PARTS_OF_MONTH.get(found[1], (1, 31))
        end = span.end.replace(day=min(last, span.end.day))
        return [_Span(span.start.replace(day=first), end, span.is_yearly)]

    def _numeric_month(self, found: re.Match[str]) -> list[_Span]:
        month = int(found[1] or found[2])
        year = self._century(int(found[3])) if found[3] else self._year(found[0])
        return [_months(year, month, month)]

    def _decade(self, found: re.Match[str]) -> list[_Span]:
        year = int(found[1]) if len(found[1]) == 4 else self._century(int(found[1]))
        return [_Span(date(year, 1, 1), date(year + 9, 12, 31))]

    def _ago(self, count: int, period: str) -> date:
        return self._parse(f"{count} {period}s ago") or self._today

    def _recent(self, found: re.Match[str]) -> list[_Span]:
        return [_Span(self._ago(_count(found[1] or "1"), found[2] or found[4]), self._today)]

    def _period(self, found: re.Match[str]) -> list[_Span]:
        count = _count(found[1]) if found[1] else found[3] == "last"
        period = found[2] or found[4]
        day = self._ago(int(count), period.removesuffix("end"))
        monday = day - timedelta(days=day.weekday())
        return [
            {
                "day": _Span(day, day),
                "week": _Span(monday, monday + timedelta(days=6)),
                "weekend": _Span(monday + timedelta(days=5), monday + timedelta(days=6)),
                "month": _months(day.year, day.month, day.month),
                "year": _months(day.year, 1, 12),
            }[period]
        ]

    def _recent_day(self, found: re.Match[str]) -> list[_Span]:
        back = int(found[0] not in ("today", "this night"))
        if found[1]:
            back = (self._today.weekday() - c.WEEKDAYS[found[1].rstrip(".")]) % 7
            back = back or 7 * found[0].startswith("last")
        return [_Span(self._today - timedelta(days=back), self._today - timedelta(days=back))]

    def _holiday(self, found: re.Match[str]) -> list[_Span]:
        name = found[2].replace("'", "")
        year = self._year(found[0])
        years = [year] if year else list(self._years)
        if found[1] and not year:
            years = [self._today.year - 1, self._today.year]
        if name in c.MOVING_HOLIDAYS:
            spans = _moving_holiday(name, years)
        else:
            first, last = c.FIXED_HOLIDAYS.get(name) or c.FIXED_HOLIDAYS[name.removesuffix("s")]
            is_yearly = not (year or found[1])
            spans = [
                _Span(
                    date.fromisoformat(f"{number - (first > last)}-{first}"),
                    date.fromisoformat(f"{number}-{last}"),
                    is_yearly,
                )
                for number in ([ANY_YEAR] if is_yearly else years)
            ]
        if found[1] == "last " and not year:
            return [span for span in spans if span.end < self._today][-1:]
        return spans[-1:] if found[1] else spans

    def _parse(self, text: str, order: str = "DMY") -> date | None:
        import dateparser

        base = datetime(self._today.year, self._today.month, self._today.day)
        settings: Any = {"RELATIVE_BASE": base, "DATE_ORDER": order}
        parsed = dateparser.parse(text, languages=["en"], settings=settings)
        return parsed.date() if parsed else None

    def _day(self, found: re.Match[str]) -> list[_Span]:
        """07/08/2018 means both days, unless a weekday settles it; the answer says which."""
        weekday = re.match(rf"({WEEKDAY}),? ", found[0])
        text = found[0][weekday.end() :] if weekday else found[0]
        is_yearly = False
        if month := re.search(MONTH, text):
            rest = re.sub(YEAR, "", text.replace(month[0], " "))
            day, *short = [
                _DAY_WORDS.get(w) or int(re.sub(r"\D", "", w)) for w in re.findall(DAY, rest)
            ]
            year = self._year(text) or (self._century(short[0]) if short else None)
            is_yearly = year is None
            days = {date(year or ANY_YEAR, c.MONTHS[month[0].rstrip(".")], day)}
        else:
            orders = ("YMD",) if re.match(FULL_YEAR, text) else ("DMY", "MDY")
            text = (
                re.sub(r"(?<=[\-/.])\d\d$", lambda m: str(self._century(int(m[0]))), text)
                if len(orders) > 1
                else text
            )
            days = set(filter(None, (self._parse(text, order) for order in orders)))
        if weekday and not is_yearly:
            days = {d for d in days if d.weekday() == c.WEEKDAYS[weekday[1].rstrip(".")]} or days
        return [_Span(day, day, is_yearly) for day in sorted(days)]


def _moving_holiday(name: str, years: list[int]) -> list[_Span]:
    import holidays

    country, official, before, after = c.MOVING_HOLIDAYS[name]
    categories = holidays.country_holidays(country).supported_categories
    known = holidays.country_holidays(
        country, years=years, language="en_US", observed=False, categories=categories
    )
    return [
        _Span(day - timedelta(days=before), day + timedelta(days=after))
        for day in sorted(known.get_named(official, lookup="istartswith"))
    ]
