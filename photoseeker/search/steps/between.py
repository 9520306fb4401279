"""What lies between two moments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, set_name
from photoseeker.search.plan.step import Caller, Editor, Guard, by_name
from photoseeker.search.sets import PhotoSet
from photoseeker.search.units import COUNTED_BY, level_of, numbers, own_events


@dataclass(frozen=True)
class Between(Step):
    """Everything taken between sets `a` and `b`; `inclusive` keeps their own days."""

    a: str = set_name()
    b: str = set_name()
    by: Literal["photo", Level] = "day"
    inclusive: bool = False

    required = ("by",)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        a, b, catalog = sets[self.a], sets[self.b], context.catalog
        events = np.where(catalog.lacks_day, NO_EVENT, numbers(catalog, self.by))
        ends = [own_events(events, a.rows), own_events(events, b.rows)]
        if not all(map(len, ends)):
            return PhotoSet()
        earlier, later = sorted(ends, key=lambda end: end[0])
        if self.inclusive:
            wanted = (events >= earlier[0]) & (events <= max(earlier[-1], later[-1]))
        else:
            wanted = (events > earlier[-1]) & (events < later[0])
        return PhotoSet.certain(np.flatnonzero(wanted))

    def phrase(self, call: Caller = by_name) -> str:
        ends = f", {'with' if self.inclusive else 'without'} their own {self.by}s"
        between = f"Everything between {call(self.a)} and {call(self.b)}"
        return between if self.by == "photo" else between + ends

    @property
    def rival_level(self) -> Level:
        return level_of(self.by)

    def editors(self) -> Mapping[str, Editor]:
        return {"by": COUNTED_BY, "inclusive": Editor("Keep the two ends")}

    def guards(self) -> Iterator[Guard]:
        yield Guard(self.kind, "what lies between")
