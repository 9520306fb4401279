"""When, how often and how long, in words."""

import calendar
from datetime import date

import numpy as np

from photoseeker.events.clock import DAY, NO_EVENT, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.units import numbers
from photoseeker.wording import count, listed

NAMED, HOUR, MONTH_DAYS, YEAR_DAYS = 3, 3600, 30.44, 365.25


def occasions(catalog: Catalog, rows: Rows, unit: str) -> list[Rows]:
    """The rows of each stop, day, trip, month or year, in order."""
    events = numbers(catalog, unit)
    rows = rows[(events[rows] != NO_EVENT) & ~catalog.lacks_day[rows]]
    rows = rows[np.argsort(events[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(events[rows])) + 1) if len(rows) else []


def in_days(days: int) -> str:
    if days < 2 * MONTH_DAYS:
        return count(days, "day") + f", about {count(round(days / 7), 'week')}" * (days >= 14)
    years, months = divmod(round(days / MONTH_DAYS), 12)
    parts = [count(years, "year")] * bool(years) + [count(months, "month")] * bool(months)
    nearest = f", or about {count(round(days / YEAR_DAYS), 'year')}" * bool(years and months > 9)
    return f"{listed(parts)}{nearest} ({count(days, 'day')})"


def between(catalog: Catalog, earlier: int, later: int) -> str:
    """By the calendar, unless they are of one day."""
    if days := int(catalog.day[later] - catalog.day[earlier]):
        return in_days(days)
    if not catalog.hour_is_known[[earlier, later]].all():
        return "Less than a day"
    hours, seconds = divmod(int(catalog.taken[later] - catalog.taken[earlier]) % DAY, HOUR)
    return listed([*[count(hours, "hour")] * bool(hours), count(seconds // 60, "minute")])


def dates(catalog: Catalog, rows: Rows) -> str:
    days = occasions(catalog, rows, "day")
    if len(days) > NAMED:
        return f"On {len(days)} days, from {describe.when(catalog, rows)}"
    return f"On {listed([describe.when(catalog, own) for own in days])}"


def period_name(catalog: Catalog, rows: Rows, unit: str) -> str:
    day = date_of(catalog.day[rows[0]])
    if unit in ("month", "year"):
        return f"{calendar.month_name[day.month]} " * (unit == "month") + str(day.year)
    where = describe.where(catalog, rows, most=1) * (unit == "trip")
    return ", ".join(filter(None, [describe.when(catalog, rows), where]))


def periods(catalog: Catalog, rows: Rows, unit: str) -> str:
    names = [period_name(catalog, own, unit) for own in occasions(catalog, rows, unit)]
    if len(names) > 2 * NAMED:
        return f"In {count(len(names), unit)}, from {names[0]} to {names[-1]}"
    return f"In {listed(names)}"


def how_often(catalog: Catalog, rows: Rows, unit: str) -> str:
    each = occasions(catalog, rows, unit) or occasions(catalog, rows, "day")
    if unit == "trip" and (away := rows[catalog.trip[rows] != NO_EVENT]).size:
        at_home = len(each) - len(each := occasions(catalog, away, unit))
        if at_home:
            return f"{how_often(catalog, away, unit)}; and on {count(at_home, 'day')} at home"
    often = {1: "Once", 2: "Twice"}.get(len(each), f"{len(each):,} times")
    often = count(len(each), "day") if unit == "day" else often
    if len(each) > NAMED:
        return f"{often}, from {describe.when(catalog, rows)}"
    return f"{often}: {listed([describe.when(catalog, own) for own in each])}"


def clock_times(catalog: Catalog, rows: Rows) -> str:
    def of_day(own: Rows) -> str:
        first, last = (f"{catalog.time(int(row)):%H:%M}" for row in own[[0, -1]])
        hours = f"at {first}" if first == last else f"from {first} to {last}"
        return f"{hours} on {describe.when(catalog, own)}"

    days = occasions(catalog, rows[catalog.hour_is_known[rows]], "day")
    more = f", and on {count(len(days) - NAMED, 'more day')}" * (len(days) > NAMED)
    told = listed(list(map(of_day, days[:NAMED]))) + more
    return told[:1].upper() + told[1:]


def days_spanned(catalog: Catalog, rows: Rows) -> int:
    return int(np.ptp(catalog.day[rows])) + 1


def duration(catalog: Catalog, rows: Rows) -> str:
    """Of each visit, from its first photo to its last."""

    def of_visit(own: Rows) -> str:
        days = days_spanned(catalog, own)
        length = in_days(days) if days > 1 else between(catalog, own[0], own[-1])
        return f"{length}: {describe.when(catalog, own)}"

    visits = occasions(catalog, rows, "trip")
    if len(visits) > NAMED:
        total = sum(days_spanned(catalog, own) for own in visits)
        return f"{count(total, 'day')} in all, on {len(visits)} visits"
    return "; ".join(map(of_visit, visits))


def how_long_ago(catalog: Catalog, rows: Rows, today: date) -> str:
    """With more than one occasion, also how far apart they are."""
    first, last = int(rows[0]), int(rows[-1])
    ago = in_days(max(0, today.toordinal() - int(catalog.day[last])))
    told = f"{ago} ago, on {describe.when(catalog, rows[-1:])}"
    if len(occasions(catalog, rows, "trip")) < 2:
        return told
    apart = between(catalog, first, last)
    return f"{apart} from the first, on {describe.when(catalog, rows[:1])}, to the last, {told}"
