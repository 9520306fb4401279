"""The steps that find every photo which shows something."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from photoseeker.search.context import Context, Sets
from photoseeker.search.matching import likeness
from photoseeker.search.matching.cut import cut, logit, sigmoid
from photoseeker.search.matching.relevance import Relevance, contrast, relevance
from photoseeker.search.matching.search_state import (
    SearchState,
    posterior_of,
    posterior_of_unwanted,
)
from photoseeker.search.plan import (
    EXCLUSION,
    LOOK_IN,
    Caller,
    Editor,
    Guard,
    InvalidStep,
    Step,
    inside,
    set_name,
)
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import heading, listed, quoted

CONTRAST_ALLOWANCE = 1.0
# People name a clue because it is something other than what they want.
CLUE_NUDGE = -1.5


@dataclass(frozen=True)
class Search(Step):
    """All photos that show `text` (or any of `alternatives`), `also` and not `without`.

    `unlike` is a look to contrast with; `photos` is a set of examples.
    """

    text: str = ""
    within: str | None = set_name(default=None)
    alternatives: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    unlike: str = ""
    photos: str | None = set_name(default=None)

    required = ("text",)
    judges_content = True

    @property
    def _wordings(self) -> tuple[str, ...]:
        return tuple(text for text in (self.text, *self.alternatives) if text.strip())

    @property
    def subjects(self) -> list[tuple[str, ...]]:
        return [part for part in (self._wordings, *((text,) for text in self.also)) if part]

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        texts = self._wordings
        if not (texts or self.photos or self.without):
            raise InvalidStep("search needs text, or a set of example photos.")
        rows = context.searchable(sets, self.within)
        if self.photos:
            rows = np.setdiff1d(rows, sets[self.photos].rows)
        if not len(rows):
            return PhotoSet()
        scorer = context.get_scorer()
        state = SearchState(
            rows,
            [
                posterior_of(relevance(scorer, context.labels, part, rows), rows, context)
                for part in self.subjects
            ],
            [posterior_of_unwanted(context, text, rows) for text in self.without],
        )
        if self.photos:
            resemblance = likeness.resemblance(context, sets[self.photos], rows)
            if not state.wanted and not state.unwanted:
                return cut(rows, resemblance, min(1.0, 2 * float(resemblance.max())))
            state.factor *= resemblance
        if self.unlike and texts:
            leaning = np.max([contrast(scorer, text, self.unlike, rows) for text in texts], axis=0)
            state.factor *= sigmoid(leaning + CONTRAST_ALLOWANCE)
        for posterior in state.wanted:
            posterior.nudges[np.isin(rows, context.scope(sets, self.within).clues)] = CLUE_NUDGE
        if context.verifier:
            is_plain = not (self.photos or self.unlike)
            state.try_out(context.verifier, context.lessons.get(self.name, {}) if is_plain else {})
            state.look_closer(context.verifier)
        return state.result()

    def which(self, call: Caller) -> str:
        parts = [
            inside(self.within, call),
            self.text and f"that show {quoted(self.text, *self.alternatives)}",
            self.also and f"and also {quoted(*self.also, joint='and')}",
            self.photos and f"that look like {call(self.photos)}",
            self.without and f"without {quoted(*self.without)}",
            self.unlike and f"rather than {quoted(self.unlike)}",
        ]
        return " ".join(str(part) for part in parts if part)

    @property
    def title(self) -> str:
        shown = listed([listed(self._wordings, "or"), *self.also]) if self._wordings else ""
        return heading(shown or ("Photos like it" if self.photos else "The rest"))

    def editors(self) -> Mapping[str, Editor]:
        return {
            "text": Editor("Photos that show"),
            "alternatives": Editor("Or (comma-separated)"),
            "also": Editor("And also"),
            "without": Editor("Without"),
            "unlike": Editor("Rather than"),
            "within": LOOK_IN,
        }

    def guards(self) -> Iterator[Guard]:
        if self.unlike or self.without:
            yield EXCLUSION
        for text in filter(None, (self.text, *self.alternatives, *self.also)):
            yield Guard("target", f"the subject {quoted(text)}", text)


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
        chances = found.presence * sigmoid(found.logits)
        # A statement can be about things that CLIP is blind to, so every photo stays in doubt.
        prior = logit(chances.clip(0.15, 0.85))
        posterior = posterior_of(Relevance(prior, 1.0, found.texts, found.wording), rows, context)
        posterior.shows_blindness = False
        if context.verifier:
            context.verifier.try_out(self.statement, rows, chances, {})
            SearchState(rows, [posterior], []).look_closer(context.verifier)
        probability = posterior.chances()[0]
        return cut(rows, probability, float(probability.max() > 0.5))

    def which(self, call: Caller) -> str:
        return f"in {call(self.source)} that show {quoted(self.statement)} on a closer look"

    def editors(self) -> Mapping[str, Editor]:
        return {"statement": Editor("Statement")}

    def guards(self) -> Iterator[Guard]:
        yield Guard("target", f"the subject {quoted(self.statement)}", self.statement)
