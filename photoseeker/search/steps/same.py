"""One object, pet, person or spot, found again."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.models.clip.calibration import Calibration
from photoseeker.search import who
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.scoring.close_ups import crop_vectors, margins_in_crops
from photoseeker.search.scoring.cut import sigmoid
from photoseeker.search.scoring.likeness import cosines, example_vectors
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import photos_of

SHORTLIST, MAYBE, FRIENDS = 4000, 8, 3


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
    direct, scale = cosines(context, queries, rows), context.get_scorer().calibration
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

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source, size = sets[self.source], len(context.catalog)
        allowed = context.scope(sets, self.within).mask(size) & ~source.mask(size)
        if self.of == "person" and context.get_people().everyone:
            return who.same_person(source, self.region, context).keep(allowed)
        if self.region and len(source) and not source.outside:
            queries = crop_vectors(context, int(source.ranked()[0]), (self.region,))
        else:
            queries = example_vectors(context, source)
        rows = context.get_scorer().embedded(np.flatnonzero(allowed))
        if not len(queries) or not len(rows):
            return PhotoSet()
        return same_thing(queries, rows, context, self.crops)

    def phrase(self) -> str:
        return f"{photos_of(self.within)} of the same {self.of} as @{self.source}"

    @property
    def uses_faces(self) -> bool:
        return self.of == "person"
