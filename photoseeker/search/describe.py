"""When and where a set was taken, in words."""

from collections import Counter

from photoseeker.events.clock import Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.wording import listed, period

PLACES_NAMED = 3


def when(catalog: Catalog, rows: Rows) -> str:
    days = catalog.day[rows[~catalog.is_guess[rows]]]
    return period(date_of(days.min()), date_of(days.max())) if len(days) else ""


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
