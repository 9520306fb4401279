"""The one place that a typed name means, for giving it to photos or to a home."""

import math
from collections.abc import Collection, Iterable
from statistics import fmean

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.places.address import Place
from photoseeker.library.places.gazetteer import CLEARLY_LARGEST, Gazetteer
from photoseeker.library.places.name_keys import bare_key
from photoseeker.library.user.records import Area, Location
from photoseeker.wording import listed, quoted

RIVALS_NAMED = 3
# In a country that the user has been to, a town counts for this many times its people.
VISITED_WEIGHT = 20


def _location(place: Place, gazetteer: Gazetteer) -> Location:
    """A town or a landmark has a point. Anything wider has only its name."""
    country = gazetteer.country_name(place.country)
    if place.kind == "town":
        return Location(place.lat, place.lon, "", place.name, place.region, country)
    if place.kind == "landmark":
        return Location(place.lat, place.lon, place.name, country=country)
    if place.kind == "area":
        centre = place.outline.representative_point()
        return Location(centre.y, centre.x, place.name)
    return Location(region="" if place.kind == "country" else place.name, country=country)


def _lies_in(place: Place, outer: Iterable[Place]) -> bool:
    return any(
        place.country == wider.country
        and (wider.kind == "country" or wider.name in (place.region, place.county))
        for wider in outer
    )


def locate(
    name: str, gazetteer: Gazetteer, areas: Iterable[Area], visited: Collection[str]
) -> Location:
    """As "Kyoto" or "Springfield, Illinois". `visited` are countries' codes. It never guesses."""
    for area in areas:
        if bare_key(area.name) == bare_key(name):
            lat, lon = map(fmean, zip(*area.outlines[0], strict=True))
            return Location(lat, lon, area.name)
    inner, *outers = (part.strip() for part in name.split(","))
    found = gazetteer.places(inner)
    for outer in outers:
        wider = [*gazetteer.places(outer), *gazetteer.places_coded(outer)]
        found = [place for place in found if _lies_in(place, wider)]
    found = [place for place in found if place.is_main_name or place.kind == "country"] or found
    if not found:
        raise PhotoSeekerError(f"I know no place called {quoted(name)}.")

    def weight(place: Place) -> float:
        """A region counts as a small city, so "Kyoto" is the city and "Texas" the state."""
        people = {"country": math.inf, "region": 50_000, "area": 50_000}.get(place.kind, 1000)
        return (place.population or people) * (VISITED_WEIGHT if place.country in visited else 1)

    found.sort(key=weight, reverse=True)
    first, *others = found
    towns = [place for place in found if place.kind == "town" and _lies_in(place, [first])]
    first = towns[0] if towns and first.kind in ("region", "county") else first
    rivals = [
        place
        for place in others
        if CLEARLY_LARGEST * weight(place) > weight(found[0])
        and not (place is first or _lies_in(first, [place]) or place.kind == "county")
    ]
    if rivals:
        names = (_location(place, gazetteer).in_full for place in [first, *rivals][:RIVALS_NAMED])
        raise PhotoSeekerError(f"Say which is meant: {listed(list(map(quoted, names)), 'or')}.")
    return _location(first, gazetteer)
