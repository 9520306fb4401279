"""Which countries, regions, towns, people or cameras a set has, and how many photos each."""

from collections import Counter
from collections.abc import Iterable

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.people import Person
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.wording import listed

MOST_LISTED, TOWNS_NAMED = 12, 3
PLACE_FIELDS = {"countries": "country_name", "regions": "region", "towns": "town"}


def tally(catalog: Catalog, rows: Rows, what: str) -> Counter[str]:
    """In the order first met."""
    found = Counter[str]()
    if what == "cameras":
        found.update(catalog.cameras[row] for row in rows.tolist())
    else:
        for number, photos in Counter(catalog.address_number[rows].tolist()).items():
            found[getattr(catalog.addresses[number], PLACE_FIELDS[what])] += photos
    del found[""]
    return found


def names_of(found: Counter[str], what: str) -> str:
    """All of a short list, and the most photographed of a long one."""
    if len(found) < 2:
        return "".join(found)
    kept = dict(found.most_common(MOST_LISTED))
    more = [f"{len(found) - len(kept):,} more"] * (len(found) > len(kept))
    return f"{len(found):,} {what}: {listed([*(name for name in found if name in kept), *more])}"


def places(catalog: Catalog, rows: Rows) -> str:
    """As exactly as a short sentence can."""
    countries, regions, towns = (tally(catalog, rows, what) for what in PLACE_FIELDS)
    if len(countries) > 1:
        return f"In {names_of(countries, 'countries')}"
    if len(towns) > TOWNS_NAMED:
        land = [listed(list(regions))] * (0 < len(regions) <= TOWNS_NAMED) + list(countries)
        commonest = listed([town for town, _ in towns.most_common(TOWNS_NAMED)])
        return f"In {', '.join(land)}, above all {commonest}"
    where = describe.where(catalog, rows)
    region = f" ({''.join(regions)})" * (len(regions) == 1 and "".join(regions) not in where)
    where = where.replace(", ", f"{region}, ", 1) if len(towns) < 3 else where + region
    return where and (f"N{where[1:]}" if where.startswith("near ") else f"In {where}")


def people_in(context: Context, rows: Rows) -> Counter[Person]:
    ids = set(context.catalog.ids_of(rows))
    shown = (person for person in context.get_people().everyone if not person.profile.is_hidden)
    return +Counter({p: len(ids.intersection(p.photo_ids)) for p in shown})


def who_they_are(people: Iterable[Person]) -> str:
    """A face is never given a name that the user did not give."""
    names = [person.profile.name or "you" * person.profile.is_me for person in people]
    unnamed = names.count("")
    others = "someone" if unnamed == 1 else f"{unnamed:,} people"
    told = listed([*filter(None, names), *[f"{others} whom you have not named"] * bool(unnamed)])
    return told[:1].upper() + told[1:]
