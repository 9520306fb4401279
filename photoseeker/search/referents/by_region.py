"""Which part of a photo holds the thing that a description names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from photoseeker.events.clock import Mask, Rows
from photoseeker.search.context import Context
from photoseeker.search.sets import Referent
from photoseeker.search.text.noun_phrases import thing_named


@dataclass(frozen=True)
class ByRegion:
    clue: str
    context: Context

    def referent(self, row: int, region: tuple[float, ...] = ()) -> Referent:
        boxes = self.context.get_scorer().boxes([thing_named(self.clue)], row)
        box = region or next(iter(boxes), ())
        return Referent(row, box, tuple(other for other in boxes if other != box))

    def in_photo(self, row: int) -> Iterator[tuple[float, Referent]]:
        yield 0.0, self.referent(row)

    def all_in(self, row: int) -> list[Referent]:
        return [self.referent(row)]

    def is_in(self, referent: Referent, rows: Rows) -> Mask:
        scorer = self.context.get_scorer()
        cosines = scorer.photo_vectors(rows) @ scorer.photo_vectors(np.array([referent.row]))[0]
        return np.asarray(cosines >= scorer.calibration.least_same)

    def are_one(self, a: Referent, b: Referent) -> bool:
        scorer = self.context.get_scorer()
        first, second = scorer.photo_vectors(np.array([a.row, b.row]))
        return bool(first @ second >= scorer.calibration.surely_same)
