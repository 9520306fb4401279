"""The findings that tell of a whole set, as sentences: its kinds, its subjects and its story."""

import calendar
from collections import Counter

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.aggregates import occasions, tally
from photoseeker.search.findings import Breakdown, Contest, Kinds, Occasion, Subjects, Summary
from photoseeker.wording import capitalised, count, listed

MOST_LISTED, MOST_TOWNS, MOST_VISITS = 12, 5, 3


def _with_counts(counts: list[tuple[str, int]]) -> str:
    """As "heron (4 photos), duck (2) and swan (1)"."""
    (first, most), *others = counts[:MOST_LISTED]
    named = [f"{first} ({count(most)})", *(f"{name} ({number:,})" for name, number in others)]
    if len(counts) > MOST_LISTED:
        named.append(f"{len(counts) - MOST_LISTED:,} more")
    return listed(named)


def kinds(finding: Kinds) -> str:
    if not finding.counts:
        return f"I cannot tell which kinds are in the {count(finding.unclear)} that I found."
    told = f"By their looks: {_with_counts(list(finding.counts))}."
    return f"{told} I cannot tell in {finding.unclear:,} more." if finding.unclear else told


def subjects(finding: Subjects) -> str:
    first, *others = finding.counts
    then = f", then {listed([f'{name} ({n:,})' for name, n in others])}" if others else ""
    return f"{capitalised(_with_counts([first]))} most of all{then}."


def weekdays(catalog: Catalog, rows: Rows) -> Counter[str]:
    return Counter(calendar.day_name[(day - 1) % 7] for day in catalog.day[rows].tolist())


def on_weekdays(catalog: Catalog, rows: Rows) -> str:
    found = weekdays(catalog, rows).most_common()
    return f"On a {found[0][0]}" if len(found) == 1 else f"On {_with_counts(found)}"


def breakdown(finding: Breakdown, catalog: Catalog) -> str:
    rows = finding.rows
    if finding.each == "trip":
        rows = rows[catalog.trip[rows] != NO_EVENT]
    groups = occasions(catalog, rows, finding.each)
    if not groups:
        return f"None of the {count(len(finding.rows))} is known to be of one {finding.each}."
    counts = [(describe.period_name(catalog, one, finding.each), len(one)) for one in groups]
    return f"{_with_counts(counts)}."


def contest(finding: Contest, catalog: Catalog) -> str:
    def days(side: Occasion) -> int:
        return len(occasions(catalog, side.rows, "day"))

    def size(side: Occasion) -> str:
        return (
            f"{count(len(side.rows))} on {count(days(side), 'day')}" if len(side.rows) else "none"
        )

    less, more = sorted((finding.b, finding.a), key=lambda side: (len(side.rows), days(side)))
    both = f"{size(more)}, against {size(less)} for {less.title}"
    if (len(more.rows), days(more)) == (len(less.rows), days(less)):
        return f"Neither: {more.title} and {less.title} each have {size(more)}."
    if days(more) < days(less):
        return f"{capitalised(more.title)} by photos, but {less.title} by days: {both}."
    return f"{capitalised(more.title)}: {both}."


def _towns(catalog: Catalog, rows: Rows) -> str:
    towns = tally(catalog, rows, "towns")
    kept = dict(towns.most_common(MOST_TOWNS))
    names = [town for town in towns if town in kept]
    if len(towns) > len(kept):
        names.append(count(len(towns) - len(kept), "more place"))
    return f"They are from {listed(names)}." if len(towns) > 1 else ""


def summary(finding: Summary, catalog: Catalog) -> str:
    """When and where, the towns in the order reached, the subjects, and the fullest day."""
    rows = finding.rows
    days = occasions(catalog, rows, "day")
    trips = occasions(catalog, rows[catalog.trip[rows] != NO_EVENT], "trip")
    opening = describe.how_many(catalog, rows)
    if len(days) > 1:
        opening += f" on {count(len(days), 'day')}"
    if when := describe.when(catalog, rows):
        opening += f", from {when}"
    if where := describe.whereabouts(catalog, rows, most=1).located():
        opening += f", {where}"
    sentences = [f"{opening}.", _towns(catalog, rows)]
    if len(trips) > 1:
        named = listed([describe.when(catalog, trip) for trip in trips])
        dates = f": {named}" if len(trips) <= MOST_VISITS else ""
        sentences.append(f"That takes in {count(len(trips), 'trip')}{dates}.")
    if finding.subjects:
        sentences.append(f"What you photographed most: {listed(finding.subjects)}.")
    if len(days) > 1:
        fullest = max(days, key=len)
        place = describe.whereabouts(catalog, fullest).located()
        day = ", ".join(filter(None, [describe.when(catalog, fullest), place]))
        sentences.append(f"The fullest day was {day}, with {count(len(fullest))}.")
    return " ".join(filter(None, sentences))
