"""When and where a set was taken, in words."""

from collections import Counter

from photoseeker.library.catalog import Catalog, Rows
from photoseeker.wording import listed, period

PLACES_NAMED = 3


def when(catalog: Catalog, rows: Rows) -> str:
    dated = rows[~catalog.is_guess[rows]]
    return (
        period(catalog.time(dated.min()).date(), catalog.time(dated.max()).date())
        if len(dated)
        else ""
    )


def where(catalog: Catalog, rows: Rows, most: int = PLACES_NAMED) -> str:
    numbers = Counter(catalog.address_number[rows].tolist())
    counts = Counter[str]()
    for number, photos in numbers.items():
        counts[catalog.addresses[number].label] += photos
    labels = [label for label, _ in counts.most_common() if label]
    if not labels:
        return ""
    countries = list(dict.fromkeys(label.rpartition(", ")[2] for label in labels))
    if len(labels) > most or len(countries) > 1:
        return listed(countries[:PLACES_NAMED]) + (
            " and elsewhere" * (len(countries) > PLACES_NAMED)
        )
    towns = [label.rpartition(", ")[0] for label in labels]
    near = "near " * any(town.startswith("near ") for town in towns)
    inferred = " (inferred)" * bool(catalog.place_is_inferred[rows].all())
    towns = list(dict.fromkeys(town.removeprefix("near ") for town in towns))
    return f"{near}{listed(towns)}, {countries[0]}{inferred}"


def when_and_where(catalog: Catalog, rows: Rows) -> str:
    return " · ".join(filter(None, [when(catalog, rows), where(catalog, rows)]))
