"""Which photos a place name covers."""

from dataclasses import replace

import numpy as np

from photoseeker.events.clock import Mask
from photoseeker.library.catalog import Catalog
from photoseeker.library.places.gazetteer import Gazetteer, Place
from photoseeker.photos.coordinates import distance_km
from photoseeker.search.context import Context
from photoseeker.search.sets import PhotoSet
from photoseeker.web import geocoding
from photoseeker.web.lookup import Lookup, LookupFailed, Source

SPOT_DEGREES = 0.005


def _by_address(catalog: Catalog, country: str, kind: str, name: str) -> Mask:
    fits = [a.country == country and getattr(a, kind) == name for a in catalog.addresses]
    return np.array(fits, bool)[catalog.address_number]


def _covered(catalog: Catalog, place: Place, near_km: float) -> Mask:
    if place.kind != "town":
        return _by_address(catalog, place.country, place.kind, place.name)
    distance = distance_km(place.lat, place.lon, *catalog.position.T)
    named = _by_address(catalog, place.country, "town", place.name)
    in_region = _by_address(catalog, place.country, "region", place.region)
    inherited = named & in_region & np.isnan(distance)
    if near_km:
        return inherited | (distance <= place.radius_km + near_km)
    return inherited | (named & (distance <= 50)) | (in_region & (distance <= place.radius_km))


def photos_in(catalog: Catalog, gazetteer: Gazetteer, name: str, near_km: float = 0) -> Mask | None:
    """None when no place has this name. "Portland, Maine" needs both parts to hold."""
    places = gazetteer.places(name)
    if not places and "," in name:
        inner, _, outer = name.partition(",")
        masks = photos_in(catalog, gazetteer, inner, near_km), photos_in(catalog, gazetteer, outer)
        return None if masks[0] is None or masks[1] is None else masks[0] & masks[1]
    if not places:
        return None
    visited = {address.country for address in catalog.addresses}
    wanted = np.zeros(len(catalog), bool)
    # Another town's nickname counts only when no photo fits a place really called this.
    for is_main in (True, False):
        for place in places:
            if place.is_main_name == is_main and (place.country in visited or near_km):
                wanted |= _covered(catalog, place, near_km)
        if wanted.any():
            break
    return wanted


def mapped_place(name: str, context: Context, recalled: Lookup | None) -> PhotoSet:
    assert context.researcher
    lookup, bounds = recalled or Lookup(), list[float]()
    if not context.researcher.geocoder.knows(name):
        if recalled:
            return PhotoSet(lookup=recalled)
        context.researcher.announce(f"Nominatim: {name}")
    if f"Nominatim: {name}" in context.researcher.sent:
        lookup = Lookup(sent=(f"Nominatim: {name}",))
    try:
        bounds = context.researcher.geocoder.bounds(name)
    except LookupFailed as error:
        return PhotoSet(lookup=replace(lookup, notes=(str(error),)))
    if not bounds:
        return PhotoSet(lookup=replace(lookup, notes=(f"No map has a place called {name}.",)))
    (lat, lon), (south, north, west, east) = context.catalog.position.T, bounds
    inside = np.abs(lat - (south + north) / 2) <= (north - south) / 2 + SPOT_DEGREES
    inside &= np.abs(lon - (west + east) / 2) <= (east - west) / 2 + SPOT_DEGREES
    credit = Source(
        "OpenStreetMap", "https://www.openstreetmap.org/copyright", "", geocoding.CREDIT
    )
    photos = PhotoSet.certain(np.flatnonzero(inside))
    return replace(photos, lookup=replace(lookup, sources=(credit,)))
