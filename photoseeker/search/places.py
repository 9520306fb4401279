"""Which photos a place name covers, and what to say when it may have meant another place."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from photoseeker.errors import Remedy
from photoseeker.events.clock import Mask, Positions
from photoseeker.library.catalog import Catalog
from photoseeker.library.places.address import Place
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.library.places.name_keys import bare_key, name_key
from photoseeker.library.user.records import Area
from photoseeker.library.user.store import UserData
from photoseeker.photos.coordinates import distance_km
from photoseeker.search.context import Context
from photoseeker.search.sets import PhotoSet
from photoseeker.web import geocoding
from photoseeker.web.lookup import Lookup, Source
from photoseeker.wording import quoted

SPOT_DEGREES, KM_A_DEGREE = 0.005, 111.2
# A town within a city this many times its size is a district of it, and more tightly built.
CITY_TIMES, DISTRICT_SHARE, NEIGHBOUR_TIMES, CITY_DEGREES = 2.5, 0.6, 4, 0.3
NAMED_AFTER_KM = 50
_typed_key = lru_cache(maxsize=2**14)(bare_key)
# A smaller town that has no photos is as likely the namesake of a park or a sight.
WELL_KNOWN_PEOPLE = 100_000


@dataclass(frozen=True, eq=False)
class Located:
    """`meant` are the places that have photos; if none has, those that the name could mean."""

    photos: Mask
    meant: Sequence[Place] = ()


def _by_address(catalog: Catalog, country: str, kind: str, *names: str) -> Mask:
    fits = [a.country == country and getattr(a, kind) in names for a in catalog.addresses]
    return np.array(fits, bool)[catalog.address_number]


def _positions(catalog: Catalog, gazetteer: Gazetteer) -> Positions:
    """A photo whose town was typed stands at its centre."""
    positions = catalog.position.copy() if catalog.typed_places else catalog.position
    for typed, rows in catalog.typed_places.items():
        if len(rows := rows[np.isnan(catalog.recorded[rows, 0])]):
            town = gazetteer.typed_town(typed)
            positions[rows] = (town.lat, town.lon) if town else positions[rows]
    return positions


def _own_ground(town: Place, positions: Positions, context: Context) -> Mask:
    """A district ends at its county's edge, and where another district of its size is nearer."""
    catalog = context.catalog
    distance = distance_km(town.lat, town.lon, *positions.T)
    if not (near := distance <= town.radius_km).any():
        return near
    others = context.gazetteer.towns_around(town.lat, town.lon, CITY_DEGREES)
    others = [
        o for o in others if o.region == town.region and (o.lat, o.lon) != (town.lat, town.lon)
    ]
    cities = [
        other
        for other in others
        if other.population >= CITY_TIMES * town.population
        and distance_km(town.lat, town.lon, other.lat, other.lon) <= other.radius_km
    ]
    if not cities:
        return near
    fellows = [other for other in others if other.county == town.county]
    if town.county:
        near &= _by_address(catalog, town.country, "county", town.county)
    if any(other.population > town.population for other in fellows):
        near &= distance <= DISTRICT_SHARE * town.radius_km
    largest = max(fellows, key=lambda o: o.population, default=None)
    rows = np.flatnonzero(near)
    for other in fellows:
        is_around = other is largest and other in cities
        if not is_around and NEIGHBOUR_TIMES * other.population >= town.population:
            theirs = distance_km(other.lat, other.lon, *positions[rows].T) / other.radius_km
            near[rows] &= distance[rows] / town.radius_km <= theirs
    return near


def _in_outline(outline: object, positions: Positions, near_km: float) -> Mask:
    import shapely

    wider = shapely.buffer(outline, near_km / KM_A_DEGREE) if near_km else outline
    west, _, east, _ = shapely.bounds(wider)
    # An outline that crosses the 180th meridian goes on beyond it.
    turns = [
        turn for turn, is_needed in ((0, True), (360, east > 180), (-360, west < -180)) if is_needed
    ]
    lat, lon = positions.T
    return np.asarray(
        np.any([shapely.contains_xy(wider, lon + turn, lat) for turn in turns], axis=0)
    )


def _covered(place: Place, positions: Positions, near_km: float, context: Context) -> Mask:
    catalog = context.catalog
    if place.kind == "area":
        return _in_outline(place.outline, positions, near_km)
    if place.kind not in ("town", "landmark"):
        return _by_address(catalog, place.country, place.kind, place.name)
    distance = distance_km(place.lat, place.lon, *positions.T)
    if place.kind == "landmark":
        return np.asarray(distance <= place.radius_km + near_km)
    named = _by_address(catalog, place.country, "town", place.name)
    in_region = _by_address(catalog, place.country, "region", place.region)
    inherited = named & in_region & np.isnan(distance)
    if near_km:
        return inherited | (distance <= place.radius_km + near_km)
    on_its_ground = in_region & _own_ground(place, positions, context)
    return inherited | (named & (distance <= NAMED_AFTER_KM)) | on_its_ground


def drawn_place(name: str, user: UserData) -> str | None:
    """The id of the one with just that name, or else of one like it: "Cabin" for "the cabin"."""
    key = _typed_key(name)
    areas = user.areas.all()
    alike = [area_id for area_id, area in areas.items() if _typed_key(area.name) == key]
    return min(
        alike, key=lambda area_id: name_key(areas[area_id].name) != name_key(name), default=None
    )


def _drawn(area: Area) -> Place:
    import shapely

    parts = [
        shapely.Polygon(np.array(outline)[:, ::-1]) for outline in area.outlines if len(outline) > 2
    ]
    return Place("area", area.name, "", outline=shapely.union_all(shapely.make_valid(parts)))


def _rank(place: Place) -> tuple[bool, bool, float]:
    """A nickname counts only when no photo fits a place really called this.

    Nor does a landmark, whose extent is a guess; of those, the widest comes first.
    """
    return place.kind == "landmark", not place.is_main_name, -place.reach_km


def locate(name: str, context: Context, near_km: float = 0) -> Located | None:
    """None when no place has this name. "Portland, Maine" needs both parts to hold."""
    catalog = context.catalog
    key = bare_key(name)
    drawn = context.library.user.areas.get(drawn_place(name, context.library.user) or "")
    places = [_drawn(drawn)] if drawn else context.gazetteer.places(name)
    typed = [
        rows
        for parts, rows in catalog.typed_places.items()
        if key and key in map(_typed_key, parts)
    ]
    if not (places or typed) and "," in name:
        inner, _, outer = name.partition(",")
        a, b = locate(inner, context, near_km), locate(outer, context)
        return a and b and Located(a.photos & b.photos, a.meant)
    if not (places or typed):
        return None
    if any(place.kind == "area" and place.is_main_name for place in places):
        # A county that is called after an island or a lake has other land too.
        places = [replace(p, is_main_name=False) if p.kind == "county" else p for p in places]
    visited = {address.country for address in catalog.addresses} | {""}
    positions = _positions(catalog, context.gazetteer)
    wanted = np.zeros(len(catalog), bool)
    meant = list[Place]()
    for place in sorted(places, key=_rank):
        if meant and _rank(place) != _rank(meant[0]):
            break
        if place.country in visited or near_km:
            wanted |= (covered := _covered(place, positions, near_km, context))
            if covered.any():
                meant.append(place)
    for rows in typed:
        wanted[rows] = True
    return Located(wanted, meant if wanted.any() else sorted(places, key=_rank))


def photos_in(name: str, context: Context) -> Mask | None:
    return found.photos if (found := locate(name, context)) else None


def countries_without_landmarks(catalog: Catalog, gazetteer: Gazetteer) -> dict[str, str]:
    """The library's, most photographed first: their names by code."""
    sizes = Counter[tuple[str, str]]()
    known = gazetteer.landmarks.countries() | {""}
    for address, size in zip(
        catalog.addresses, np.bincount(catalog.address_number).tolist(), strict=False
    ):
        sizes[address.country, address.country_name] += size
    return {code: name for (code, name), size in sizes.most_common() if size and code not in known}


def mapped_place(name: str, context: Context, recalled: Lookup | None) -> PhotoSet:
    assert context.researcher
    if recalled:
        bounds = context.researcher.recalled_bounds(name, recalled)
        lookup = recalled
    else:
        bounds, lookup = context.researcher.bounds(name)
    if not bounds:
        return PhotoSet(lookup=lookup)
    (lat, lon), (south, north, west, east) = context.catalog.position.T, bounds
    width = east - west if east >= west else east - west + 360
    inside = np.abs(lat - (south + north) / 2) <= (north - south) / 2 + SPOT_DEGREES
    inside &= (lon - west + SPOT_DEGREES) % 360 <= width + 2 * SPOT_DEGREES
    credit = Source(
        "OpenStreetMap", "https://www.openstreetmap.org/copyright", "", geocoding.CREDIT
    )
    photos = PhotoSet.certain(np.flatnonzero(inside))
    return replace(photos, lookup=replace(lookup, sources=(credit,)))


def _is_obscure(place: Place) -> bool:
    is_small = place.kind == "town" and place.population < WELL_KNOWN_PEOPLE
    return is_small or place.kind in ("county", "landmark")


def is_in_doubt(located: Located | None) -> bool:
    if not (located and located.meant):
        return False
    if located.photos.any():
        return located.meant[0].kind == "landmark"
    return all(
        map(_is_obscure, [meant for meant in located.meant if meant.is_main_name] or located.meant)
    )


def caveat(name: str, located: Located, context: Context) -> str:
    if not is_in_doubt(located):
        return ""
    place = max(located.meant, key=lambda meant: (meant.is_main_name, meant.population))
    if located.photos.any():
        return (
            f"I do not know the border of {place.name}, so I took what lies within "
            f"{place.radius_km:g} km of its centre."
        )
    country = context.gazetteer.country_name(place.country)
    more = len(located.meant) > 1
    return (
        f"I took {quoted(name)} for {place.name}, {country}{', or a namesake' if more else ''}. "
        "You may mean a place that I do not know."
    )


def ways_to_teach(name: str, context: Context) -> list[Remedy]:
    may_download = bool(countries_without_landmarks(context.catalog, context.gazetteer))
    draw = Remedy("draw_place", place=name)
    return [draw, Remedy("landmarks")] if may_download else [draw]
