"""The first, the last or another in order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.plan.step import Caller, Editor, Guard, by_name
from photoseeker.search.sets import SURE, PhotoSet
from photoseeker.search.units import COUNTED_BY, level_of, numbers, own_events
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

    required = ("n", "by")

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

    @property
    def title(self) -> str:
        if self.by == "length":
            videos = count(self.count, "video") if self.count > 1 else "video"
            place = f", from number {abs(self.n)}," if abs(self.n) > 1 else ""
            return f"The {'shortest' if self.n > 0 else 'longest'} {videos}{place}"
        if abs(self.n) == 1:
            unit = count(self.count, self.by) if self.count > 1 else self.by
            return f"The {'first' if self.n > 0 else 'last'} {unit}"
        number = f"{self.by.capitalize()} number {abs(self.n)}"
        return number if self.n >= 0 else f"{number} from the end"

    def phrase(self, call: Caller = by_name) -> str:
        return f"{self.title} of {call(self.source)}"

    @property
    def rival_level(self) -> Level:
        return level_of(self.by)

    def editors(self) -> Mapping[str, Editor]:
        return {
            "count": Editor("How many"),
            "n": Editor("Which one (−1 is the last)"),
            "by": COUNTED_BY,
        }

    def guards(self) -> Iterator[Guard]:
        yield Guard(self.kind, "which one in order")
