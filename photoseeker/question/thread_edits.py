"""What a turn does to the parts of the thread: which it drops, replaces or widens."""

from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
from dateutil.relativedelta import relativedelta

from photoseeker.question.lexicon import table
from photoseeker.question.meaning import Clue, Demand, Drop, InSet, Look, Meaning, Named
from photoseeker.question.subjects import described_anew
from photoseeker.question.thread import TIMES, Part, Role, Thread, with_dates_joined
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.dates import LEAP_YEAR, DateRange, in_range, parse_day
from photoseeker.search.steps import Filter, Search
from photoseeker.search.text.labels import label_words

Parts = tuple[Part, ...]
# By the kind of phrase that is dropped: the roles that go, and the condition that is no longer
# left out either.
DROPPED: dict[str, tuple[tuple[Role, ...], type | None]] = {
    "date": (TIMES, Period),
    "place": (("place",), InPlace),
    "near": (("place",), InPlace),
    "count": (("pick", "picked"), None),
}
LONGEST_COMPARED_DAYS = 40_000
ONE = {
    "day": relativedelta(days=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}


def _stems(*texts: str) -> set[str]:
    return label_words(" ".join(texts)) - label_words(" ".join(table("determiners")))


def _conditions(part: Part) -> tuple[Condition, ...]:
    return part.step.conditions if isinstance(part.step, Filter) else part.options


def _is_of_kind(part: Part, kind: type) -> bool:
    return any(isinstance(condition, kind) for condition in _conditions(part))


def _less_words(search: Search, words: set[str]) -> Search | None:
    """Without the descriptions that have one of those words. None if nothing is left of it."""

    def kept(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(text for text in texts if not _stems(text) & words)

    if search.alternatives and (others := kept((search.text, *search.alternatives))):
        search = replace(search, text=others[0], alternatives=others[1:])
    text = " ".join(kept(search.text.split()))
    less = replace(
        search,
        text=text if _stems(text) else "",
        also=kept(search.also),
        without=kept(search.without),
        unlike="".join(kept([search.unlike])),
    )
    return less if less.text or less.without or less.photos else None


def _less_an_option(part: Part, drop: Drop) -> Part:
    """Of "Italy or Spain", only the one that is named goes."""
    options = [one for option in part.options for one in _one_by_one(option)]
    named = (*drop.conditions, InPlace(drop.text.title()))
    kept = tuple(option for option in options if option not in named)
    return replace(part, options=kept) if 0 < len(kept) < len(options) else part


def _one_by_one(condition: Condition) -> list[Condition]:
    if isinstance(condition, Period) and condition.dates:
        return [replace(condition, dates=(span,)) for span in condition.dates]
    return [condition]


def _less(parts: Parts, drop: Drop) -> Parts:
    subject = next((part for part in parts if part.role == "subject"), None)
    if drop.kind == "that":
        return tuple(part for part in parts if part is subject or part.role == "fact")
    if (fewer := tuple(_less_an_option(part, drop) for part in parts)) != parts:
        return fewer
    if drop.kind in DROPPED:
        roles, kind = DROPPED[drop.kind]
        return tuple(
            p for p in parts if p.role not in roles and not (kind and _is_of_kind(p, kind))
        )
    kinds = [type(condition) for condition in drop.conditions]
    names = {demand.name for demand in drop.conditions if isinstance(demand, InSet)}
    kept = []
    for part in parts:
        if part.search and (words := _stems(drop.text)):
            less = _less_words(part.search, words)
            # A later description goes whole: "the ones with a red hat" leaves no "red".
            if less and (part is subject or less.text == part.search.text):
                kept.append(replace(part, step=less))
        elif part.name not in names and not any(_is_of_kind(part, kind) for kind in kinds):
            kept.append(part)
    return tuple(kept)


def without_dropped(parts: Parts, meaning: Meaning) -> tuple[Parts, tuple[str, ...]]:
    """Also the words of each drop that names nothing in force."""
    unused = []
    for drop in meaning.dropped:
        before, parts = parts, _less(parts, drop)
        if parts == before and drop.kind == "subject":
            unused.append(drop.text)
    return parts, tuple(unused)


def _is_yearly(span: DateRange) -> bool:
    return parse_day(span.start)[1]


def _years(period: Period) -> tuple[DateRange, ...]:
    """The whole years that its dates lie in. An open end stays as it is."""
    dated = (span for span in period.dates if not _is_yearly(span))
    whole = (
        span
        if span.start == date.min.isoformat() or span.end == date.max.isoformat()
        else DateRange(f"{span.start[:4]}-01-01", f"{span.end[:4]}-12-31")
        for span in dated
    )
    return tuple(dict.fromkeys(whole))


def _left_of(old: Period, new: Period) -> Period:
    """What still holds beside the new date: "August" after June 2024 keeps the year."""
    rest = Filter("", None, (old,)).without(new.replaces).get(Period)
    names_no_year = (new.dates or new.season) and all(map(_is_yearly, new.dates))
    return replace(rest, dates=_years(old)) if names_no_year else rest


def overlaps(old: Period, new: Period) -> bool:
    """Whether a day can be in both. "Only 2025" after 2024 cannot be a part of that answer."""
    days = date.today().toordinal() + 366 - np.arange(LONGEST_COMPARED_DAYS)
    within = [
        np.logical_or.reduce([in_range(days, span) for span in period.dates])
        for period in (old, new)
        if period.dates
    ]
    return len(within) < 2 or bool((within[0] & within[1]).any())


def in_another_year(thread: Thread, unit: str, meaning: Meaning) -> Period | None:
    """For "the same month in 2023": the month or the day that is in force, without its year."""
    if not any(isinstance(c, Period) and c.dates == _years(c) != () for c in meaning.conditions):
        return None
    days = [date.fromordinal(day) for day in thread.days.get(thread.pointed_at, ())]
    periods = (c for part in thread.parts for c in part.options if isinstance(c, Period))
    starts = [parse_day(span.start)[0] for period in periods for span in period.dates]
    if not (day := next(iter(days or starts), None)) or unit not in ("month", "day"):
        return None
    first, last = (day.day, day.day) if unit == "day" else (1, monthrange(LEAP_YEAR, day.month)[1])
    return Period((DateRange(f"{day.month:02}-{first:02}", f"{day.month:02}-{last:02}"),))


def moved_date(thread: Thread, pointer: Clue) -> Period | None:
    """For "the year before" or "the month after": the date that is in force, moved by that."""
    way, unit = {"after": 1, "before": -1}.get(pointer.link), ONE.get(pointer.unit)
    match thread.part(*TIMES):
        case Part(options=(Period(dates=(span,)) as period,)) if way and unit:
            (first, is_yearly), (last, _) = parse_day(span.start), parse_day(span.end)
        case _:
            return None
    if is_yearly or first.year != last.year or pointer.is_rough:
        return None
    beyond, shift = last + ONE["day"], unit * way * (pointer.amount or 1)
    if pointer.unit != "year" and first + unit != beyond:  # "The next day" of a month's photos.
        return None
    with suppress(ValueError, OverflowError):  # Off the calendar.
        ends = first + shift, beyond + shift - ONE["day"]
        return replace(period, dates=(DateRange(*map(date.isoformat, ends)),))
    return None


def _gives_way(part: Part, demand: Demand, has_subject: bool) -> bool:
    if part.role == "occasion":
        is_of_days = isinstance(demand, Period) and bool(demand.dates or demand.season)
        return is_of_days or isinstance(demand, InPlace)
    if isinstance(demand, InSet):
        return part.role == "set"
    if isinstance(demand, Named | WithPeople) and part.role == "subject":
        return not has_subject
    return any(isinstance(option, type(demand)) for option in part.options)


def with_conditions_replaced(parts: Parts, meaning: Meaning) -> tuple[Parts, Meaning]:
    """Also what the turn then still asks, since a new date may be joined with the old year."""
    has_people = any(_is_of_kind(part, WithPeople) and part.options for part in parts)
    keeps_subject = has_people or bool(meaning.look.options)
    rests = []
    for demand in meaning.conditions:
        for part in parts:
            if part.role == "date" and isinstance(demand, Period):
                options = (_left_of(old, demand) for old in part.options if isinstance(old, Period))
                if left := tuple(dict.fromkeys(old for old in options if old.is_in_force)):
                    rests.append(Part("date", left))
        parts = tuple(part for part in parts if not _gives_way(part, demand, keeps_subject))
    dates = [demand for demand in meaning.conditions if isinstance(demand, Period)]
    if len(dates) == 1 and rests:
        rests.append(Part("date", (dates[0],)))
        others = tuple(demand for demand in meaning.conditions if demand is not dates[0])
        meaning = replace(meaning, conditions=others)
    return with_dates_joined([*rests, *parts]), meaning


def with_look_replaced(parts: Parts, meaning: Meaning) -> tuple[Parts, Meaning]:
    """A new subject takes the old one's place. A new description leaves its noun."""
    look = meaning.look
    subjects = [part for part in parts if part.role == "subject"]
    searches = [part for part in subjects if part.search]
    if look.options and not subjects:  # The people were the subject.
        return tuple(p for p in parts if not (p.options and _is_of_kind(p, WithPeople))), meaning
    if look.options:  # Of "Rex at the beach", Rex stays.
        return tuple(part for part in parts if part not in (searches or subjects)), meaning
    if look == Look() or not searches or not (old := searches[0].search):
        return parts, meaning
    without = tuple(dict.fromkeys((*old.without, *look.without)))
    new = replace(old, without=without, unlike=look.unlike or old.unlike)
    if look.also:
        text, *others = (
            described_anew(text, look.also[0], meaning.question).strip()
            for text in (old.text, *old.alternatives)
        )
        new = replace(new, text=text, alternatives=tuple(others), also=look.also[1:])
        parts = tuple(part for part in parts if part not in searches[1:])
    parts = tuple(replace(part, step=new) if part is searches[0] else part for part in parts)
    return parts, replace(meaning, look=Look())


def readmitted(parts: Parts, meaning: Meaning) -> Parts:
    """No longer leaving out what the turn adds: "include 2023 again"."""
    words = _stems(*meaning.look.options)
    kept = []
    for part in parts:
        if search := part.search:
            without = tuple(text for text in search.without if not _stems(text) <= words)
            if search.text or search.photos or without:
                kept.append(replace(part, step=replace(search, without=without)))
        elif part.role != "left_out" or _conditions(part) != meaning.conditions or words:
            kept.append(part)
    return tuple(kept)


def widened(parts: Parts, meaning: Meaning) -> tuple[Parts, Meaning]:
    """Each subject or condition becomes an alternative to the one of its kind that is in force."""
    changed = list(parts)
    for number, part in enumerate(parts):
        if (search := part.search) and search.text and (options := meaning.look.options):
            more = replace(search, alternatives=(*search.alternatives, *options))
            changed[number] = replace(part, step=more)
            meaning = replace(meaning, look=replace(meaning.look, options=()))
        elif part.options:
            kind = type(part.options[0])
            alike: list[Condition] = [c for c in meaning.conditions if isinstance(c, kind)]
            if isinstance(old := part.options[0], Period):
                alike = [_left_of(old, c).and_(c) or c for c in alike if isinstance(c, Period)]
            changed[number] = replace(part, options=(*part.options, *alike))
            others = tuple(c for c in meaning.conditions if not isinstance(c, kind))
            meaning = replace(meaning, conditions=others)
    return tuple(changed), meaning


def resumed(thread: Thread, text: str) -> Thread | None:
    """The latest thread whose subject has every word of the text, or else the most of them."""
    wanted, best, most = _stems(text), None, 0
    for earlier in (thread, *thread.earlier()):
        searches = [part.search for part in earlier.parts if part.search]
        shared = len(wanted & _stems(*(search.text for search in searches[:1])))
        if shared > most:
            best, most = earlier, shared
    return best if 2 * most >= len(wanted) else None
