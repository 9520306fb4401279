"""A closer look at every photo of a set."""

from collections.abc import Mapping
from dataclasses import dataclass

from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.plan.step import Caller, Editor
from photoseeker.search.scoring.cut import cut, logit, sigmoid
from photoseeker.search.scoring.finding import Finding, belief_in
from photoseeker.search.scoring.relevance import Relevance, relevance
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import quoted


@dataclass(frozen=True)
class Verify(Step):
    """Photos of `source` for which `statement`, a short description, holds on a closer look."""

    source: str = set_name()
    statement: str = ""

    required = ("statement",)
    judges_content = True

    @property
    def subjects(self) -> list[tuple[str, ...]]:
        return [(self.statement,)]

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        """With no vision model, CLIP's own opinion of the statement stands."""
        if not self.statement.strip():
            raise InvalidStep("verify needs a statement.")
        rows = context.searchable(sets, self.source)
        if not len(rows):
            return PhotoSet()
        found = relevance(context.get_scorer(), context.labels, [self.statement], rows)
        # A statement can be about things that CLIP is blind to, so every photo stays in doubt.
        prior = logit((found.presence * sigmoid(found.logits)).clip(0.15, 0.85))
        belief = belief_in(Relevance(prior, 1.0, found.texts, found.wording), rows, context)
        Finding(rows, [belief], []).look_closer(context)
        probability = belief.posterior()[0]
        return cut(rows, probability, float(probability.max() > 0.5))

    def which(self, call: Caller) -> str:
        return f"in {call(self.source)} that show {quoted(self.statement)} on a closer look"

    def editors(self) -> Mapping[str, Editor]:
        return {"statement": Editor("Statement")}
