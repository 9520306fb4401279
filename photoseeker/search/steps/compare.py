"""Two occasions: which came first, and by how long."""

from dataclasses import dataclass, replace
from typing import Literal

from photoseeker.search import describe
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts import spans
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.sets import PhotoSet, combine


@dataclass(frozen=True)
class Compare(Step):
    """Answers in words: the gap in time between `a` and `b`, or their order."""

    a: str = set_name()
    b: str = set_name()
    by: Literal["gap", "order"] = "gap"
    titles: tuple[str, ...] = manual(())  # What the reply calls the two.

    vital = ("by",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        catalog, a, b = context.catalog, sets[self.a], sets[self.b]
        if not len(a) or not len(b):
            return PhotoSet()
        both = replace(combine("union", a, b, len(catalog)), evidence=min(a.evidence, b.evidence))
        visits = [spans.occasions(catalog, own.convincing(), "trip") for own in (a, b)]
        if not all(visits):
            return replace(both, finding="I cannot tell, since one of the two has no date.")
        titles = self.titles if len(self.titles) == 2 else (f"@{self.a}", f"@{self.b}")
        (early, first), (late, second) = sorted(
            zip((own[0] for own in visits), titles, strict=True), key=lambda end: end[0][0]
        )
        if early[0] == late[0]:
            return replace(both, finding="I cannot tell, since both lead to the same photo.")
        gap = spans.between(catalog, early[0], late[0])
        when, later = describe.when(catalog, early), describe.when(catalog, late)
        told = f"{gap}: from {first} ({when}) to {second} ({later})."
        if self.by == "order":
            told = f"{first[:1].upper()}{first[1:]} came first ({when}), by {gap.lower()}."
        caveat = " That counts from the first visit to each." * (max(map(len, visits)) > 1)
        return replace(both, finding=told + caveat)

    def phrase(self) -> str:
        if self.by == "order":
            return f"Which came first, @{self.a} or @{self.b}"
        return f"The time between @{self.a} and @{self.b}"
