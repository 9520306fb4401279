"""A few photos that stand for a set."""

from dataclasses import dataclass

import numpy as np

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.sets import PhotoSet

LIKED_RATING = 4


@dataclass(frozen=True)
class Best(Step):
    """The `count` best photos of `source`: the top rated, then others spread over time."""

    source: str = set_name()
    count: int = 10

    vital = ("count",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source, catalog = sets[self.source], context.catalog
        if self.count < 1:
            raise InvalidStep("count must be at least 1.")
        rating = catalog.rating[source.rows].astype(float)
        merit = rating + source.probability - catalog.is_screenshot[source.rows]
        chosen = [n for n in np.argsort(-merit, kind="stable") if rating[n] >= LIKED_RATING]
        chosen = chosen[: self.count]
        others = np.setdiff1d(np.arange(len(source)), chosen)
        if more := min(self.count - len(chosen), len(others)):
            chosen += [part[merit[part].argmax()] for part in np.array_split(others, more)]
        return source.keep(np.isin(np.arange(len(catalog)), source.rows[np.array(chosen, np.intp)]))

    def phrase(self) -> str:
        return f"The best {self.count:,} of @{self.source}, by rating and spread over time"
