"""What can be counted about a set: its occasions, places, cameras and people."""

from collections import Counter

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.people import Person
from photoseeker.search.context import Context
from photoseeker.search.dates import numbers

PLACE_FIELDS = {"countries": "country_name", "regions": "region", "towns": "town"}


def occasions(catalog: Catalog, rows: Rows, unit: str) -> list[Rows]:
    """The rows of each stop, day, trip, month or year, in order."""
    events = numbers(catalog, unit)
    rows = rows[(events[rows] != NO_EVENT) & ~catalog.lacks_day[rows]]
    rows = rows[np.argsort(events[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(events[rows])) + 1) if len(rows) else []


def days_spanned(catalog: Catalog, rows: Rows) -> int:
    return int(np.ptp(catalog.day[rows])) + 1


def tally(catalog: Catalog, rows: Rows, what: str) -> Counter[str]:
    """The photos of each country, region, town or camera, in the order first met."""
    found = Counter[str]()
    if what == "cameras":
        found.update(catalog.cameras[row] for row in rows.tolist())
    else:
        for number, photos in Counter(catalog.address_number[rows].tolist()).items():
            found[getattr(catalog.addresses[number], PLACE_FIELDS[what])] += photos
    del found[""]
    return found


def people_in(context: Context, rows: Rows) -> Counter[Person]:
    ids = set(context.catalog.ids_of(rows))
    shown = (person for person in context.get_people().everyone if not person.profile.is_hidden)
    return +Counter({person: len(ids.intersection(person.photo_ids)) for person in shown})
