"""Photos picked at random."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from photoseeker.search.context import Context, Sets
from photoseeker.search.picking.jury import without_archived
from photoseeker.search.plan import InvalidStep, Step, manual, set_name
from photoseeker.search.plan.step import Caller, Editor, by_name
from photoseeker.search.sets import PhotoSet


@dataclass(frozen=True)
class Sample(Step):
    """`count` photos of `source`, at random."""

    source: str = set_name()
    count: int = 1
    seed: int = manual(0)  # A closer look or a correction must not deal again.

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = without_archived(sets[self.source], context.catalog)
        if self.count < 1:
            raise InvalidStep("count must be at least 1.")
        order = np.random.default_rng(abs(self.seed)).permutation(len(context.catalog))
        chosen = source.rows[np.argsort(order[source.rows])[: self.count]]
        return source.keep(np.isin(np.arange(len(order)), chosen))

    def phrase(self, call: Caller = by_name) -> str:
        return f"{self.count:,} of {call(self.source)}, at random"

    def editors(self) -> Mapping[str, Editor]:
        return {"count": Editor("How many")}

    @property
    def title(self) -> str:
        return f"{self.count:,} at random"

    @property
    def picked_from(self) -> str:
        return self.source
