"""The first, the last or another in order."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.sets import SURE, PhotoSet
from photoseeker.search.units import level_of, numbers, own_events
from photoseeker.wording import count


@dataclass(frozen=True)
class Pick(Step):
    """The `n`-th photo, stop, day or trip of `source`: 1 is the first, -1 the last.

    By length, 1 is the shortest video and -1 the longest.
    """

    source: str = set_name()
    n: int = 1
    by: Literal["photo", Level, "length"] = "photo"
    count: int = 1

    vital = ("n", "by")

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        """Counts only events with a convincing photo, since one stray would shift every number."""
        source, catalog = sets[self.source], context.catalog
        if self.n == 0 or self.count < 1:
            raise InvalidStep(
                "n counts from 1 (the first) or from -1 (the last), and count from 1."
            )
        events = numbers(catalog, self.by)
        rows = source.rows
        if self.by != "length" and not catalog.is_guess[rows].all():
            rows = rows[~catalog.is_guess[rows]]
        probability = source.spread(len(catalog))[rows]
        rows = rows[probability >= min(SURE, probability.max(initial=0))]
        if self.by == "trip" and (catalog.trip[rows] != NO_EVENT).any():
            events = catalog.trip  # Days at home stand in only when there is no trip to count.
        found = own_events(events, rows)
        ordered = found if self.n > 0 else found[::-1]
        return source.keep(np.isin(events, ordered[abs(self.n) - 1 :][: self.count]))

    def phrase(self) -> str:
        if self.by == "length":
            videos = count(self.count, "video") if self.count > 1 else "video"
            place = f", from number {abs(self.n)}," * (abs(self.n) > 1)
            return (
                f"The {'shortest' if self.n > 0 else 'longest'} {videos}{place} of @{self.source}"
            )
        unit = count(self.count, self.by) if self.count > 1 else self.by
        if abs(self.n) == 1:
            return f"The {'first' if self.n > 0 else 'last'} {unit} of @{self.source}"
        return (
            f"{self.by.capitalize()} number {abs(self.n)}{' from the end' * (self.n < 0)} of "
            f"@{self.source}"
        )

    @property
    def title(self) -> str:
        return self.phrase().partition(" of @")[0]

    @property
    def rival_level(self) -> Level:
        return level_of(self.by)

    def constraints(self) -> Iterator[tuple[str, str]]:
        yield self.kind, "which one in order"
