"""One thing seen on two occasions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Numbers, Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, set_name
from photoseeker.search.scoring.cut import sigmoid
from photoseeker.search.scoring.relevance import contrast
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import listed

MOST_PAIRED = 3000


def _side(context: Context, photos: PhotoSet) -> Rows:
    """A second sighting may look too different to have made the cut for the words."""
    return context.get_scorer().embedded(np.concatenate([photos.ranked(), photos.maybe]))[
        :MOST_PAIRED
    ]


@dataclass(frozen=True)
class Match(Step):
    """Photos of `a` and `b` that show one and the same thing on a different stop, day or trip."""

    a: str = set_name()
    b: str = set_name()
    differing: Literal[Level, "light"] = "trip"

    vital = ("differing",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        a, b = _side(context, sets[self.a]), _side(context, sets[self.b])
        if not len(a) or not len(b):
            return PhotoSet()
        scorer = context.get_scorer()
        scale = scorer.calibration
        similarity = scorer.photo_vectors(a) @ scorer.photo_vectors(b).T
        when_a, when_b = self._occasions(a, context)[:, None], self._occasions(b, context)
        similarity[(when_a == when_b) | (when_a == NO_EVENT) | (when_b == NO_EVENT)] = 0
        similarity[~np.isin(a, sets[self.a].rows)[:, None] & ~np.isin(b, sets[self.b].rows)] = 0
        best = float(similarity.max())
        edge = max(
            scale.least_similar + scale.similar_margin,
            min(scale.matched, best - scale.match_margin),
        )
        score = np.zeros(len(context.catalog))
        np.maximum.at(score, a, similarity.max(axis=1))
        np.maximum.at(score, b, similarity.max(axis=0))
        rows = np.flatnonzero(score >= edge)
        probability = sigmoid((score[rows] - edge) / scale.softness)
        return PhotoSet(rows, probability, evidence=float(probability.max(initial=0)))

    def _occasions(self, rows: Rows, context: Context) -> Numbers:
        catalog = context.catalog
        if self.differing == "trip" and (catalog.trip != NO_EVENT).any():
            return catalog.trip[rows]
        if self.differing != "light":
            return catalog.events(self.differing)[rows]
        leaning = contrast(context.get_scorer(), "a scene at night", "a scene in daylight", rows)
        return (leaning > 0).astype(np.int64)

    def phrase(self) -> str:
        sets = listed(list(dict.fromkeys([f"@{self.a}", f"@{self.b}"])))
        when = f"on more than one {self.differing}"
        return f"Photos in {sets} that show one thing " + (
            "by day and by night" if self.differing == "light" else when
        )
