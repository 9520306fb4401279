"""The steps that pick a few photos of a set: by their order, by their quality, or at random."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search.best_of import BestPicker, without_archived
from photoseeker.search.context import Context, Sets
from photoseeker.search.dates import COUNTED_BY, Each, level_of, numbers, own_events
from photoseeker.search.plan import (
    Caller,
    Editor,
    Guard,
    InvalidStep,
    Step,
    by_name,
    manual,
    manual_set_name,
    set_name,
)
from photoseeker.search.sets import SURE, PhotoSet
from photoseeker.wording import count

RUNNERS_UP = 12


def _only(rows: Rows, source: PhotoSet, catalog: Catalog) -> PhotoSet:
    return source.keep(np.isin(np.arange(len(catalog)), rows))


def _groups(source: PhotoSet, each: Each | None, catalog: Catalog) -> list[PhotoSet]:
    """The photos of each day, month, year or trip; with no `each`, all as one."""
    if not each:
        return [source]
    events = catalog.trip if each == "trip" else numbers(catalog, each)
    return [source.keep(events == event) for event in own_events(events, source.rows)]


def _joined(picks: list[Rows]) -> Rows:
    return np.concatenate([np.empty(0, np.intp), *picks])


def of_each(each: Each | None) -> str:
    return f" of each {each}" if each else ""


@dataclass(frozen=True)
class Pick(Step):
    """The `n`-th photo, stop, day or trip of `source`: 1 is the first, -1 the last.

    By length, 1 is the shortest video and -1 the longest.
    """

    source: str = set_name()
    n: int = 1
    by: Literal["photo", Level, "length"] = "photo"
    count: int = 1
    each: Each | None = manual(None)

    required = ("n", "by")

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        catalog = context.catalog
        if self.n == 0 or self.count < 1:
            raise InvalidStep(
                "n counts from 1 (the first) or from -1 (the last), and count from 1."
            )
        picks = [self._of(group, catalog) for group in _groups(source, self.each, catalog)]
        return _only(_joined(picks), source, catalog)

    def _of(self, source: PhotoSet, catalog: Catalog) -> Rows:
        """Counts only events with a convincing photo, since one stray would shift every number."""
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
        return np.flatnonzero(np.isin(events, ordered[abs(self.n) - 1 :][: self.count]))

    @property
    def title(self) -> str:
        if self.by == "length":
            videos = count(self.count, "video") if self.count > 1 else "video"
            place = f", from number {abs(self.n)}," if abs(self.n) > 1 else ""
            return f"The {'shortest' if self.n > 0 else 'longest'} {videos}{place}"
        unit = "occasion" if self.by == "stop" else self.by
        if abs(self.n) == 1:
            units = count(self.count, unit) if self.count > 1 else unit
            return f"The {'first' if self.n > 0 else 'last'} {units}{of_each(self.each)}"
        number = f"{unit.capitalize()} number {abs(self.n)}"
        return (number if self.n >= 0 else f"{number} from the end") + of_each(self.each)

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


def _best(source: PhotoSet, wanted: int, context: Context, share: float = 1.0) -> Rows:
    """Rival readings need only to know that there are enough."""
    if len(source) <= wanted or context.is_trying_out:
        return np.sort(source.ranked()[:wanted])
    return BestPicker(source, wanted, context, share=share).pick(wanted)[0]


@dataclass(frozen=True)
class Best(Step):
    """The `count` best photos of `source`: sharp, liked, varied, and spread over its days."""

    source: str = set_name()
    count: int = 10
    each: Each | None = manual(None)
    # For changing earlier picks: those that stay, of which half of those in `fewer` go all the
    # same; those that come on top of the count; and those that no gap is filled from.
    keeping: str | None = manual_set_name()
    fewer: str | None = manual_set_name()
    adding: str | None = manual_set_name()
    avoiding: str | None = manual_set_name()

    required = ("count",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        whole = sets[self.source]
        catalog = context.catalog
        source = without_archived(whole, catalog)
        if self.count < 1:
            raise InvalidStep("count must be at least 1.")
        if self.keeping:
            return self._changed(source, sets, context)
        if self.each:
            groups = _groups(source, self.each, catalog)
            picks = [_best(group, self.count, context, 1 / len(groups)) for group in groups]
            return _only(_joined(picks), source, catalog)
        if len(source) <= self.count:
            notes = []
            if 0 < len(source) < self.count:
                verb = "is" if len(source) == 1 else "are"
                notes.append(f"There {verb} only {count(len(source))} to pick.")
            if archived := len(whole) - len(source):
                notes.append(f"I passed over {count(archived, 'archived photo')}.")
            return replace(source, note=" ".join(notes))
        if context.is_trying_out:
            return _only(_best(source, self.count, context), source, catalog)
        picker = BestPicker(source, self.count, context)
        rows, twins = picker.pick(self.count)
        note = f"To make {self.count:,}, I took {count(twins, 'near-duplicate')}." if twins else ""
        picked = _only(rows, source, catalog)
        return replace(picked, maybe=picker.runners_up((), RUNNERS_UP), note=note)

    def _changed(self, source: PhotoSet, sets: Sets, context: Context) -> PhotoSet:
        catalog = context.catalog
        kept, fewer, adding, avoiding = (
            sets[name].rows if name else np.empty(0, np.intp)
            for name in (self.keeping, self.fewer, self.adding, self.avoiding)
        )
        too_many = np.intersect1d(kept, fewer)
        staying = _best(PhotoSet.certain(too_many), len(too_many) // 2, context)
        kept = np.union1d(np.setdiff1d(kept, too_many), staying)
        kept = _best(PhotoSet.certain(kept), self.count, context)
        spare = _only(np.setdiff1d(source.rows, np.union1d(avoiding, too_many)), source, catalog)
        picker = BestPicker(spare, self.count, context, kept.tolist())
        picker.keep(kept.tolist())
        rows, _ = picker.pick(self.count)
        notes = []
        if len(rows) < self.count:
            notes.append(f"There are too few photos left to make {self.count:,}.")
        if self.adding and not len(adding):
            notes.append("I found no such photo to add.")
        if self.fewer and not len(too_many):
            notes.append("None of the picks shows that.")
        picked = PhotoSet.certain(np.union1d(rows, adding))
        runners_up = picker.runners_up((), RUNNERS_UP)
        return replace(picked, maybe=runners_up[~np.isin(runners_up, adding)], note=" ".join(notes))

    def phrase(self, call: Caller = by_name) -> str:
        best = f"The best {self.count:,}{of_each(self.each)} of {call(self.source)}"
        if self.keeping:
            return f"{best}, keeping to the earlier picks{self.changes(call)}"
        return f"{best}: sharp and varied, with any favourites first"

    def changes(self, call: Caller) -> str:
        """What follows its other words, for earlier picks that were changed."""
        fewer = f", with fewer {call(self.avoiding)}" if self.avoiding else ""
        return f"{fewer}, plus {call(self.adding)}" if self.adding else fewer

    def editors(self) -> Mapping[str, Editor]:
        return {"count": Editor("How many")}

    @property
    def title(self) -> str:
        best = f"The best {self.count:,}" if self.count > 1 else "The best one"
        return best + of_each(self.each) + (", and more" if self.adding else "")

    @property
    def needs(self) -> list[str]:
        return [self.source]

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
    each: Each | None = manual(None)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = without_archived(sets[self.source], context.catalog)
        if self.count < 1:
            raise InvalidStep("count must be at least 1.")
        order = np.random.default_rng(abs(self.seed)).permutation(len(context.catalog))
        groups = _groups(source, self.each, context.catalog)
        picks = [group.rows[np.argsort(order[group.rows])[: self.count]] for group in groups]
        return _only(_joined(picks), source, context.catalog)

    def phrase(self, call: Caller = by_name) -> str:
        return f"{self.count:,}{of_each(self.each)} of {call(self.source)}, at random"

    def editors(self) -> Mapping[str, Editor]:
        return {"count": Editor("How many")}

    @property
    def title(self) -> str:
        return f"{self.count:,}{of_each(self.each)} at random"

    @property
    def picked_from(self) -> str:
        return self.source
