"""When, how often, how long and where a set was taken, in words."""

import calendar
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from photoseeker.events.clock import DAY, HOUR, NO_EVENT, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.photos.facts import Precision
from photoseeker.search.aggregates import days_spanned, occasions
from photoseeker.wording import capitalised, count, listed, long_date, period, photos_and_videos

PLACES_NAMED = 3
NAMED = 3
MONTH_DAYS = 30.44
YEAR_DAYS = 365.25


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


def in_days(days: int) -> str:
    if days < 14:
        return count(days, "day")
    if days < 2 * MONTH_DAYS:
        return f"{count(days, 'day')}, about {count(round(days / 7), 'week')}"
    years, months = divmod(round(days / MONTH_DAYS), 12)
    length = listed([count(n, unit) for n, unit in ((years, "year"), (months, "month")) if n])
    if years and months > 9:
        length += f", or about {count(round(days / YEAR_DAYS), 'year')}"
    return f"{length} ({count(days, 'day')})"


def between(catalog: Catalog, earlier: int, later: int) -> str:
    """The time between two photos: by the calendar, unless they are of one day."""
    if days := int(catalog.day[later] - catalog.day[earlier]):
        return in_days(days)
    if not catalog.hour_is_known[[earlier, later]].all():
        return "Less than a day"
    hours, seconds = divmod(int(catalog.taken[later] - catalog.taken[earlier]) % DAY, HOUR)
    minutes = count(seconds // 60, "minute")
    return f"{count(hours, 'hour')} and {minutes}" if hours else minutes


def dates(catalog: Catalog, rows: Rows) -> str:
    days = occasions(catalog, rows, "day")
    if len(days) > NAMED:
        return f"On {len(days)} days, from {when(catalog, rows)}"
    return f"On {listed([when(catalog, day) for day in days])}"


def period_name(catalog: Catalog, rows: Rows, unit: str) -> str:
    day = date_of(catalog.day[rows[0]])
    if unit == "year":
        return str(day.year)
    if unit == "month":
        return f"{calendar.month_name[day.month]} {day.year}"
    place = where(catalog, rows, most=1) if unit == "trip" else ""
    return ", ".join(filter(None, [when(catalog, rows), place]))


def periods(catalog: Catalog, rows: Rows, unit: str) -> str:
    names = [period_name(catalog, each, unit) for each in occasions(catalog, rows, unit)]
    if len(names) > 2 * NAMED:
        return f"In {count(len(names), unit)}, from {names[0]} to {names[-1]}"
    return f"In {listed(names)}"


def how_often(catalog: Catalog, rows: Rows, unit: str) -> str:
    each = occasions(catalog, rows, unit) or occasions(catalog, rows, "day")
    if unit == "trip" and (away := rows[catalog.trip[rows] != NO_EVENT]).size:
        trips = occasions(catalog, away, unit)
        if at_home := len(each) - len(trips):
            return f"{how_often(catalog, away, unit)}; and on {count(at_home, 'day')} at home"
        each = trips
    if unit == "day":
        often = count(len(each), "day")
    else:
        often = {1: "Once", 2: "Twice"}.get(len(each), f"{len(each):,} times")
    if len(each) > NAMED:
        return f"{often}, from {when(catalog, rows)}"
    return f"{often}: {listed([when(catalog, occasion) for occasion in each])}"


def clock_times(catalog: Catalog, rows: Rows) -> str:
    def of_day(day: Rows) -> str:
        first, last = (f"{catalog.time(int(row)):%H:%M}" for row in day[[0, -1]])
        hours = f"at {first}" if first == last else f"from {first} to {last}"
        return f"{hours} on {when(catalog, day)}"

    days = occasions(catalog, rows[catalog.hour_is_known[rows]], "day")
    told = listed(list(map(of_day, days[:NAMED])))
    if len(days) > NAMED:
        told += f", and on {count(len(days) - NAMED, 'more day')}"
    return capitalised(told)


def duration(catalog: Catalog, rows: Rows) -> str:
    """The length of each visit, from its first photo to its last."""

    def of_visit(visit: Rows) -> str:
        days = days_spanned(catalog, visit)
        length = in_days(days) if days > 1 else between(catalog, visit[0], visit[-1])
        return f"{length}: {when(catalog, visit)}"

    visits = occasions(catalog, rows, "trip")
    if len(visits) > NAMED:
        total = sum(days_spanned(catalog, visit) for visit in visits)
        return f"{count(total, 'day')} in all, on {len(visits)} visits"
    return "; ".join(map(of_visit, visits))


def how_long_ago(catalog: Catalog, rows: Rows, today: date) -> str:
    """The time since the last photo; with several occasions, also how far apart they are."""
    first, last = int(rows[0]), int(rows[-1])
    ago = in_days(max(0, today.toordinal() - int(catalog.day[last])))
    told = f"{ago} ago, on {when(catalog, rows[-1:])}"
    if len(occasions(catalog, rows, "trip")) < 2:
        return told
    apart = between(catalog, first, last)
    return f"{apart} from the first, on {when(catalog, rows[:1])}, to the last, {told}"
