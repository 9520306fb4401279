"""When and where a set was taken, in words."""

import calendar
from collections import Counter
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


def where(catalog: Catalog, rows: Rows, most: int = PLACES_NAMED) -> str:
    """The commonest place first. Where towns are known, what is only vaguely placed is not told."""
    rows = rows[catalog.address_number[rows] != 0]
    counts, with_towns = Counter[str](), set[str]()
    for number, photos in Counter(catalog.address_number[rows].tolist()).items():
        address = catalog.addresses[number]
        counts[address.label] += photos
        with_towns.update([address.label] * bool(address.town))
    if not (labels := [label for label, _ in counts.most_common()]):
        return ""
    countries = list(dict.fromkeys(label.rpartition(", ")[2] for label in labels))
    parts = [label.rpartition(", ")[0] for label in labels if label in with_towns or not with_towns]
    inferred = " (inferred)" * bool(catalog.place_is_inferred[rows].all())
    if len(parts) > most or len(countries) > 1 or not all(parts):
        more = " and elsewhere" * (len(countries) > PLACES_NAMED)
        return f"{listed(countries[:PLACES_NAMED])}{more}{inferred}"
    near = "near " * any(part.startswith("near ") for part in parts)
    towns = list(dict.fromkeys(part.removeprefix("near ") for part in parts))
    return f"{near}{listed(towns)}, {countries[0]}{inferred}"


def countries(catalog: Catalog, rows: Rows) -> list[str]:
    """In the order first visited."""
    numbers = dict.fromkeys(catalog.address_number[rows].tolist())
    return list(dict.fromkeys(filter(None, (catalog.addresses[n].country_name for n in numbers))))


def when_and_where(catalog: Catalog, rows: Rows) -> str:
    return " · ".join(filter(None, [when(catalog, rows), where(catalog, rows)]))
