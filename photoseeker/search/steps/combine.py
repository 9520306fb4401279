"""The steps that only pass sets on: combined, or as they are, to have them reported on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import EXCLUSION, Caller, Editor, Guard, Step, by_name, set_name
from photoseeker.search.sets import PhotoSet, combine

PHRASES = {
    "union": "in {} or {}",
    "intersection": "in both {} and {}",
    "difference": "in {} but not in {}",
}
CHOICES = (("union", "in either"), ("intersection", "in both"), ("difference", "in the first only"))


@dataclass(frozen=True)
class Combine(Step):
    """The union, intersection or difference of sets `a` and `b`."""

    op: Literal["union", "intersection", "difference"]
    a: str = set_name()
    b: str = set_name()

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return combine(self.op, sets[self.a], sets[self.b], len(context.catalog))

    def which(self, call: Caller) -> str:
        return PHRASES[self.op].format(call(self.a), call(self.b))

    @property
    def bounds(self) -> list[str]:
        return {"union": [], "intersection": [self.a, self.b], "difference": [self.a]}[self.op]

    @property
    def needs(self) -> list[str]:
        return self.bounds or self.inputs

    def editors(self) -> Mapping[str, Editor]:
        return {"op": Editor("Keep the photos", choices=CHOICES)}

    def guards(self) -> Iterator[Guard]:
        if self.op == "difference":
            yield EXCLUSION


@dataclass(frozen=True)
class Metadata(Step):
    """`source` again, with when and where it was taken."""

    source: str = set_name()

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return sets[self.source]

    def phrase(self, call: Caller = by_name) -> str:
        return f"When and where {call(self.source)} was taken"
