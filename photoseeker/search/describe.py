"""Plain sentences about steps, and about when and where a set was taken."""

import calendar
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any

from photoseeker.library.catalog import Catalog, Rows
from photoseeker.search import steps
from photoseeker.search.filters import parse_day
from photoseeker.search.steps import DateRange, Step

PLACES_NAMED = 3


def count(number: int, noun: str = "photo") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(*texts: str, joint: str = "or") -> str:
    return listed([f"“{text}”" for text in texts if text], joint)


def long_date(day: date, with_year: bool = True) -> str:
    return f"{day.day} {calendar.month_name[day.month]}" + (f" {day.year}" if with_year else "")


def period(first: date, last: date, with_year: bool = True) -> str:
    if first == last:
        return long_date(first, with_year)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{long_date(last, with_year)}"
    return (
        f"{long_date(first, with_year and first.year != last.year)} to {long_date(last, with_year)}"
    )


def when(catalog: Catalog, rows: Rows) -> str:
    dated = rows[~catalog.is_guess[rows]]
    return (
        period(catalog.time(dated.min()).date(), catalog.time(dated.max()).date())
        if len(dated)
        else ""
    )


def where(catalog: Catalog, rows: Rows, most: int = PLACES_NAMED) -> str:
    numbers = Counter(catalog.address_number[rows].tolist())
    counts = Counter[str]()
    for number, photos in numbers.items():
        counts[catalog.addresses[number].label] += photos
    labels = [label for label, _ in counts.most_common() if label]
    if not labels:
        return ""
    countries = list(dict.fromkeys(label.rpartition(", ")[2] for label in labels))
    if len(labels) > most or len(countries) > 1:
        return listed(countries[:PLACES_NAMED]) + (
            " and elsewhere" * (len(countries) > PLACES_NAMED)
        )
    towns = [label.rpartition(", ")[0] for label in labels]
    near = "near " * any(town.startswith("near ") for town in towns)
    inferred = " (inferred)" * bool(catalog.place_is_inferred[rows].all())
    towns = list(dict.fromkeys(town.removeprefix("near ") for town in towns))
    return f"{near}{listed(towns)}, {countries[0]}{inferred}"


def when_and_where(catalog: Catalog, rows: Rows) -> str:
    return " · ".join(filter(None, [when(catalog, rows), where(catalog, rows)]))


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


def _conditions(step: steps.Filter) -> Iterator[str]:
    yield listed([_dates(span) for span in step.dates], "or")
    yield f"in {step.season}" if step.season else ""
    yield "on a " * bool(step.weekdays) + listed(
        [calendar.day_name[day % 7] for day in step.weekdays], "or"
    )
    yield f"between {listed([_clock(hour) for hour in step.hours])}" if step.hours else ""
    yield step.place and f"in {'or near ' * bool(step.near_km)}{step.place}"
    yield step.folder and f"in the folder {quoted(step.folder)}"
    yield step.camera and f"from the camera {quoted(step.camera)}"
    yield step.keyword and f"labelled {quoted(step.keyword)}"
    yield step.words and f"in which {quoted(step.words)} can be read"
    yield f"of {listed([*step.people, *['nobody else'] * step.nobody_else])}" * bool(step.people)
    yield f"rated {step.min_rating} or more" if step.min_rating else ""
    yield {True: "that are screenshots", False: "that are not screenshots", None: ""}[
        step.screenshots
    ]


def _photos_of(within: str | None) -> str:
    return f"Photos in @{within}" if within else "Photos"


def _filter(step: steps.Filter) -> str:
    conditions = ", ".join(filter(None, _conditions(step)))
    return (
        f"{_photos_of(step.within)} {conditions}".strip()
        if conditions or step.within
        else "Every photo"
    )


def _search(step: steps.Search) -> str:
    parts = [
        step.text and f"that show {quoted(step.text, *step.alternatives)}",
        step.also and f"and also {quoted(*step.also, joint='and')}",
        step.photos and f"that look like @{step.photos}",
        step.without and f"without {quoted(*step.without)}",
        step.unlike and f"rather than {quoted(step.unlike)}",
    ]
    return " ".join([_photos_of(step.within), *(str(part) for part in parts if part)])


def _anchor(step: steps.Anchor) -> str:
    if step.photo_id:
        return f"The moment that you chose for {quoted(step.clue)}"
    within = f" in @{step.within}" if step.within else ""
    unlike = f", rather than {quoted(step.unlike)}" if step.unlike else ""
    return f"The moment{within} that best shows {quoted(step.clue)}{unlike}"


def _expand(step: steps.Expand) -> str:
    source, way = f"@{step.source}", "after" if step.shift > 0 else "before"
    if step.side:
        return f"Everything {step.side} {source}" + (
            f" in the same {step.to}" if step.to != "all" else ""
        )
    if step.to in ("place", "all"):
        return f"Everything taken near {source}" if step.to == "place" else "Every dated photo"
    if not step.shift and step.span == 1:
        return f"Everything from the same {step.to} as {source}"
    if step.span == 1:
        distance = f"the {step.to}" if abs(step.shift) == 1 else count(abs(step.shift), step.to)
        return f"Everything from {distance} {way} {source}"
    last = step.shift + step.span - 1
    if step.shift <= 0 <= last:
        return f"Everything from the {count(step.span, step.to)} around {source}"
    nearest, farthest = sorted([abs(step.shift), abs(last)])
    return f"Everything from {nearest} to {count(farthest, step.to)} {way} {source}"


def _pick(step: steps.Pick) -> str:
    unit = count(step.count, step.by) if step.count > 1 else step.by
    if abs(step.n) == 1:
        return f"The {'first' if step.n > 0 else 'last'} {unit} of @{step.source}"
    return (
        f"{step.by.capitalize()} number {abs(step.n)}{' from the end' * (step.n < 0)} of "
        f"@{step.source}"
    )


COMBINATIONS = {
    "union": "Photos in @{} or @{}",
    "intersection": "Photos in both @{} and @{}",
    "difference": "Photos in @{} but not in @{}",
}
SENTENCES: dict[type[Step], Callable[[Any], str]] = {
    steps.Search: _search,
    steps.Anchor: _anchor,
    steps.Filter: _filter,
    steps.Expand: _expand,
    steps.Pick: _pick,
    steps.Between: lambda s: (
        f"Everything between @{s.a} and @{s.b}"
        + ("" if s.by == "photo" else f", {'with' if s.inclusive else 'without'} their own {s.by}s")
    ),
    steps.Combine: lambda s: COMBINATIONS[s.op].format(s.a, s.b),
    steps.Metadata: lambda s: f"When and where @{s.source} was taken",
    steps.View: lambda s: f"A look at @{s.source}",
    steps.Verify: lambda s: (
        f"Photos in @{s.source} that show {quoted(s.statement)} on a closer look"
    ),
    steps.Web: lambda s: (
        f"Photos from the {s.use} of {quoted(s.question)}, looked up"
        if s.use != "fact"
        else f"What is known about {quoted(s.question)}"
    ),
    steps.Identify: lambda s: f"A close look at @{s.source} for {quoted(s.question)}",
    steps.Same: lambda s: f"{_photos_of(s.within)} of the same {s.of} as @{s.source}",
    steps.Match: lambda s: (
        f"Photos in {listed(list(dict.fromkeys([f'@{s.a}', f'@{s.b}'])))} that show one thing "
        + ("by day and by night" if s.differing == "light" else f"on more than one {s.differing}")
    ),
}


def sentence(step: Step) -> str:
    return f"{SENTENCES[type(step)](step)}."
