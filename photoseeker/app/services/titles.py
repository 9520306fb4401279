"""What trips and days are called."""

import calendar
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.places.address import Address
from photoseeker.library.user.records import split_key
from photoseeker.wording import capitalised, listed

# The airport and the drive there do not name a trip.
MOST_OF_IT, MOST_COUNTRIES = 0.8, 3


def _leading(counts: Counter[str], most: int) -> list[str]:
    """The fewest names that cover most of the photos; none if `most` of them do not."""
    names, left = [], MOST_OF_IT * counts.total()
    for name, photos in counts.most_common(most):
        names.append(name)
        if (left := left - photos) <= 0:
            return names if all(names) else []
    return []


def _months(catalog: Catalog, rows: Rows) -> str:
    first, last = (date_of(int(edge(catalog.day[rows]))) for edge in (np.min, np.max))
    start, end = (calendar.month_name[day.month] for day in (first, last))
    if first.year != last.year:
        return f"{start} {first.year} to {end} {last.year}"
    return f"{start} {last.year}" if start == end else f"{start}–{end} {last.year}"


class Titles:
    def __init__(self, catalog: Catalog, library: Library) -> None:
        self._catalog, self._given = catalog, dict[tuple[str, int], str]()
        self._cache = library.cache
        for key, named in library.user.event_names.all().items():
            level, _ = split_key(key)
            if (row := catalog.event_row(key)) is not None:
                # A name that was given to a trip which turns out to be a day at home goes to it.
                level = "day" if level == "trip" and catalog.trip[row] == NO_EVENT else level
                self._given[level, int(catalog.events(level)[row])] = named.name

    def given(self, level: Level, row: int) -> str:
        return self._given.get((level, int(self._catalog.events(level)[row])), "")

    def _addresses(self, rows: Rows) -> Iterator[tuple[Address, int]]:
        numbers = Counter(self._catalog.address_number[rows].tolist())
        return ((self._catalog.addresses[n], photos) for n, photos in numbers.items() if n)

    def _counts(self, rows: Rows, part: str) -> Counter[str]:
        counts = Counter[str]()
        for address, photos in self._addresses(rows):
            if name := getattr(address, part):
                counts[name] += photos
        return counts

    @cached_property
    def _home_country(self) -> str:
        catalog = self._catalog
        at_home = np.flatnonzero((catalog.trip == NO_EVENT) & ~catalog.lacks_day)
        if homes := self._counts(at_home, "country_name").most_common(1):
            return homes[0][0]
        # In a library of one country, its name tells no trip from another.
        has_trips = len(set(catalog.trip.tolist()) - {NO_EVENT}) > 1
        countries = self._counts(np.arange(len(catalog)), "country_name")
        return "".join(_leading(countries, 1)) if has_trips else ""

    def place(self, rows: Rows, is_detailed: bool = False) -> str:
        """A town, else a region, else the countries. At home, two regions say more."""
        countries = self._counts(rows, "country_name")
        if not countries:
            return ""
        if len(main := _leading(countries, MOST_COUNTRIES)) == 1:
            is_detailed |= main == [self._home_country]
            counts = self._counts(rows, "region")
            regions = _leading(counts, 1 + is_detailed)
            if not regions and counts and main == [self._home_country]:
                regions = [counts.most_common(1)[0][0], "beyond"]
            return listed(_leading(self._counts(rows, "town"), 1) or regions or main)
        return listed(main or [*(name for name, _ in countries.most_common(2)), "more"])

    def of_trip(self, rows: Rows) -> str:
        """Empty if it has neither a name nor a place."""
        place = self.place(rows)
        return self.given("trip", rows[0]) or (place and f"{place}, {_months(self._catalog, rows)}")

    @cached_property
    def _subjects(self) -> dict[int, str]:
        """By day. A subject goes unnamed once the photo that showed it has gone."""
        catalog, nouns = self._catalog, dict[int, list[str]]()
        for named in self._cache.explored("subjects").get("days", ()):
            for noun, photo_id in named:
                if (row := catalog.row_of.get(photo_id)) is not None:
                    nouns.setdefault(int(catalog.day[row]), []).append(noun)
        return {day: capitalised(listed(seen[:2])) for day, seen in nouns.items()}

    def subjects(self, row: int) -> str:
        """What that photo's day is known for, where that is sure."""
        return self._subjects.get(int(self._catalog.day[row]), "")

    def of_day(self, rows: Rows) -> str:
        """As "Castle and cherry blossom, Matsue". Empty without a name or sure subjects."""
        if name := self.given("day", rows[0]):
            return name
        subjects = self.subjects(rows[0])
        return subjects and ", ".join(filter(None, [subjects, self.towns(rows, 1)]))

    def towns(self, rows: Rows, most: int = 2) -> str:
        """The most photographed."""
        return " · ".join(name for name, _ in self._counts(rows, "town").most_common(most))
