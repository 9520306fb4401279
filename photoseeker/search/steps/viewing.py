"""The steps with which a planning model looks at photos, and answers with those that it saw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import EXCLUSION, Caller, Guard, Step, by_name, manual, set_name
from photoseeker.search.sets import PhotoSet

DONE = {"keep": "kept", "drop": "dropped", "add": "added"}


@dataclass(frozen=True)
class View(Step):
    """Shows you 20 numbered photos of `source`, the surest first. `page` 2 has the next 20.

    With `near_misses`, shows those that just failed to be in it.
    """

    source: str = set_name()
    page: int = 1
    near_misses: bool = False

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return sets[self.source]

    def phrase(self, call: Caller = by_name) -> str:
        return f"A look at {'the near misses of ' if self.near_misses else ''}{call(self.source)}"


@dataclass(frozen=True)
class Choose(Step):
    """Corrects `source` by the `numbers` of photos that you saw.

    `keep` leaves only those, `drop` takes them out, and `add` puts them in.
    """

    source: str = set_name()
    act: Literal["keep", "drop", "add"] = "keep"
    numbers: tuple[int, ...] = ()
    # What the numbers stood for, which only that one question knew.
    photo_ids: tuple[str, ...] = manual(())

    required = ("act", "numbers")

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        """The user's own marks stand above the model's choice."""
        source = sets[self.source]
        before = source.spread(len(context.catalog))
        chances = np.zeros_like(before) if self.act == "keep" else before.copy()
        chances[context.catalog.rows(self.photo_ids)] = self.act != "drop"
        marked = list(context.lessons.get(self.source, ()))
        chances[marked] = before[marked]
        rows = np.flatnonzero(chances)
        maybe = source.narrowed_to(rows).maybe
        chosen = PhotoSet(rows, chances[rows], evidence=float(chances.max(initial=0)))
        return replace(chosen, maybe=maybe[~np.isin(maybe, rows)])

    def phrase(self, call: Caller = by_name) -> str:
        how_many = len(self.photo_ids) or "none"
        return f"The model looked at {call(self.source)}, and {DONE[self.act]} {how_many}"

    @property
    def bounds(self) -> list[str]:
        return [self.source]

    def guards(self) -> Iterator[Guard]:
        if self.act == "keep":
            yield Guard("target", "the photos that were kept")
        if self.act != "add":
            yield EXCLUSION
