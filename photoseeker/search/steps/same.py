"""One object, pet, person or spot, found again."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.library.catalog import Rows
from photoseeker.library.vectors import Floats
from photoseeker.photos.regions import WINDOWS, closer_windows, crop, square
from photoseeker.search import who
from photoseeker.search.attachment import DETAIL_SIDE
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.scoring.cut import sigmoid
from photoseeker.search.scoring.likeness import SOFTNESS, cosines, example_vectors
from photoseeker.search.scoring.verifier import load_image
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import photos_of

# Cosines between photos.
FLOOR, SURE, BELOW_BEST, FRIENDS = 0.74, 0.93, 0.07, 3
# The best of many crops resembles anything of its kind, so it has a higher bar than a photo.
CROP_MATCH, CROP_GAIN, WORTH_CROPPING, WORTH_ZOOMING = 0.80, 0.06, 0.45, 0.70
SHORTLIST, CROPPED, MAYBE = 500, 12, 8


def region_vectors(context: Context, row: int, regions: tuple[tuple[float, ...], ...]) -> Floats:
    """Computed when first asked for, and kept: cropping every photo would slow indexing tenfold."""
    encoder, cache = context.get_scorer().encoder, context.library.verdicts
    key = f"{encoder.name}|{context.catalog.ids[row]}|{regions}"
    if (stored := cache.crops(key)) is None:
        context.check_cancelled()
        picture = load_image(context.library, context.catalog, row, DETAIL_SIDE)
        if picture is None:
            return context.get_scorer().photo_vectors(np.array([row]))
        squares = [square(crop(picture, region), encoder.image_side) for region in regions]
        stored = encoder.embed_pixels(np.stack(squares)).astype("<f2").tobytes()
        cache.save_crops(key, stored)
    return np.frombuffer(stored, "<f2").reshape(len(regions), -1).astype(np.float32)


def margins(queries: Floats, candidates: Floats) -> Floats:
    """How far each candidate lies above the cut.

    The closest matches are nearly always the same thing, so they join the query: a back view
    that is far from the example is still near its side view. How close they are sets the cut.
    """
    direct = (candidates @ queries.T).max(axis=1)
    friends = np.argsort(-direct)[:FRIENDS]
    friends = friends[direct[friends] >= max(FLOOR, min(SURE, direct.max() - BELOW_BEST))]
    through = candidates @ candidates[friends].T
    through[friends, np.arange(len(friends))] = direct[friends]
    score = (direct + through.sum(axis=1)) / (1 + len(friends))
    return np.asarray(score - np.clip(score.max() - BELOW_BEST, FLOOR, SURE - BELOW_BEST))


def _best_crop(queries: Floats, row: int, direct: float, context: Context) -> float:
    """The thing itself matches better the closer one looks; a look-alike does not."""
    found = (region_vectors(context, row, WINDOWS) @ queries.T).max(axis=1)
    best = float(found.max())
    if best - direct < CROP_GAIN:  # The photo is all subject already.
        return 0.0
    if WORTH_ZOOMING <= best < CROP_MATCH:
        closer = region_vectors(context, row, closer_windows(WINDOWS[int(found.argmax())]))
        best = max(best, float((closer @ queries.T).max()))
    return best


def _same_thing(queries: Floats, rows: Rows, context: Context, uses_crops: bool) -> PhotoSet:
    direct = cosines(context, queries, rows)
    order = np.argsort(-direct, kind="stable")
    order = order[: max(SHORTLIST, 2 * int((direct >= FLOOR).sum()))]
    rows, direct = rows[order], direct[order]
    margin = margins(queries, context.get_scorer().photo_vectors(rows))
    doubtful = np.flatnonzero((margin < 0) & (direct >= WORTH_CROPPING))
    for position in doubtful[: CROPPED * uses_crops]:
        best = _best_crop(queries, rows[position], direct[position], context)
        margin[position] = max(margin[position], best - CROP_MATCH)
    kept = np.flatnonzero(margin >= 0)
    kept = kept[np.argsort(rows[kept])]
    probability = sigmoid(margin[kept].astype(np.float64) / SOFTNESS)
    maybe = rows[(margin < 0) & (margin > -2 * SOFTNESS)][:MAYBE]
    return PhotoSet(rows[kept], probability, maybe, float(probability.max(initial=0)))


@dataclass(frozen=True)
class Same(Step):
    """Other photos of the very object, pet, person or spot that is in `source`.

    `region` is left, top, right and bottom as fractions. `crops` also looks for it small.
    """

    source: str = set_name()
    within: str | None = set_name(default=None)
    of: Literal["thing", "person"] = "thing"
    region: tuple[float, ...] = manual(())
    crops: bool = manual(True)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source, size = sets[self.source], len(context.catalog)
        allowed = context.scope(sets, self.within).mask(size) & ~source.mask(size)
        if self.of == "person" and context.get_people().everyone:
            return who.same_person(source, self.region, context).keep(allowed)
        if self.region and len(source) and not source.outside:
            queries = region_vectors(context, int(source.ranked()[0]), (self.region,))
        else:
            queries = example_vectors(context, source)
        rows = context.get_scorer().embedded(np.flatnonzero(allowed))
        if not len(queries) or not len(rows):
            return PhotoSet()
        return _same_thing(queries, rows, context, self.crops)

    def phrase(self) -> str:
        return f"{photos_of(self.within)} of the same {self.of} as @{self.source}"

    @property
    def uses_faces(self) -> bool:
        return self.of == "person"
