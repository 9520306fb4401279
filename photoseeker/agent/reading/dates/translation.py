"""Puts a date into the English that the date reader knows."""

import re
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from photoseeker.agent.reading.dates import calendar_words as c
from photoseeker.agent.reading.english import NUMBERS, ORDINALS
from photoseeker.agent.reading.lexicon import folded, han_as_digits, pattern_of, table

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
    (r"平成(\d+)", lambda m: str(1988 + int(m[1]))),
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
YEAR = r"(?:\d{4}|'\d\d|(?:last|this) year)"
HALF_OF_DAY = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "pm"}
PART, WEEKDAY = f"({'|'.join(HALF_OF_DAY)})", f"(?:{'|'.join(WEEKDAY_NAMES)})"
ORDER = (
    (r"(?<=[a-z]) \.|(?<=mid) -", " "),
    (rf"\b1 (?={WEEKDAY})", ""),
    (r"\bnow$", "today"),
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
    (r"^(.+) (earlier|later)$", lambda m: f"{'before' if m[2] == 'earlier' else 'since'} {m[1]}"),
    (r"^(?:from )?(.+) onwards$", r"since \1"),
    (r"^since (?=\d\d?:\d\d)", "after "),
    (r"^since (.+) (?:until|to) ", r"\1 to "),
    (r"^(.+) (early|mid|late|\w+ half)$", r"\2 \1"),
    (r"(?<=\w) (?:a|to) (?=night|morning|evening)|^to ", " "),
    (r"\b(\d\d?)(?:\.|er|o|°)(?= )", r"\1"),
    (rf"(?<!new )\byear ({YEAR})", r"\1"),
    (r"\byears? (\d0|\d{3}0)$|\b(\d0|\d{3}0)ern?\b(?: years?)?", lambda m: f"the {m[1] or m[2]}s"),
)


def _han_unit(word: str) -> str:
    return {"年": "year", "月": "month", "天": "day", "日": "day"}.get(word, "week")


def _month(number: int) -> str:
    return next((name for name, own in c.MONTHS.items() if own == number), f"{number}?")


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
        pasts = {told: own for told, own in known["relative-type"].items() if told.endswith("ago")}
        named = {name: known.get(name, ()) for name in (*WEEKDAY_NAMES, *UNITS, *MONTH_NAMES)}
        for english, own in (pasts | named).items():
            forms |= {folded(form): english for form in own if len(form) > 2 or not form.isascii()}
            if english in WEEKDAY_NAMES:
                forms |= {f"{folded(form)}s": english for form in own if len(form) > 4}
        forms = table("numbers") | forms
    forms |= table("dates")
    if language == "en":
        forms = {form: english for form, english in forms.items() if form not in FALSE_FRIENDS}
    return forms, re.compile(pattern_of(list(forms)))


def _mended(found: re.Match[str]) -> str:
    close = process.extractOne(found[0], OWN_WORDS, scorer=OSA.distance, score_cutoff=1)
    return close[0] if close else found[0]


def in_english(text: str, language: str) -> str:
    forms, pattern = _english_for(language)

    def translated(part: str) -> str:
        return pattern.sub(lambda m: f" {forms[m[0]].strip('-')} ", part)

    text = folded(text)
    if language in ("zh", "ja"):
        # "周五" and "一昨年" hold no number.
        text = re.sub(
            r"(?:周|星期|礼拜)[一二三四五六]|一昨[年日]|五一", lambda m: translated(m[0]), text
        )
        text = han_as_digits(text)
        for written, english in DIGITS_IN_HAN:
            text = re.sub(written, english, text)
    elif language != "en":  # There the day always comes first.
        text = re.sub(r"\b(\d\d?)[./](\d\d?)[./](\d{4})\b", r"\3-\2-\1", text)
        text = re.sub(r"\b(\d\d?)\.(\d\d?)\.(?!\d)", lambda m: f"{m[1]} {_month(int(m[2]))}", text)
    text = " ".join(re.sub(r"[a-z]{4,}\b(?!')", _mended, translated(text)).split())
    for written, english in ORDER:
        text = " ".join(re.sub(written, english, text).split())
    return text
