"""A fact that must be seen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.examining import Examination, Sought
from photoseeker.search.facts.findings import Unanswered
from photoseeker.search.plan import InvalidStep, Step, set_name
from photoseeker.search.plan.step import Caller, Editor, by_name
from photoseeker.search.scoring.clues import clue_strength
from photoseeker.search.scoring.standing import leading
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import quoted

LOOKED_AT, NEARLY_AS_GOOD = 3, 0.5


@dataclass(frozen=True)
class Examine(Step):
    """Answers `question` in words, from the photos of `source` that best show `subject`."""

    source: str = set_name()
    question: str = ""
    sought: Sought = "kind"
    subject: str = ""

    required = ("question", "sought")
    judges_content = tells = True

    def _best(self, source: PhotoSet, context: Context) -> Rows:
        scorer = context.get_scorer()
        if not len(rows := scorer.embedded(source.convincing())):
            return rows
        strength = clue_strength(scorer, self.subject or self.question, rows)
        strength += np.log(source.spread(len(context.catalog))[rows])
        best = leading(strength, LOOKED_AT)
        return np.asarray(rows[best[strength[best] >= strength.max() - NEARLY_AS_GOOD]])

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        if not self.question.strip():
            raise InvalidStep("examine needs a question.")
        source = sets[self.source]
        if source.outside and not len(source):
            return PhotoSet(finding=Unanswered("outside_library"))
        if not len(source) or context.is_trying_out:
            return source
        examination = Examination(context, self.question, self.subject, self.sought)
        best = self._best(source, context)
        return replace(source, finding=examination.of(best), examined=best)

    def phrase(self, call: Caller = by_name) -> str:
        return f"A close look at {call(self.source)} for {quoted(self.question)}"

    def editors(self) -> Mapping[str, Editor]:
        return {"question": Editor("The question"), "subject": Editor("About")}
