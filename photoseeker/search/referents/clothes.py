"""Someone whose face cannot be seen is known by their clothes, for that day only."""

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.originals import load_picture
from photoseeker.library.people import Person
from photoseeker.photos.colours import palette, shared_share
from photoseeker.photos.regions import MIDDLE, area, closer_windows
from photoseeker.search import who
from photoseeker.search.context import Context
from photoseeker.search.referents.figures import TORSO, around
from photoseeker.search.scoring.close_ups import crop_vectors, suspects

MOST_DAYS, MOST_TRIED, COLOUR_SIDE = 3, 6, 256
# In faces. Less of the torso than this is a collar.
LEAST_TORSO = 4.0
LEAST_SHARED_COLOUR = 0.5


def _colours(row: int, region: tuple[float, ...], context: Context) -> Floats | None:
    """Of the region's middle, since its edges are background."""
    picture = load_picture(context.library, context.catalog.ids[row], COLOUR_SIDE)
    return palette(picture, closer_windows(region)[MIDDLE]) if picture else None


def _wearing(row: int, torso: tuple[float, ...], rows: Rows, context: Context) -> list[int]:
    """A match on someone whose face was found is someone else."""
    queries, colours = crop_vectors(context, row, (torso,)), _colours(row, torso, context)
    least, found = context.get_scorer().calibration.same_in_crop, []
    for position, regions in list(suspects(queries, rows, context))[:MOST_TRIED]:
        other, region = int(rows[position]), regions[0]
        with_head = (region[0], 2 * region[1] - region[3], *region[2:])
        if who.faces_at(other, with_head, context):
            continue
        theirs = _colours(other, region, context)
        if colours is None or theirs is None or shared_share(colours, theirs) < LEAST_SHARED_COLOUR:
            continue
        if (crop_vectors(context, other, regions) @ queries.T).max() >= least:
            found.append(other)
    return found


def by_clothes(person: Person, first_row: int, allowed: Rows, context: Context) -> Rows:
    """Of `allowed`. Looks on the day of `first_row`, and on a few of the person's other days."""
    catalog, outfits = context.catalog, dict[int, tuple[int, tuple[float, ...]]]()
    rest = context.get_scorer().embedded(np.setdiff1d(allowed, context.get_people().rows(person)))
    rest = rest[~catalog.lacks_day[rest]]
    days = set(np.unique(catalog.day[rest]).tolist()) - {NO_EVENT}
    for face in sorted(person.faces, key=lambda face: -face.area):
        row, torso = catalog.row_of[face.photo_id], around(face.box, TORSO)
        is_clear = torso and area(torso) >= LEAST_TORSO * face.area and not catalog.lacks_day[row]
        if is_clear and catalog.day[row] in days:
            outfits.setdefault(int(catalog.day[row]), (row, torso))
    nearest = sorted(outfits, key=lambda day: abs(day - catalog.day[first_row]))[:MOST_DAYS]
    found = (_wearing(*outfits[day], rest[catalog.day[rest] == day], context) for day in nearest)
    return np.array(sorted(row for own in found for row in own), np.intp)
