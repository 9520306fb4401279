"""One object, pet, person or spot, found again.

Someone whose face cannot be seen is known by their clothes, for that day only.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.originals import load_picture
from photoseeker.library.people import Person
from photoseeker.models.clip.specs import Calibration
from photoseeker.photos.regions import MIDDLE, TORSO, area, around, closer_windows, crop, widened
from photoseeker.search import people
from photoseeker.search.context import Context, Sets
from photoseeker.search.matching.close_ups import crop_vectors, margins_in_crops, suspects
from photoseeker.search.matching.cut import sigmoid
from photoseeker.search.matching.likeness import cosines, example_vectors
from photoseeker.search.plan import LOOK_IN, Caller, Editor, Guard, Step, inside, manual, set_name
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.wording import count

HUES, GREYS, LEAST_SATURATION, LEAST_LIGHT = 12, 4, 50, 45
MOST_DAYS, MOST_TRIED, COLOUR_SIDE = 3, 6, 256
# In faces. Less of the torso than this is a collar.
LEAST_TORSO = 4.0
LEAST_SHARED_COLOUR = 0.5
SHORTLIST, MAYBE, FRIENDS = 4000, 8, 3
BY_CLOTHES = 0.6
NO_FACE = "No face was found where that person is, so this goes by looks and may be wrong."
# A thing that fills less of its photo than this is looked for by its crop.
SMALL, FRAMING = 0.35, (0.07, 0.3)


def palette(picture: Image.Image, region: tuple[float, ...]) -> NDArray[np.float32]:
    """The share of each hue, and of each grey."""
    pixels = np.asarray(crop(picture, region).convert("HSV"), np.intp).reshape(-1, 3)
    hue, saturation, light = pixels.T
    is_grey = (saturation < LEAST_SATURATION) | (light < LEAST_LIGHT)
    bins = np.where(is_grey, HUES + light * GREYS // 256, (hue * HUES + 128) // 256 % HUES)
    return (np.bincount(bins, minlength=HUES + GREYS) / len(bins)).astype(np.float32)


def shared_share(a: NDArray[np.float32], b: NDArray[np.float32]) -> float:
    return float(np.minimum(a, b).sum())


def _colours(row: int, region: tuple[float, ...], context: Context) -> Floats | None:
    """Of the region's middle, since its edges are background."""
    picture = load_picture(context.library, context.catalog.ids[row], COLOUR_SIDE)
    return palette(picture, closer_windows(region)[MIDDLE]) if picture else None


def _wearing(row: int, torso: tuple[float, ...], rows: Rows, context: Context) -> list[int]:
    """A match on someone whose face was found is someone else."""
    queries = crop_vectors(context, row, (torso,))
    colours = _colours(row, torso, context)
    least = context.get_scorer().calibration.same_in_crop
    found = []
    for position, regions in list(suspects(queries, rows, context))[:MOST_TRIED]:
        other = int(rows[position])
        region = regions[0]
        with_head = (region[0], 2 * region[1] - region[3], *region[2:])
        if people.faces_at(other, with_head, context):
            continue
        theirs = _colours(other, region, context)
        if colours is None or theirs is None or shared_share(colours, theirs) < LEAST_SHARED_COLOUR:
            continue
        if (crop_vectors(context, other, regions) @ queries.T).max() >= least:
            found.append(other)
    return found


def by_clothes(person: Person, first_row: int, allowed: Rows, context: Context) -> Rows:
    """Of `allowed`. Looks on the day of `first_row`, and on a few of the person's other days."""
    catalog = context.catalog
    outfits = dict[int, tuple[int, tuple[float, ...]]]()
    rest = context.get_scorer().embedded(np.setdiff1d(allowed, context.get_people().rows(person)))
    rest = rest[~catalog.lacks_day[rest]]
    days = set(np.unique(catalog.day[rest]).tolist()) - {NO_EVENT}
    for face in sorted(person.faces, key=lambda face: -face.area):
        row = catalog.row_of[face.photo_id]
        torso = around(face.box, TORSO)
        is_clear = torso and area(torso) >= LEAST_TORSO * face.area and not catalog.lacks_day[row]
        if is_clear and catalog.day[row] in days:
            outfits.setdefault(int(catalog.day[row]), (row, torso))
    nearest = sorted(outfits, key=lambda day: abs(day - catalog.day[first_row]))[:MOST_DAYS]
    found = (_wearing(*outfits[day], rest[catalog.day[rest] == day], context) for day in nearest)
    return np.array(sorted(row for rows_alike in found for row in rows_alike), np.intp)


def margins(queries: Floats, candidates: Floats, scale: Calibration) -> Floats:
    """How far each candidate lies above the cut.

    The closest matches are nearly always the same thing, so they join the query: a back view
    that is far from the example is still near its side view. How close they are sets the cut.
    """
    direct = (candidates @ queries.T).max(axis=1)
    friends = np.argsort(-direct)[:FRIENDS]
    friends = friends[
        direct[friends]
        >= max(scale.least_same, min(scale.surely_same, direct.max() - scale.same_margin))
    ]
    through = candidates @ candidates[friends].T
    through[friends, np.arange(len(friends))] = direct[friends]
    score = (direct + through.sum(axis=1)) / (1 + len(friends))
    return np.asarray(
        score
        - np.clip(
            score.max() - scale.same_margin, scale.least_same, scale.surely_same - scale.same_margin
        )
    )


def same_thing(queries: Floats, rows: Rows, context: Context, uses_crops: bool) -> PhotoSet:
    direct = cosines(context, queries, rows)
    scale = context.get_scorer().calibration
    order = np.argsort(-direct, kind="stable")
    order = order[: max(SHORTLIST, 2 * int((direct >= scale.least_same).sum()))]
    rows, direct = rows[order], direct[order]
    margin = margins(queries, context.get_scorer().photo_vectors(rows), scale)
    if uses_crops:
        doubtful = margin < 0
        in_crops = margins_in_crops(queries, rows[doubtful], direct[doubtful], context)
        margin[doubtful] = np.maximum(margin[doubtful], in_crops)
    kept = np.flatnonzero(margin >= 0)
    kept = kept[np.argsort(rows[kept])]
    probability = sigmoid(margin[kept].astype(np.float64) / scale.softness)
    maybe = rows[(margin < 0) & (margin > -2 * scale.softness)][:MAYBE]
    return PhotoSet(rows[kept], probability, maybe, float(probability.max(initial=0)))


@dataclass(frozen=True)
class Same(Step):
    """Other photos of the very object, pet, person or spot that is in `source`."""

    source: str = set_name()
    within: str | None = set_name(default=None)
    of: Literal["thing", "person"] = "thing"
    region: tuple[float, ...] = manual(())  # Left, top, right and bottom, as fractions.
    crops: bool = manual(True)  # Also looks for it small.
    with_source: bool = manual(False)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        size = len(context.catalog)
        scope = context.scope(sets, self.within).mask(size)
        allowed = scope & ~source.mask(size)
        is_faceless = source.referent and not source.referent.people
        by_face = self.of == "person" and context.get_people().has_faces and not is_faceless
        found = (self._person if by_face else self._thing)(source, allowed, context)
        if self.of == "person" and is_faceless and context.get_people().has_faces:
            found = replace(found, note=NO_FACE)
        if not self.with_source:
            return found
        return replace(combine("union", found, source.keep(scope), size), note=found.note)

    def _person(self, source: PhotoSet, allowed: Mask, context: Context) -> PhotoSet:
        region = self.region or (source.referent.box if source.referent else ())
        if not (present := people.present(source, region, context)):
            return PhotoSet()
        found = PhotoSet.certain(context.get_people().rows(present[0])).keep(allowed)
        if context.is_trying_out or not self.crops or not len(source):
            return found
        dressed = by_clothes(present[0], int(source.ranked()[0]), np.flatnonzero(allowed), context)
        if not len(dressed):
            return found
        alike = PhotoSet(dressed, np.full(len(dressed), BY_CLOTHES))
        note = f"In {count(len(dressed))} I went by that day's clothes, since no face is seen."
        return replace(combine("union", found, alike, len(allowed)), note=note)

    def _queries(self, source: PhotoSet, context: Context) -> Floats:
        if self.region and len(source) and not source.outside:
            return crop_vectors(context, int(source.ranked()[0]), (self.region,))
        referent = source.referent
        if referent and referent.box and area(framed := widened(referent.box, *FRAMING)) < SMALL:
            return crop_vectors(context, referent.row, (framed,))
        return example_vectors(context, source)

    def _thing(self, source: PhotoSet, allowed: Mask, context: Context) -> PhotoSet:
        queries = self._queries(source, context)
        rows = context.get_scorer().embedded(np.flatnonzero(allowed))
        if not len(queries) or not len(rows):
            return PhotoSet()
        return same_thing(queries, rows, context, self.crops and not context.is_trying_out)

    def which(self, call: Caller) -> str:
        return f"{inside(self.within, call)} of the same {self.of} as {call(self.source)}".lstrip()

    def editors(self) -> Mapping[str, Editor]:
        return {"within": LOOK_IN}

    def guards(self) -> Iterator[Guard]:
        yield Guard(self.kind, f"that it is the same {self.of}")

    @property
    def uses_faces(self) -> bool:
        return self.of == "person"
