"""The steps that pick a few photos of a set: by their order, by their quality, or at random."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level
from photoseeker.search.best_of import BestPicker, without_archived
from photoseeker.search.context import Context, Sets
from photoseeker.search.dates import COUNTED_BY, level_of, numbers, own_events
from photoseeker.search.plan import (
    Caller,
    Editor,
    Guard,
    InvalidStep,
    Step,
    by_name,
    manual,
    set_name,
)
from photoseeker.search.sets import SURE, PhotoSet
from photoseeker.wording import count

RUNNERS_UP = 12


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
        source = sets[self.source]
        catalog = context.catalog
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
        if self.by in ("stop", "day") and not catalog.is_guess[rows].any():
            # A scan of 1987 is in no event, and may still be the first: its date stands for one.
            dates = np.unique(catalog.taken, return_inverse=True)[1]
            events = np.where(events == NO_EVENT, NO_EVENT - 1 - dates, events)
            found = events[rows[np.sort(np.unique(events[rows], return_index=True)[1])]]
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


@dataclass(frozen=True)
class Best(Step):
    """The `count` best photos of `source`: sharp, liked, varied, and spread over its days."""

    source: str = set_name()
    count: int = 10

    required = ("count",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        whole = sets[self.source]
        size = len(context.catalog)
        source = without_archived(whole, context.catalog)
        if self.count < 1:
            raise InvalidStep("count must be at least 1.")
        if len(source) <= self.count:
            notes = []
            if 0 < len(source) < self.count:
                verb = "is" if len(source) == 1 else "are"
                notes.append(f"There {verb} only {count(len(source))} to pick.")
            if archived := len(whole) - len(source):
                notes.append(f"I passed over {count(archived, 'archived photo')}.")
            return replace(source, note=" ".join(notes))
        if context.is_trying_out:  # Rival readings need only to know that there are enough.
            return source.keep(np.isin(np.arange(size), source.ranked()[: self.count]))
        picker = BestPicker(source, self.count, context)
        rows, twins = picker.pick(self.count)
        note = f"To make {self.count:,}, I took {count(twins, 'near-duplicate')}." if twins else ""
        picked = source.keep(np.isin(np.arange(size), rows))
        return replace(picked, maybe=picker.runners_up((), RUNNERS_UP), note=note)

    def phrase(self, call: Caller = by_name) -> str:
        return f"The best {self.count:,} of {call(self.source)}: sharp, liked and varied"

    def editors(self) -> Mapping[str, Editor]:
        return {"count": Editor("How many")}

    @property
    def title(self) -> str:
        return f"The best {self.count:,}" if self.count > 1 else "The best one"

    @property
    def picked_from(self) -> str:
        return self.source

    @property
    def bounds(self) -> list[str]:
        return [self.source]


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
