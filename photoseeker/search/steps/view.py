"""The two steps that change nothing, and only have a set reported on."""

from dataclasses import dataclass

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, set_name
from photoseeker.search.plan.step import Caller, by_name
from photoseeker.search.sets import PhotoSet


@dataclass(frozen=True)
class Metadata(Step):
    """`source` again, with when and where it was taken."""

    source: str = set_name()

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return sets[self.source]

    def phrase(self, call: Caller = by_name) -> str:
        return f"When and where {call(self.source)} was taken"


@dataclass(frozen=True)
class View(Step):
    """Shows you up to 20 photos of `source`."""

    source: str = set_name()

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        return sets[self.source]

    def phrase(self, call: Caller = by_name) -> str:
        return f"A look at {call(self.source)}"
