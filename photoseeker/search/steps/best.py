"""A few photos that stand for a set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.search.context import Context, Sets
from photoseeker.search.picking.jury import Jury, without_archived
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.plan.step import Caller, Editor, by_name
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import count

RUNNERS_UP = 12


@dataclass(frozen=True)
class Best(Step):
    """The `count` best photos of `source`: sharp, liked, varied, and spread over its days."""

    source: str = set_name()
    count: int = 10

    required = ("count",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        whole, size = sets[self.source], len(context.catalog)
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
        jury = Jury(source, self.count, context)
        rows, twins = jury.pick(self.count)
        note = f"To make {self.count:,}, I took {count(twins, 'near-duplicate')}." * bool(twins)
        picked = source.keep(np.isin(np.arange(size), rows))
        return replace(picked, maybe=jury.runners_up((), RUNNERS_UP), note=note)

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
