"""When and where a set was taken, in words."""

import calendar
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from photoseeker.events.clock import Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.photos.facts import Precision
from photoseeker.wording import listed, long_date, period, photos_and_videos

PLACES_NAMED = 3


def rough_date(day: date, precision: int) -> str:
    """With no more of it than is known."""
    if precision == Precision.DECADE:
        return f"the {day.year}s"
    if precision == Precision.YEAR:
        return str(day.year)
    return (
        f"{calendar.month_name[day.month]} {day.year}"
        if precision == Precision.MONTH
        else long_date(day)
    )


def in_figures(time: datetime, precision: int, joint: str = "T") -> str:
    """As "1987-06", or whole where the day is known."""
    rough: dict[int, str] = {
        Precision.MONTH: "%Y-%m",
        Precision.YEAR: "%Y",
        Precision.DECADE: "%Ys",
    }
    return time.strftime(rough[precision]) if precision in rough else time.isoformat(joint)


def own_date(catalog: Catalog, row: int) -> str:
    return rough_date(catalog.time(row).date(), int(catalog.precision[row]))


def when(catalog: Catalog, rows: Rows) -> str:
    if not len(rows := rows[~catalog.is_guess[rows]]):
        return ""
    ends = int(rows.min()), int(rows.max())
    if catalog.is_rough[list(ends)].any():
        return " to ".join(dict.fromkeys(own_date(catalog, row) for row in ends))
    days = catalog.day[rows[~catalog.is_rough[rows]]]
    return period(date_of(days.min()), date_of(days.max()))


def how_many(catalog: Catalog, rows: Rows) -> str:
    return photos_and_videos(len(rows), int(catalog.is_video[rows].sum()))


@dataclass(frozen=True)
class Whereabouts:
    """Where a set was taken, commonest first. It has `localities` only if those are few."""

    countries: tuple[str, ...] = ()
    localities: tuple[str, ...] = ()
    is_near: bool = False
    is_inferred: bool = False

    def in_words(self, region: str = "") -> str:
        if self.localities:
            towns = f"{listed(self.localities)} ({region})" if region else listed(self.localities)
            told = f"{'near ' if self.is_near else ''}{towns}, {self.countries[0]}"
        else:
            told = listed(self.countries[:PLACES_NAMED])
        if len(self.countries) > PLACES_NAMED:
            told += " and elsewhere"
        return f"{told} (inferred)" if self.is_inferred else told

    def located(self, region: str = "") -> str:
        """The same words, after "in" or "near"."""
        told = self.in_words(region)
        return told if self.is_near or not told else f"in {told}"


def whereabouts(catalog: Catalog, rows: Rows, most: int = PLACES_NAMED) -> Whereabouts:
    """Where towns are known, what is only vaguely placed is not told."""
    rows = rows[catalog.address_number[rows] != 0]
    counts = Counter[tuple[bool, str, str]]()
    towns = set()
    for number, photos in Counter(catalog.address_number[rows].tolist()).items():
        address = catalog.addresses[number]
        spot = address.is_near, address.locality, address.country_name
        counts[spot] += photos
        if address.town:
            towns.add(spot)
    if not (spots := [spot for spot, _ in counts.most_common()]):
        return Whereabouts()
    countries = tuple(dict.fromkeys(country for _, _, country in spots))
    is_inferred = bool(catalog.place_is_inferred[rows].all())
    nearness, localities, _ = zip(*(s for s in spots if s in towns or not towns), strict=True)
    if len(localities) > most or len(countries) > 1 or not all(localities):
        return Whereabouts(countries, is_inferred=is_inferred)
    return Whereabouts(countries, tuple(dict.fromkeys(localities)), any(nearness), is_inferred)


def where(catalog: Catalog, rows: Rows, most: int = PLACES_NAMED) -> str:
    return whereabouts(catalog, rows, most).in_words()


def countries(catalog: Catalog, rows: Rows) -> list[str]:
    """In the order first visited."""
    numbers = dict.fromkeys(catalog.address_number[rows].tolist())
    return list(dict.fromkeys(filter(None, (catalog.addresses[n].country_name for n in numbers))))


def when_and_where(catalog: Catalog, rows: Rows) -> str:
    return " · ".join(filter(None, [when(catalog, rows), where(catalog, rows)]))
