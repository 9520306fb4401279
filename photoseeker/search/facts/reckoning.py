"""What the program can work out about a set, as a sentence that leads with the answer."""

from collections import Counter
from datetime import date
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.search.facts import spans, tallies
from photoseeker.wording import count, listed

What = Literal[
    "dates", "places", "photos", "times", "days", "trips", "months", "years", "hours", "duration",
    "ago", "countries", "regions", "towns", "people", "cameras", "whether",
]  # fmt: skip
Extreme = Literal["most", "least"]
UNITS = {"times": "stop", "days": "day", "trips": "trip", "months": "month", "years": "year"}
OF_TIME = (*UNITS, "dates", "hours", "duration", "ago")
NO_FACES = "I cannot tell who, since faces have not been looked for."


def _extreme(found: Counter[str], extreme: Extreme, noun: str = "photo") -> str:
    """Ties are all named."""
    if not found:
        return ""
    edge = (max if extreme == "most" else min)(found.values())
    names = [name for name, number in found.items() if number == edge]
    more = [f"{len(names) - spans.NAMED} more"] * (len(names) > spans.NAMED)
    return f"{listed(names[: spans.NAMED] + more)}, with {count(edge, noun)}" + " each" * (
        len(names) > 1
    )


def _busiest(catalog: Catalog, rows: Rows, what: str, extreme: Extreme) -> str:
    unit = "trip" if what == "duration" else UNITS.get(what, "day")
    if unit == "trip" and (catalog.trip[rows] != NO_EVENT).any():
        rows = rows[catalog.trip[rows] != NO_EVENT]
    each = spans.occasions(catalog, rows, unit)
    sizes = [spans.days_spanned(catalog, own) if what == "duration" else len(own) for own in each]
    edge = (max if extreme == "most" else min)(sizes)
    level = (own for own, size in zip(each, sizes, strict=True) if size == edge)
    found = Counter({spans.period_name(catalog, own, unit): edge for own in level})
    return _extreme(found, extreme, "day" if what == "duration" else "photo")


def _of_time(catalog: Catalog, rows: Rows, what: str) -> str:
    match what:
        case "dates":
            return spans.dates(catalog, rows)
        case "hours":
            return spans.clock_times(catalog, rows)
        case "duration":
            return spans.duration(catalog, rows)
        case "ago":
            return spans.how_long_ago(catalog, rows, date.today())
        case "months" | "years":
            return spans.periods(catalog, rows, UNITS[what])
    return spans.how_often(catalog, rows, UNITS[what])


def _of_people(context: Context, rows: Rows, extreme: Extreme | None) -> str:
    if not context.get_people().everyone:
        return NO_FACES
    if not (found := tallies.people_in(context, rows)):
        return f"No face was found in the {count(len(rows))}."
    if extreme:
        person, photos = found.most_common()[0 if extreme == "most" else -1]
        return f"{tallies.who_they_are([person])}, with {count(photos)}."
    told = tallies.who_they_are(person for person, _ in found.most_common())
    return f"{told} ({f'{len(found)} people in ' * (len(found) > 1)}{count(len(rows))})."


def _spread(catalog: Catalog, rows: Rows) -> str:
    stops, days = (len(spans.occasions(catalog, rows, unit)) for unit in ("stop", "day"))
    spread = f", from {count(stops, 'stop')} on {count(days, 'day')}"
    return f"{describe.how_many(catalog, rows)}{spread * bool(stops)}."


def reckoned(context: Context, rows: Rows, what: What, extreme: Extreme | None = None) -> str:
    """`rows` ascend, and there is at least one."""
    catalog, photos = context.catalog, describe.how_many(context.catalog, rows)
    if what == "people":
        return _of_people(context, rows, extreme)
    if what == "photos":
        return _spread(catalog, rows)
    if what == "whether":
        when, where = describe.when(catalog, rows), describe.where(catalog, rows)
        return f"Yes: {', '.join(filter(None, [photos, when, where]))}."
    if what in OF_TIME:
        dated = rows[~catalog.lacks_day[rows] & (catalog.day[rows] != NO_EVENT)]
        if not len(dated) and (roughly := describe.when(catalog, rows)):
            return f"Only roughly known: {roughly} ({photos})."
        if not len(dated):
            return f"No date is known for the {photos} that I found."
        told = (
            _busiest(catalog, dated, what, extreme) if extreme else _of_time(catalog, dated, what)
        )
        lacking = len(rows) - len(dated)
    else:
        found = tallies.tally(catalog, rows, "towns" if what == "places" else what)
        if extreme:
            told = _extreme(found, extreme)
        else:
            told = (
                tallies.places(catalog, rows) if what == "places" else tallies.names_of(found, what)
            )
        lacking = int(np.count_nonzero(catalog.address_number[rows] == 0)) * (what != "cameras")
    subject = (
        "day"
        if what in OF_TIME and catalog.is_rough[rows].any()
        else "time"
        if what in OF_TIME
        else "camera"
        if what == "cameras"
        else "place"
    )
    if not told:
        return f"No {subject} is recorded for the {photos} that I found."
    unknown = f" No {subject} is known for {count(lacking)}." * bool(lacking)
    return f"{told}{f' ({photos})' * (not extreme)}.{unknown}"
