"""A phrase that the reader took for a date or a time, put into English and read as a condition."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from photoseeker.models.reader.tagger import OF_QUESTION
from photoseeker.question import calendar_words as c
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.counted import Rule, counted_rules
from photoseeker.question.dates.date_reader import (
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
from photoseeker.question.lexicon import (
    NUMBERS,
    ORDINALS,
    either,
    folded,
    han_as_digits,
    pattern_of,
    table,
)
from photoseeker.search.conditions.period import Period
from photoseeker.search.dates import DateRange
from photoseeker.search.text.english import is_english, is_rare

MONTH_NAMES, WEEKDAY_NAMES = (
    [n for n in t if len(n) > 3 or n == "may"] for t in (c.MONTHS, c.WEEKDAYS)
)
UNITS = ("day", "week", "month", "year")
UNIT = f"(?:{'|'.join(UNITS)})"
CALENDAR = (*c.MONTHS, *c.WEEKDAYS, *c.SEASONS, *c.FIXED_HOLIDAYS, *c.MOVING_HOLIDAYS, *c.HOURS)
OWN_WORDS = sorted(
    {word for entry in (*CALENDAR, *NUMBERS, *ORDINALS, *UNITS) for word in entry.split()}
    | {f"{word}s" for word in (*UNITS, *WEEKDAY_NAMES, *c.HOURS, "weekend", "weekday")}
    | {word for english in table("dates").values() for word in re.findall("[a-z]+", english)}
    | set("this past today yesterday weekend before after since until between through".split())
    | set("early late from than then now more half time over about around".split())
)
# In English these are words of their own, or mean something else.
FALSE_FRIENDS = (
    "a",
    "am",
    "an",
    "in",
    "once",
    "sept",
    "dez",
    "fine",
    "final",
    "ago",
    "h",
    "e",
    "o",
)
DIGITS_IN_HAN = (
    (r"令和(\d+)", lambda m: str(2018 + int(m[1]))),
    (r"昭和(\d+)", lambda m: str(1925 + int(m[1]))),
    (r"平成(\d+)", lambda m: str(1988 + int(m[1]))),
    (r"半年", "6个月"),
    (
        r"(?<!\d)(\d\d?)(?:个|か|ヶ)?(年|月|周)(?:以上前|多?以前)",
        lambda m: f" older than {m[1]} {_han_unit(m[2])}s ",
    ),
    (r"(\d+)年代", r" the \1s "),
    (r"(\d+)(?:个|か|ヶ)?(年|月|周|週間|天|日)前", lambda m: f" {m[1]} {_han_unit(m[2])}s ago "),
    (
        r"(最近|ここ)(\d+)(?:个|か|ヶ)?(年|月|周|週間|天|日)",
        lambda m: f" last {m[2]} {_han_unit(m[3])}s ",
    ),
    (r"(?<!\d)(\d\d)年", r" '\1 "),
    (r"(\d{4})年", r" \1 "),
    (r"(\d\d?)月", lambda m: f" {_month(int(m[1]))} "),
    (r"(\d\d?)[日号]", r" \1 "),
)
ONE_YEAR = r"(?:\d{4}|'\d\d|(?:last|this) year)"
HALF_OF_DAY = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "pm"}
PART, WEEKDAY = f"({'|'.join(HALF_OF_DAY)})", f"(?:{'|'.join(WEEKDAY_NAMES)})"
ORDER = (
    (r"(?<=[a-z]) \.|(?<=mid) -", " "),
    (rf"\b1 (?={WEEKDAY})", ""),
    (r"\bnow$", "today"),
    (r"^earlier (?=this|today)", ""),
    (rf"^since ({WEEKDAY})$", r"since last \1"),
    (rf"\b(last|this) week ({WEEKDAY})", r"\1 \2"),
    (r"\blast (\d+) hours", lambda m: f"last {-(-int(m[1]) // 24)} days"),
    (r"(\d) ?:00 ?(\d\d)\b", r"\1:\2"),
    (r"(\d) :00", r"\1:00"),
    (rf"\b{PART} (\d\d?:\d\d)", r"\2 \1"),
    (rf"(?:\b(before|after) (\d\d?)|(\d\d?:\d\d)) {PART}", lambda m: _on_the_clock(*m.groups())),
    (r"^(before|after) (\d\d?)$", r"\1 \2:00"),
    (r"\b(\w+) previous\b", r"last \1"),
    (rf"\b(?:before|since then) (\d+) ({UNIT})s?\b", r"\1 \2s ago"),
    (rf"\b(last \d+ {UNIT})\b", r"\1s"),
    (rf"\b([01]) ({UNIT}) ago\b", lambda m: _recent(int(m[1]), m[2])),
    (r"^(.+) (?:or|and) (?:later|newer|after)$", r"since \1"),
    (r"^(.+) (?:or|and) earlier$", r"until \1"),
    (r"^(.+) (earlier|later)$", lambda m: f"{'before' if m[2] == 'earlier' else 'since'} {m[1]}"),
    (r"^(?:from |since )?(.+) onwards$", r"since \1"),
    (r"^(.+) (?:or|and) (?:before|older)$", r"until \1"),
    (r"^(until|since) (?:to |the )", r"\1 "),
    (r"^(until late|since early) ", lambda m: m[1].split()[0] + " "),
    (r"^since (?=\d\d?:\d\d)", "after "),
    (r"^since (.+) (?:until|to) ", r"\1 to "),
    (r"^(.+) (early|mid|late|\w+ half)$", r"\2 \1"),
    (r"(?<=\w) (?:a|to) (?=night|morning|evening)|^to ", " "),
    (r"\b(\d\d?)(?:\.|er|o|°)(?= )", r"\1"),
    (rf"(?<!new )\byear ({ONE_YEAR})", r"\1"),
    (r"\byears? (\d0|\d{3}0)$|\b(\d0|\d{3}0)ern?\b(?: years?)?", lambda m: f"the {m[1] or m[2]}s"),
)
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d|\d\d? o'?clock|noon|midnight)"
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


def _han_unit(word: str) -> str:
    return {"年": "year", "月": "month", "天": "day", "日": "day"}.get(word, "week")


def _month(number: int) -> str:
    return next((name for name, month in c.MONTHS.items() if month == number), f"{number}?")


def _on_the_clock(side: str | None, hour: str | None, time: str | None, part: str) -> str:
    return f"{side or ''} {hour or time}{HALF_OF_DAY[part]}"


def _recent(number: int, unit: str) -> str:
    return ("today", "yesterday")[number] if unit == "day" else f"{('this', 'last')[number]} {unit}"


@cache
def _english_for(language: str) -> tuple[dict[str, str], re.Pattern[str]]:
    forms: dict[str, str] = {}
    if language != "en":
        from dateparser.languages.loader import LocaleDataLoader

        known = LocaleDataLoader().get_locale(language).info
        pasts = {
            told: forms_of
            for told, forms_of in known["relative-type"].items()
            if told.endswith("ago")
        }
        named = {name: known.get(name, ()) for name in (*WEEKDAY_NAMES, *UNITS, *MONTH_NAMES)}
        for english, spellings in (pasts | named).items():
            forms |= {
                folded(form): english for form in spellings if len(form) > 2 or not form.isascii()
            }
            if english in WEEKDAY_NAMES:
                forms |= {f"{folded(form)}s": english for form in spellings if len(form) > 4}
        forms = table("numbers") | forms
    forms |= table("dates")
    if language == "en":
        forms = {form: english for form, english in forms.items() if form not in FALSE_FRIENDS}
    return forms, re.compile(pattern_of(list(forms)))


def _mended(found: re.Match[str]) -> str:
    """A word of its own is no slip: "moon" is not "noon"."""
    if is_english(found[0]) and not is_rare(found[0]):
        return found[0]
    close = process.extractOne(found[0], OWN_WORDS, scorer=OSA.distance, score_cutoff=1)
    return close[0] if close else found[0]


def in_english(text: str, language: str) -> str:
    """Puts a date into the English that the date reader knows."""
    forms, pattern = _english_for(language)

    def translated(part: str) -> str:
        return pattern.sub(lambda m: f" {forms[m[0]].strip('-')} ", part)

    text = folded(text)
    if language in ("zh", "ja"):
        # "周五" and "一昨年" hold no number.
        text = re.sub(
            r"(?:周|星期|礼拜)[一二三四五六]|一昨[年日]|五一", lambda m: translated(m[0]), text
        )
        text = han_as_digits(text).removeprefix("从")
        text = re.sub("(?:から|起)$", "以降", text)
        for written, english in DIGITS_IN_HAN:
            text = re.sub(written, english, text)
    elif language != "en":  # There the day always comes first.
        text = re.sub(r"\b(\d\d?)[./](\d\d?)[./](\d{4})\b", r"\3-\2-\1", text)
        text = re.sub(r"\b(\d\d?)\.(\d\d?)\.(?!\d)", lambda m: f"{m[1]} {_month(int(m[2]))}", text)
    text = " ".join(re.sub(r"[a-z]{4,}\b(?!')", _mended, translated(text)).split())
    for written, english in ORDER:
        text = " ".join(re.sub(written, english, text).split())
    return text


def _hour(text: str, half: str = "") -> float:
    if text in ("noon", "midnight"):
        return 12.0 * (text == "noon")
    hour, minute = (*map(int, re.findall(r"\d+", text)), 0)[:2]
    if found := re.search(r"([ap])\.?m", text) or re.search(r"([ap])\.?m", half):
        hour = hour % 12 + 12 * (found[1] == "p")
    return hour + minute / 60


def _around(found: re.Match[str]) -> Conditions:
    hour = _hour(found[2])
    ends = {"before": (4.0, hour), "after": (hour, 4.0)}
    return {"hours": ends.get(found[1], ((hour - 1) % 24, (hour + 1) % 24))}


def _span(found: re.Match[str]) -> Conditions:
    start, end = _hour(found[1], found[2]), _hour(found[2])
    return {"hours": (_hour(found[1]) if start > end and found[1].isdigit() else start, end)}


CLOCK_RULES = (
    (rf"(?:between |from )?({CLOCK}|\d\d?)(?: and |{THROUGH})({CLOCK})", _span),
    (rf"(before|after|around|at about|about|at) ({CLOCK})", _around),
)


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


def _read(text: str, knowledge: Knowledge) -> Period | None:
    reader = DateReader(knowledge.today, knowledge.years)
    period = Period()
    text = _in_usual_order(text, reader)
    for pattern, read in (
        *counted_rules(reader, knowledge.today, knowledge.years),
        *_rules(reader),
    ):
        for found in list(re.finditer(rf"(?<![\w'])(?:{pattern})(?!\w)", text)):
            if fields := read(found):
                period = period.with_(Period(**fields))
                text = text.replace(found[0], " ", 1)
    return period if period != Period() and not re.sub(GLUE, "", text) else None


def read_period(text: str, language: str, knowledge: Knowledge) -> Period | None:
    """None unless every word is understood. A short question's language is only a guess."""
    languages = dict.fromkeys([language, *OF_QUESTION["language"]])
    return next(
        filter(None, (_read(in_english(text, language), knowledge) for language in languages)), None
    )
