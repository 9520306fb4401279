"""Findings as sentences that lead with the answer. Nothing else words them, or reads them back."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.user.records import Profile
from photoseeker.search import describe
from photoseeker.search.aggregates import PLACE_FIELDS, days_spanned, occasions, tally
from photoseeker.search.describe import (
    between,
    clock_times,
    dates,
    duration,
    how_long_ago,
    how_often,
    period_name,
    periods,
)
from photoseeker.search.facts import overviews
from photoseeker.search.findings import (
    UNITS,
    Aggregate,
    Breakdown,
    Comparison,
    Contest,
    Extreme,
    Finding,
    HeadCount,
    Identity,
    Kinds,
    Quotation,
    Sightings,
    Subjects,
    Summary,
    Unanswered,
    What,
)
from photoseeker.wording import capitalised, count, listed, quoted

OF_TIME = (*UNITS, "dates", "hours", "duration", "ago", "weekdays")
MOST_LISTED = 12
MOST_NAMED = 3
REASONS = {
    "undated": "I cannot tell, since one of the two has no date.",
    "one_photo": "I cannot tell, since both lead to the same photo.",
    "outside_library": (
        "I cannot tell that about a photo outside the library; add its folder first."
    ),
    "faces_off": "I cannot tell who, since faces have not been looked for.",
    "no_face_seen": "I cannot tell, since no face is seen there.",
    "needs_model": (
        "I cannot tell without a vision model, but the answer should be in these photos."
    ),
    "no_kinds": "I cannot tell their kinds apart, but these are the photos.",
    "no_subjects": "I cannot tell: no subject stands out in these photos.",
    "not_seen": "I cannot tell from the photos that I found.",
    "not_read": "I cannot tell: I could not read that in the photos that I found.",
}


def _who_they_are(people: Sequence[Profile]) -> str:
    """A face is never given a name that the user did not give."""
    names = [person.name or "you" for person in people if person.name or person.is_me]
    if unnamed := len(people) - len(names):
        others = "someone" if unnamed == 1 else f"{unnamed:,} people"
        names.append(f"{others} whom you have not named")
    return capitalised(listed(names))


def named_ones(people: Sequence[Profile]) -> str:
    names = [person.name for person in people if person.name]
    return f"{listed(names)}." if names else "Nobody that you have named under People."


def _head_count(finding: HeadCount) -> str:
    photos = count(finding.photos)
    if not finding.counts:
        return f"No face was found in the {photos}."
    if finding.extreme:
        person, number = finding.counts[0 if finding.extreme == "most" else -1]
        return f"{_who_they_are([person])}, with {count(number)}."
    people = [person for person, _ in finding.counts]
    if len(people) > 1:
        return f"{_who_they_are(people)} ({len(people)} people in {photos})."
    number = finding.counts[0][1]
    extent = photos if number == finding.photos else f"in {number:,} of the {photos}"
    return f"{_who_they_are(people)} ({extent})."


def _extreme(found: Counter[str], extreme: Extreme, noun: str = "photo") -> str:
    """The one with most or least. Ties are all named."""
    if not found:
        return ""
    edge = (max if extreme == "most" else min)(found.values())
    names = [name for name, number in found.items() if number == edge]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    told = f"{listed(names)}, with {count(edge, noun)}"
    return f"{told} each" if len(names) > 1 else told


def _busiest(catalog: Catalog, rows: Rows, what: What, extreme: Extreme) -> str:
    if what == "weekdays":
        return _extreme(overviews.weekdays(catalog, rows), extreme)
    unit = "trip" if what == "duration" else UNITS.get(what, "day")
    if unit == "trip" and (catalog.trip[rows] != NO_EVENT).any():
        rows = rows[catalog.trip[rows] != NO_EVENT]
    each = occasions(catalog, rows, unit)
    sizes = [days_spanned(catalog, one) if what == "duration" else len(one) for one in each]
    edge = (max if extreme == "most" else min)(sizes)
    level = (one for one, size in zip(each, sizes, strict=True) if size == edge)
    found = Counter({period_name(catalog, one, unit): edge for one in level})
    return _extreme(found, extreme, "day" if what == "duration" else "photo")


def _of_time(catalog: Catalog, rows: Rows, what: What) -> str:
    match what:
        case "dates":
            return dates(catalog, rows)
        case "hours":
            return clock_times(catalog, rows)
        case "weekdays":
            return overviews.on_weekdays(catalog, rows)
        case "duration":
            return duration(catalog, rows)
        case "ago":
            return how_long_ago(catalog, rows, date.today())
        case "months" | "years":
            return periods(catalog, rows, UNITS[what])
    return how_often(catalog, rows, UNITS[what])


def _names_of(found: Counter[str], what: str) -> str:
    """All of a short list, and the most photographed of a long one."""
    if len(found) < 2:
        return "".join(found)
    kept = dict(found.most_common(MOST_LISTED))
    names = [name for name in found if name in kept]
    if len(found) > len(kept):
        names.append(f"{len(found) - len(kept):,} more")
    return f"{len(found):,} {what}: {listed(names)}"


def _places(catalog: Catalog, rows: Rows) -> str:
    """Where they were taken, as exactly as a short sentence can say."""
    countries, regions, towns = (tally(catalog, rows, what) for what in PLACE_FIELDS)
    if len(countries) > 1:
        return f"In {_names_of(countries, 'countries')}"
    if len(towns) > MOST_NAMED:
        land = list(countries)
        if 0 < len(regions) <= MOST_NAMED:
            land.insert(0, listed(list(regions)))
        commonest = listed([town for town, _ in towns.most_common(MOST_NAMED)])
        return f"In {', '.join(land)}, above all {commonest}"
    where = describe.whereabouts(catalog, rows)
    region = "".join(regions) if len(regions) == 1 else ""
    if any(region in name for name in (*where.localities, *where.countries)):
        region = ""
    if region and len(towns) == MOST_NAMED:
        return capitalised(f"{where.located()} ({region})")
    return capitalised(where.located(region))


def _with_gaps(told: str, finding: Aggregate, catalog: Catalog, subject: str, lacking: int) -> str:
    """Adds how many photos that rests on, and how many of them are `lacking` the `subject`."""
    photos = describe.how_many(catalog, finding.rows)
    if not told:
        return f"No {subject} is recorded for the {photos} that I found."
    sentence = f"{told}." if finding.extreme else f"{told} ({photos})."
    return f"{sentence} No {subject} is known for {count(lacking)}." if lacking else sentence


def _about_time(finding: Aggregate, catalog: Catalog) -> str:
    rows = finding.rows
    dated = rows[~catalog.lacks_day[rows] & (catalog.day[rows] != NO_EVENT)]
    if not len(dated):
        photos = describe.how_many(catalog, rows)
        if roughly := describe.when(catalog, rows):
            return f"Only roughly known: {roughly} ({photos})."
        return f"No date is known for the {photos} that I found."
    if finding.extreme:
        told = _busiest(catalog, dated, finding.what, finding.extreme)
    else:
        told = _of_time(catalog, dated, finding.what)
    subject = "day" if catalog.is_rough[rows].any() else "time"
    return _with_gaps(told, finding, catalog, subject, len(rows) - len(dated))


def _about_places_or_cameras(finding: Aggregate, catalog: Catalog) -> str:
    rows, what = finding.rows, finding.what
    found = tally(catalog, rows, "towns" if what == "places" else what)
    if finding.extreme:
        told = _extreme(found, finding.extreme)
    else:
        told = _places(catalog, rows) if what == "places" else _names_of(found, what)
    if what == "cameras":
        return _with_gaps(told, finding, catalog, "camera", 0)
    lacking = int(np.count_nonzero(catalog.address_number[rows] == 0))
    return _with_gaps(told, finding, catalog, "place", lacking)


def _aggregate(finding: Aggregate, catalog: Catalog) -> str:
    rows = finding.rows
    photos = describe.how_many(catalog, rows)
    if not len(rows):
        return "No, I found none."
    if finding.what == "whether":
        parts = [photos, describe.when(catalog, rows), describe.where(catalog, rows)]
        return f"Yes: {', '.join(filter(None, parts))}."
    if finding.what == "photos":
        days = len(occasions(catalog, rows, "day"))
        told = f"{photos}, taken on {count(days, 'day')}" if days else photos
        more = f", and {finding.less_sure:,} more that I am less sure of"
        return f"{told}{more}." if finding.less_sure else f"{told}."
    if finding.what in OF_TIME:
        return _about_time(finding, catalog)
    return _about_places_or_cameras(finding, catalog)


def _comparison(finding: Comparison, catalog: Catalog) -> str:
    earlier, later = finding.earlier, finding.later
    gap = between(catalog, earlier.rows[0], later.rows[0])
    start, end = describe.when(catalog, earlier.rows), describe.when(catalog, later.rows)
    if finding.by == "order":
        told = f"{capitalised(earlier.title)} came first ({start}), by {gap.lower()}."
    else:
        told = f"{gap}: from {earlier.title} ({start}) to {later.title} ({end})."
    return f"{told} That counts from the first visit to each." if finding.was_repeated else told


def _sightings(finding: Sightings) -> str:
    """The commonest answer leads, and the best photo breaks a tie."""
    (answer, photos), *others = Counter(seen.answer for seen in finding.each).most_common()
    lead = capitalised(answer)
    if not others:
        is_sure = photos > 1 or finding.each[0].is_sure
        return f"{lead}. I am {'fairly' if is_sure else 'not'} sure, from {count(photos)}."
    rest = listed([other for other, _ in others])
    if finding.has_one_answer:
        return f"{lead}, but I am not sure: the photos disagree, and others suggest {rest}."
    return f"{lead}. I am not sure of it, and other photos suggest {rest}."


def _quotation(finding: Quotation) -> str:
    if not finding.figure:
        return f"{quoted(finding.words)}. That is what I read there, perhaps with mistakes."
    told = f"{finding.figure}. I read {quoted(finding.words)} in the photo"
    if finding.other_figures:
        told += f", but it also has {listed(finding.other_figures)}"
    return f"{told}."


def in_words(finding: Finding, catalog: Catalog) -> str:
    match finding:
        case Aggregate():
            told = _aggregate(finding, catalog)
            if days := finding.fainter_days:
                told += f" Something like it is also seen on {count(days, 'other day')}."
            return told
        case Breakdown():
            return overviews.breakdown(finding, catalog)
        case Kinds():
            return overviews.kinds(finding)
        case Subjects():
            return overviews.subjects(finding)
        case Summary():
            return overviews.summary(finding, catalog)
        case Contest():
            return overviews.contest(finding, catalog)
        case HeadCount():
            return _head_count(finding)
        case Identity(people):
            return f"{_who_they_are(people)}."
        case Comparison():
            return _comparison(finding, catalog)
        case Sightings():
            return _sightings(finding)
        case Quotation():
            return _quotation(finding)
        case Unanswered(reason, words):
            return f"{REASONS[reason]} One says {quoted(words)}." if words else REASONS[reason]
