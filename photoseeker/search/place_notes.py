"""What to say when a place name may not have meant what the user meant."""

from photoseeker.errors import Remedy
from photoseeker.library.places.address import Place
from photoseeker.search.context import Context
from photoseeker.search.where import Located, countries_without_landmarks
from photoseeker.wording import quoted

# A smaller town that has no photos is as likely the namesake of a park or a sight.
WELL_KNOWN_PEOPLE = 100_000


def _is_obscure(place: Place) -> bool:
    is_small = place.kind == "town" and place.population < WELL_KNOWN_PEOPLE
    return is_small or place.kind in ("county", "landmark")


def is_in_doubt(located: Located | None) -> bool:
    if not (located and located.meant):
        return False
    if located.photos.any():
        return located.meant[0].kind == "landmark"
    return all(
        map(_is_obscure, [own for own in located.meant if own.is_main_name] or located.meant)
    )


def caveat(name: str, located: Located, context: Context) -> str:
    if not is_in_doubt(located):
        return ""
    place = max(located.meant, key=lambda own: (own.is_main_name, own.population))
    if located.photos.any():
        return (
            f"I do not know the border of {place.name}, so I took what lies within "
            f"{place.radius_km:g} km of its centre."
        )
    country, more = context.gazetteer.country_name(place.country), len(located.meant) > 1
    return (
        f"I took {quoted(name)} for {place.name}, {country}{', or a namesake' * more}. "
        "You may mean a place that I do not know."
    )


def ways_to_teach(name: str, context: Context) -> list[Remedy]:
    may_download = bool(countries_without_landmarks(context.catalog, context.gazetteer))
    return [Remedy("draw_place", place=name), *[Remedy("landmarks")] * may_download]
