"""When, how often and how long, in words."""

import calendar
from datetime import date

from photoseeker.events.clock import DAY, HOUR, NO_EVENT, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.facts.aggregates import days_spanned, occasions
from photoseeker.wording import capitalised, count, listed

NAMED = 3
MONTH_DAYS = 30.44
YEAR_DAYS = 365.25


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
        return f"On {len(days)} days, from {describe.when(catalog, rows)}"
    return f"On {listed([describe.when(catalog, day) for day in days])}"


def period_name(catalog: Catalog, rows: Rows, unit: str) -> str:
    day = date_of(catalog.day[rows[0]])
    if unit == "year":
        return str(day.year)
    if unit == "month":
        return f"{calendar.month_name[day.month]} {day.year}"
    where = describe.where(catalog, rows, most=1) if unit == "trip" else ""
    return ", ".join(filter(None, [describe.when(catalog, rows), where]))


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
        return f"{often}, from {describe.when(catalog, rows)}"
    return f"{often}: {listed([describe.when(catalog, occasion) for occasion in each])}"


def clock_times(catalog: Catalog, rows: Rows) -> str:
    def of_day(day: Rows) -> str:
        first, last = (f"{catalog.time(int(row)):%H:%M}" for row in day[[0, -1]])
        hours = f"at {first}" if first == last else f"from {first} to {last}"
        return f"{hours} on {describe.when(catalog, day)}"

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
        return f"{length}: {describe.when(catalog, visit)}"

    visits = occasions(catalog, rows, "trip")
    if len(visits) > NAMED:
        total = sum(days_spanned(catalog, visit) for visit in visits)
        return f"{count(total, 'day')} in all, on {len(visits)} visits"
    return "; ".join(map(of_visit, visits))


def how_long_ago(catalog: Catalog, rows: Rows, today: date) -> str:
    """The time since the last photo; with several occasions, also how far apart they are."""
    first, last = int(rows[0]), int(rows[-1])
    ago = in_days(max(0, today.toordinal() - int(catalog.day[last])))
    told = f"{ago} ago, on {describe.when(catalog, rows[-1:])}"
    if len(occasions(catalog, rows, "trip")) < 2:
        return told
    apart = between(catalog, first, last)
    return f"{apart} from the first, on {describe.when(catalog, rows[:1])}, to the last, {told}"
