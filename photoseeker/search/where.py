"""Which photos a place name covers."""

import numpy as np

from photoseeker.library.catalog import Catalog, Mask
from photoseeker.library.places.gazetteer import Gazetteer, Place
from photoseeker.photos.coordinates import distance_km


def _by_address(catalog: Catalog, country: str, kind: str, name: str) -> Mask:
    fits = [a.country == country and getattr(a, kind) == name for a in catalog.addresses]
    return np.array(fits, bool)[catalog.address_number]


def _covered(catalog: Catalog, place: Place, near_km: float) -> Mask:
    if place.kind != "town":
        return _by_address(catalog, place.country, place.kind, place.name)
    distance = distance_km(place.lat, place.lon, *catalog.position.T)
    if near_km:
        return distance <= place.radius_km + near_km
    named = _by_address(catalog, place.country, "town", place.name) & (distance <= 50)
    in_region = _by_address(catalog, place.country, "region", place.region)
    return named | (in_region & (distance <= place.radius_km))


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
