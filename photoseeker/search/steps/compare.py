"""Two occasions: which came first, and by how long."""

from dataclasses import dataclass, replace
from typing import Literal

from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.aggregates import occasions
from photoseeker.search.facts.findings import Comparison, Occasion, Unanswered
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.plan.step import Caller, by_name
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.wording import quoted


@dataclass(frozen=True)
class Compare(Step):
    """Answers in words: the gap in time between `a` and `b`, or their order."""

    a: str = set_name()
    b: str = set_name()
    by: Literal["gap", "order"] = "gap"
    titles: tuple[str, ...] = manual(())  # What the reply calls the two.

    required = ("by",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        catalog, a, b = context.catalog, sets[self.a], sets[self.b]
        if not len(a) or not len(b):
            return PhotoSet()
        both = replace(combine("union", a, b, len(catalog)), evidence=min(a.evidence, b.evidence))
        visits = [occasions(catalog, own.convincing(), "trip") for own in (a, b)]
        if not all(visits):
            return replace(both, finding=Unanswered("undated"))
        titles = self.titles
        if len(titles) != 2:
            titles = tuple(quoted(name.replace("_", " ")) for name in (self.a, self.b))
        ends = (Occasion(title, rows[0]) for title, rows in zip(titles, visits, strict=True))
        earlier, later = sorted(ends, key=lambda end: end.rows[0])
        if earlier.rows[0] == later.rows[0]:
            return replace(both, finding=Unanswered("one_photo"))
        was_repeated = max(map(len, visits)) > 1
        return replace(both, finding=Comparison(self.by, earlier, later, was_repeated))

    def phrase(self, call: Caller = by_name) -> str:
        if self.by == "order":
            return f"Which came first, {call(self.a)} or {call(self.b)}"
        return f"The time between {call(self.a)} and {call(self.b)}"
