"""Union, intersection and difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, set_name
from photoseeker.search.sets import PhotoSet, combine

PHRASES = {
    "union": "Photos in @{} or @{}",
    "intersection": "Photos in both @{} and @{}",
    "difference": "Photos in @{} but not in @{}",
}


@dataclass(frozen=True)
class Combine(Step):
    """The union, intersection or difference of sets `a` and `b`."""

    op: Literal["union", "intersection", "difference"]
    a: str = set_name()
    b: str = set_name()

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return combine(self.op, sets[self.a], sets[self.b], len(context.catalog))

    def phrase(self) -> str:
        return PHRASES[self.op].format(self.a, self.b)

    @property
    def bounds(self) -> list[str]:
        return {"union": [], "intersection": [self.a, self.b], "difference": [self.a]}[self.op]

    @property
    def needs(self) -> list[str]:
        return self.bounds or self.inputs

    def constraints(self) -> Iterator[tuple[str, str]]:
        if self.op == "difference":
            yield "exclusion", "what to leave out"
