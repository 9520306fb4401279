"""A phrase that the reader took for a date or a time, as a condition."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from photoseeker.agent.reading.dates import calendar_words as c
from photoseeker.agent.reading.dates.clock_times import CLOCK, CLOCK_RULES
from photoseeker.agent.reading.dates.date_reader import (
    COUNT,
    DATE,
    DAY,
    HOLIDAY,
    MONTH,
    OF_YEAR,
    PERIOD,
    SEASON,
    THROUGH,
    Conditions,
    DateReader,
)
from photoseeker.agent.reading.dates.translation import in_english
from photoseeker.agent.reading.english import either
from photoseeker.agent.reading.given import Knowledge
from photoseeker.models.reader.tag_set import OF_QUESTION
from photoseeker.search.conditions.period import Period
from photoseeker.search.when import DateRange

Rule = tuple[str, Callable[[re.Match[str]], Conditions]]
GLUE = r"\b(?:in|on|at|of|from|during|the|an?|and|or|about|around|time|holidays?|past)\b|\W|\bs\b"
YEAR = rf"(?:\d{{4}}|'\d\d|(?:last|this) year|{COUNT} years? ago)"
# As shares of the whole. The vague ones are generous.
PARTS = {
    "first half": (0, 1 / 2),
    "second half": (1 / 2, 1),
    **{f"q{n + 1}": (n / 4, (n + 1) / 4) for n in range(4)},
    "early": (0, 1 / 3),
    "mid": (1 / 3, 2 / 3),
    "late": (2 / 3, 1),
    "first week": (0, 1 / 4),
    "last week": (3 / 4, 1),
}
NAMED = rf"(?:{SEASON}|{HOLIDAY}|{MONTH})"


def _days(span: DateRange) -> tuple[date, date]:
    start, end = (date.fromisoformat(f"2000-{day}"[-10:]) for day in (span.start, span.end))
    return start, end


def _part(reader: DateReader, part: str, whole: str) -> Conditions:
    """Of a year or a decade in whole months, and of a month in days. A season stays whole."""
    found = reader.read(whole)
    if "season" in found or len(found["dates"]) != 1:
        return found
    (start, end), cut = _days(found["dates"][0]), -len(found["dates"][0].start)
    days = (end - start).days + 1
    ends = [start + timedelta(days=round(share * days)) for share in PARTS[part]]
    if days > 31:
        ends = [(day + timedelta(days=15)).replace(day=1) for day in ends]
    first, last = (day.isoformat()[cut:] for day in (ends[0], ends[1] - timedelta(days=1)))
    return {"dates": (DateRange(first, last),)}


def _in_usual_order(text: str, reader: DateReader) -> str:
    def in_year(year: str) -> str:
        return str(reader.read(year)["dates"][0].start[:4])

    text = re.sub(r"\b((?:18|19|20)\d\d)([01]\d)([0-3]\d)\b", r"\1-\2-\3", text)
    text = re.sub(r"\b((?:18|19|20)\d\d)[ _]([01]\d)[ _]([0-3]\d)\b", r"\1-\2-\3", text)
    text = re.sub(r"^((?:18|19|20)\d\d)[ _](0[1-9]|1[0-2])$", r"\1-\2", text)
    text = re.sub(r"^([0-3]?\d) ([0-3]?\d) ((?:19|20)\d\d)$", r"\1/\2/\3", text)
    text = re.sub(rf"\b({SEASON}|{HOLIDAY}) (?:of )?(\d\d)\b", r"\1 '\2", text)
    text = re.sub(rf"\b({MONTH}) (3[2-9]|[4-9]\d)\b", r"\1 '\2", text)
    text = re.sub(rf"(?<!\S)({YEAR}) ({MONTH} \d\d?\b|{NAMED})(?! ?\d)", r"\2 \1", text)
    text = re.sub(
        rf"({NAMED}(?: \d\d?)?) (?:of )?({COUNT} years? ago)",
        lambda m: f"{m[1]} {in_year(m[2])}",
        text,
    )
    text = re.sub(
        r"\bwinter (?:of )?(\d{4})[/-](?:\d\d){1,2}\b",
        lambda m: f"dec {m[1]} to feb {int(m[1]) + 1}",
        text,
    )
    text = re.sub(rf"\b(?:more than|over) ({COUNT} {PERIOD}s? ago)", r"before \1", text)
    text = re.sub(rf"(?<!at )(?<!around )(?<!before )(?<!after )^({CLOCK})$", r"at \1", text)
    return re.sub(r"(?<!the )\b((?:19|20)?\d0'?s)\b", r"the \1", text)


def _rules(reader: DateReader) -> Iterator[Rule]:
    start, end = rf"{DATE}|(?:the )?{DAY}", rf"{DATE}|{DAY}{OF_YEAR}?"

    def whole_range(found: re.Match[str]) -> Conditions:
        first, last = (part for part in found.groups() if part)
        are_dates = re.fullmatch(DATE, first) and re.fullmatch(DATE, last)
        is_range = are_dates or re.search(MONTH, f"{first} {last}")
        return (
            reader.read_range(first, last) if is_range and not re.fullmatch(DATE, found[0]) else {}
        )

    yield from CLOCK_RULES
    yield rf"({either(PARTS)})[ \-](?:of )?({DATE})(?! ?\d)", lambda m: _part(reader, m[1], m[2])
    yield (
        rf"between ({start}) and ({end})|(?<![\d\-/])({start}){THROUGH}({end})(?![\-/]\d)",
        whole_range,
    )
    yield rf"(before|after|since|until)[ \-]+({DATE})", lambda m: reader.read_open(m[1], m[2])
    yield DATE, lambda m: reader.read(m[0])
    yield rf"({either(c.WEEKDAYS)})s?", lambda m: {"weekdays": (c.WEEKDAYS[m[1]],)}
    yield "weekends?", lambda m: {"weekdays": (5, 6)}
    yield "weekdays?", lambda m: {"weekdays": (0, 1, 2, 3, 4)}
    yield rf"({either(c.HOURS)})s?", lambda m: {"hours": c.HOURS[m[1]]}


def _read(text: str, reader: DateReader) -> Period | None:
    period, text = Period(), _in_usual_order(text, reader)
    for pattern, read in _rules(reader):
        for found in list(re.finditer(rf"(?<![\w'])(?:{pattern})(?!\w)", text)):
            if fields := read(found):
                period, text = period.with_(Period(**fields)), text.replace(found[0], " ", 1)
    return period if period != Period() and not re.sub(GLUE, "", text) else None


def read_period(text: str, language: str, knowledge: Knowledge) -> Period | None:
    """None unless every word is understood. A short question's language is only a guess."""
    reader = DateReader(knowledge.today, knowledge.years)
    languages = dict.fromkeys([language, *OF_QUESTION["language"]])
    return next(filter(None, (_read(in_english(text, own), reader) for own in languages)), None)
