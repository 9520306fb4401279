"""One thing seen on two occasions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import DAY, NO_EVENT, Level, Mask, Numbers, Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.search.context import Context, Sets
from photoseeker.search.matching.clues import clue_strength
from photoseeker.search.matching.cut import MOST_MAYBE, sigmoid
from photoseeker.search.matching.relevance import contrast
from photoseeker.search.plan import (
    LOOK_IN,
    Caller,
    Editor,
    Guard,
    Step,
    manual,
    manual_set_name,
    set_name,
)
from photoseeker.search.recurring import pairs
from photoseeker.search.recurring.pairs import confirmed_pairs
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import listed

MOST_PAIRED, MOST_LOOKED_AT, UNCONFIRMED = 3000, 40, 0.6
FAINTER, CLOCK_WEIGHT = 2.0, 3.0
NIGHT, DAYLIGHT = "a scene at night", "a scene in daylight"
BY_LOOKS = "These only look alike: neither their places nor their details show that they are one."


def _confirmed(a: Rows, b: Rows, cosines: Floats, context: Context) -> Mask:
    """Each photo's best partner is looked at, and photos that are its twins share the verdict."""
    catalog = context.catalog
    scorer = context.get_scorer()
    holds = pairs.at_one_place(catalog, a[:, None], b)
    doubtful = cosines * ~holds
    shared_points = pairs.point_counter(context.library)
    own_looks, other_looks = scorer.photo_vectors(a), scorer.photo_vectors(b)
    best = doubtful.max(axis=1)
    partners = doubtful.argmax(axis=1)
    twin = scorer.calibration.surely_same
    looks_left = 0 if context.is_trying_out else MOST_LOOKED_AT
    for one in np.argsort(-best)[: np.count_nonzero(best)]:
        if not looks_left or holds[one, other := partners[one]]:
            continue
        looks_left -= 1
        if shared_points(catalog.ids[a[one]], catalog.ids[b[other]]) >= pairs.CONFIRMING_POINTS:
            ends = own_looks[one], other_looks[other]
            for first, second in (ends, ends[::-1]):
                holds |= np.outer(own_looks @ first >= twin, other_looks @ second >= twin)
    return holds & (cosines > 0)


def _mutual(cosines: Floats, margin: float) -> Floats:
    """Of many statues in one street, each goes with the one that it is most like."""
    best = np.maximum(cosines.max(axis=1, keepdims=True), cosines.max(axis=0))
    return np.asarray(cosines * (cosines >= best - margin))


@dataclass(frozen=True)
class Match(Step):
    """Photos of `a` and `b` that show one and the same thing on a different stop, day or trip."""

    a: str = set_name()
    b: str = set_name()
    differing: Literal[Level, "light"] = "trip"
    # What the sets were searched for, and where.
    thing: str = manual("")
    within: str | None = manual_set_name()

    required = ("differing",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        first, second = sets[self.a], sets[self.b]
        a, b = (self._side(side, sets, context) for side in (first, second))
        if not len(a) or not len(b):
            return PhotoSet()
        scale, vectors = context.get_scorer().calibration, context.get_scorer().photo_vectors
        least = pairs.least_cosine(scale)
        cosines = vectors(a) @ vectors(b).T
        cosines *= (cosines >= least) & self._differ(a[:, None], b, context)
        cosines *= np.isin(a, first.rows)[:, None] | np.isin(b, second.rows)
        score = np.zeros(len(context.catalog))
        if max(len(first), len(second)) > MOST_PAIRED:
            score[self._linked(first, second, context)] = scale.surely_same
        holds = _confirmed(a, b, cosines, context)
        is_confirmed = bool(holds.any() or score.any())
        if not is_confirmed:
            holds = cosines >= min(scale.matched, cosines.max() - scale.match_margin)
        near = np.argsort(-cosines.max(axis=1))[: np.count_nonzero(cosines.max(axis=1))]
        cosines = _mutual(cosines * holds, scale.match_margin)
        np.maximum.at(score, a, cosines.max(axis=1))
        np.maximum.at(score, b, cosines.max(axis=0))
        if not len(rows := np.flatnonzero(score)):
            return PhotoSet()
        probability = sigmoid((score[rows] - least) / scale.softness)
        probability *= 1 if is_confirmed else UNCONFIRMED
        maybe = a[near][score[a[near]] == 0][:MOST_MAYBE]
        note = "" if is_confirmed else BY_LOOKS
        return PhotoSet(rows, probability, maybe, float(probability.max()), note=note)

    def _side(self, photos: PhotoSet, sets: Sets, context: Context) -> Rows:
        """A second sighting may look too different to have made the cut for the words."""
        scorer = context.get_scorer()
        rows = [*photos.ranked(), *photos.maybe]
        if self.thing and len(photos):
            scope = context.searchable(sets, self.within)
            strength = clue_strength(scorer, self.thing, scope)
            least = max(scorer.calibration.least_clue, strength.max() - FAINTER)
            rows += scope[strength >= least].tolist()
        return scorer.embedded(np.array(list(dict.fromkeys(rows)), np.intp))[:MOST_PAIRED]

    def _linked(self, first: PhotoSet, second: PhotoSet, context: Context) -> Rows:
        """Sets too large to pair now are served by what the idle job has found."""
        a, b = confirmed_pairs(context)
        a, b, size = np.concatenate([a, b]), np.concatenate([b, a]), len(context.catalog)
        holds = first.mask(size)[a] & second.mask(size)[b] & self._differ(a, b, context)
        return np.concatenate([a[holds], b[holds]])

    def _differ(self, a: Rows, b: Rows, context: Context) -> Mask:
        one, other = self._occasions(a, context), self._occasions(b, context)
        return np.asarray((one != other) & (one != NO_EVENT) & (other != NO_EVENT))

    def _occasions(self, rows: Rows, context: Context) -> Numbers:
        catalog = context.catalog
        if self.differing == "trip" and (catalog.trip != NO_EVENT).any():
            return catalog.trip[rows]
        if self.differing != "light":
            return catalog.events(self.differing)[rows]
        lateness = np.cos(2 * np.pi * (catalog.taken[rows] % DAY) / DAY)
        lateness *= catalog.hour_is_known[rows] & ~catalog.lacks_day[rows]
        looks = contrast(context.get_scorer(), NIGHT, DAYLIGHT, rows)
        return (looks + CLOCK_WEIGHT * lateness > 0).astype(np.int64)

    @property
    def occasions(self) -> str:
        if self.differing == "light":
            return "by day and by night"
        return f"on more than one {self.differing}"

    def which(self, call: Caller) -> str:
        sets = listed([call(name) for name in dict.fromkeys([self.a, self.b])])
        return f"in {sets} that show one thing {self.occasions}"

    def guards(self) -> Iterator[Guard]:
        yield Guard(self.kind, f"that it is seen {self.occasions}")

    def editors(self) -> Mapping[str, Editor]:
        return {"within": LOOK_IN}
