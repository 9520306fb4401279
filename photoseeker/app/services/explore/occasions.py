"""The tiles that come from dates, places and people: memories, trips, people and places."""

import calendar
import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

import numpy as np

from photoseeker.app.services.explore.tiles import MEMORY, PERSON, StoredTile, TileMaker
from photoseeker.app.services.titles import Titles
from photoseeker.events.clock import NO_EVENT, Rows, date_of
from photoseeker.question.step_list import slug
from photoseeker.search import describe
from photoseeker.search.aggregates import occasions, tally
from photoseeker.search.dates import DateRange
from photoseeker.search.plan import Step
from photoseeker.search.steps import Best, Filter
from photoseeker.wording import count, period

MOST_TRIPS, MOST_PEOPLE, MOST_PLACES = 24, 18, 18
MOST_ANNIVERSARIES, DAYS_AROUND, LEAST_THAT_WEEK = 3, 3, 3
DOZEN, BEST_OF_YEAR, TRIPS_RECALLED, YEARS_RECALLED = 12, 30, 2, 2
LEAST_ON_TRIP, AND_AROUND = 3, 1.25


def _between(name: str, first: date, last: date, place: str = "") -> Filter:
    return Filter.of(name, dates=(DateRange(first.isoformat(), last.isoformat()),), place=place)


class Occasions:
    def __init__(self, maker: TileMaker, today: date) -> None:
        self._maker = maker
        self._today = today
        self._catalog = catalog = maker.context.catalog
        self._titles = Titles(catalog, maker.context.library)
        trips = occasions(catalog, np.flatnonzero(catalog.trip != NO_EVENT), "trip")
        self._trips = [rows for rows in trips[::-1] if self._titles.of_trip(rows)]
        # The same all day, and another tomorrow.
        self._random = random.Random(today.toordinal())

    def _ends(self, rows: Rows) -> tuple[date, date]:
        days = self._catalog.day[rows]
        return date_of(days.min()), date_of(days.max())

    def _trip_question(self, rows: Rows) -> tuple[str, list[Step]]:
        """By its place and month where that gives just this trip, and else by its dates."""
        first, last = self._ends(rows)
        place = self._titles.place(rows)
        month_end = first.replace(day=calendar.monthrange(first.year, first.month)[1])
        there = _between("the_trip", first.replace(day=1), month_end, place)
        if place and np.array_equal(self._maker.answer([there]).rows, rows):
            return f"{place} in {calendar.month_name[first.month]} {first.year}", [there]
        return period(first, last), [_between("the_trip", first, last)]

    def trips(self) -> Iterator[StoredTile | None]:
        large = (rows for rows in self._trips if len(rows) >= LEAST_ON_TRIP)
        for rows in islice(large, MOST_TRIPS):
            words, steps = self._trip_question(rows)
            title = self._titles.given("trip", rows[0]) or self._titles.place(rows)
            detail = describe.when(self._catalog, rows)
            key = f"{MEMORY}trip {self._ends(rows)[0]}"
            yield self._maker.tile("trips", (title, detail), f"photos from {words}", steps, key=key)

    def _anniversaries(self) -> Iterator[StoredTile | None]:
        """This day in earlier years, or else the days around it."""
        days = self._catalog.day
        known = days[days != NO_EVENT]
        earliest = date_of(known.min()).year if len(known) else self._today.year
        for year in range(self._today.year - 1, earliest - 1, -1):
            day = date(year, self._today.month, 1) + timedelta(self._today.day - 1)
            ago = f"{count(self._today.year - year, 'year')} ago"
            rows = np.flatnonzero(days == day.toordinal())
            words = f"{ago} today", ""
            if not len(rows):
                rows = np.flatnonzero(np.abs(days - day.toordinal()) <= DAYS_AROUND)
                words = ago, "This week"
                if len(rows) < LEAST_THAT_WEEK:
                    continue
            when = period(*self._ends(rows))
            steps: list[Step] = [_between("then", *self._ends(rows))]
            yield self._maker.tile("memories", words, f"photos from {when}", steps)

    def _best_of_trips(self) -> Iterator[StoredTile | None]:
        large = [rows for rows in self._trips if len(rows) >= 2 * DOZEN]
        for rows in self._random.sample(large, min(len(large), 3 * TRIPS_RECALLED)):
            words, steps = self._trip_question(rows)
            title = self._titles.given("trip", rows[0]) or self._titles.place(rows)
            yield self._maker.tile(
                "memories",
                (f"The best of {title}", describe.when(self._catalog, rows)),
                f"the best {DOZEN} from {words}",
                [*steps, Best("the_best", "the_trip", DOZEN)],
            )

    def _best_of_years(self) -> Iterator[StoredTile | None]:
        """The latest, and then the others in turn."""
        dated = np.flatnonzero(self._catalog.day != NO_EVENT)
        full = (r for r in occasions(self._catalog, dated, "year") if len(r) >= 2 * BEST_OF_YEAR)
        years = [self._ends(rows)[0].year for rows in full]
        for year in years[-1:] + self._random.sample(years[:-1], len(years[:-1])):
            whole = _between("that_year", date(year, 1, 1), date(year, 12, 31))
            yield self._maker.tile(
                "memories",
                (f"The best of {year}", ""),
                f"the best {BEST_OF_YEAR} from {year}",
                [whole, Best("the_best", whole.name, BEST_OF_YEAR)],
            )

    def memories(self) -> Iterator[StoredTile]:
        dismissed = self._maker.context.library.user.dismissals.all()
        for tiles, most in (
            (self._anniversaries(), MOST_ANNIVERSARIES),
            (self._best_of_trips(), TRIPS_RECALLED),
            (self._best_of_years(), YEARS_RECALLED),
        ):
            yield from islice((t for t in tiles if t and t.key not in dismissed), most)

    def people(self) -> Iterator[StoredTile | None]:
        everyone = self._maker.context.get_people().everyone
        for person in [person for person in everyone if person.profile.name][:MOST_PEOPLE]:
            name = person.profile.name
            steps: list[Step] = [Filter.of(slug(name), people=(name,))]
            key = PERSON + person.key
            yield self._maker.tile("people", (name, ""), f"photos of {name}", steps, key=key)

    def places(self) -> Iterator[StoredTile | None]:
        towns = tally(self._catalog, np.arange(len(self._catalog)), "towns")
        for town, size in towns.most_common(MOST_PLACES):
            steps: list[Step] = [Filter.of(slug(town), place=town)]
            photos = self._maker.answer(steps)
            # Its name may be its region's too.
            title = f"{town} and around" if len(photos) > AND_AROUND * size else town
            yield self._maker.tile("places", (title, ""), f"photos from {town}", steps, photos)
