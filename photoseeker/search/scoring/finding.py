"""The steps that look at content: search and verify."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from photoseeker.library.catalog import Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep
from photoseeker.search.scoring import likeness
from photoseeker.search.scoring.belief import Belief
from photoseeker.search.scoring.cut import cut, expected_f1_size, logit, narrowness, sigmoid
from photoseeker.search.scoring.relevance import Relevance, contrast, relevance
from photoseeker.search.sets import PhotoSet, Probabilities
from photoseeker.search.steps import Search, Verify

DOUBTFUL, LEAST_GAIN = (0.01, 0.95), 0.005
SURE_OF_ABSENCE, SURE_OF_PRESENCE, PRESENCE_CHECKS = 0.04, 0.9, 3
CONTRAST_ALLOWANCE, TOGETHERNESS = 1.0, 0.6
MARK_WEIGHT, MARK_REACH, MARK_LIKENESS = 6.0, 25.0, 0.65
# People name a clue because it is something other than what they want.
CLUE_NUDGE = -1.5
SHORTLIST = 2000


class _Finding:
    """Each part of "A and B without C" is scored on its own; the parts then multiply."""

    def __init__(self, rows: Rows, wanted: list[Belief], unwanted: list[Belief]) -> None:
        self.rows, self.wanted, self.unwanted = rows, wanted, unwanted
        self.factor: Probabilities = np.ones(len(rows))

    def _parts(self) -> tuple[list[Probabilities], float]:
        parts, presence = [], 1.0
        for belief in self.wanted:
            probability, present = belief.posterior()
            parts.append(probability)
            presence = min(presence, present)
        for belief in self.unwanted:
            probability, present = belief.posterior()
            parts.append(1 - present * probability)
        return parts, presence

    def _joint(self, parts: list[Probabilities]) -> Probabilities:
        """Things that are asked for together tend to occur together, so a product is too strict."""
        wanted, unwanted = parts[: len(self.wanted)], parts[len(self.wanted) :]
        together = np.prod(wanted, axis=0) ** (TOGETHERNESS if len(wanted) > 1 else 1)
        return np.asarray(self.factor * together * np.prod(unwanted, axis=0))

    def result(self) -> PhotoSet:
        parts, presence = self._parts()
        joint = self._joint(parts)
        if self.wanted and self.unwanted:  # Everything that matched may have been ruled out.
            before, after = (1 - np.prod(1 - chances) for chances in (parts[0], joint))
            presence *= min(1.0, after / max(before, 1e-9))
        return cut(self.rows, joint, presence)

    def _most_doubtful(self) -> tuple[Belief, int] | None:
        """The unchecked photo and part where a verdict is likeliest to change the set."""
        parts, presence = self._parts()
        joint = self._joint(parts)
        leaders = np.argsort(-joint)[:SHORTLIST]
        ranked = joint[leaders]
        first = self.wanted[0] if self.wanted else None
        if first and presence < SURE_OF_PRESENCE:
            if presence < SURE_OF_ABSENCE:
                return None
            if unchecked := [p for p in leaders[:PRESENCE_CHECKS] if p not in first.evidence]:
                return first, int(unchecked[0])
            if presence < 0.2:
                return None
        edge = ranked[: expected_f1_size(ranked)].sum() / (
            expected_f1_size(ranked) + ranked.sum() + 1e-9
        )
        best: tuple[float, Belief, int] | None = None
        for belief, part in zip([*self.wanted, *self.unwanted], parts, strict=True):
            own = part[leaders]
            others = ranked / np.maximum(own, 1e-9)
            gain = np.where(ranked >= edge, (1 - own) * edge, own * (others - edge))
            gain[
                (own < DOUBTFUL[0]) | (own > DOUBTFUL[1]) | np.isin(leaders, list(belief.evidence))
            ] = 0
            if gain.max() > (best[0] if best else LEAST_GAIN):
                best = float(gain.max()), belief, int(leaders[np.argmax(gain)])
        return best[1:] if best else None

    def look_closer(self, context: Context) -> None:
        while context.verifier and (doubt := self._most_doubtful()):
            belief, position = doubt
            row, narrow = self.rows[position], narrowness(len(self.rows))
            weight = context.verifier.weight(row, belief.statement(position), "cut", narrow)
            if weight is None:
                return
            belief.observe(position, weight)

    def learn(self, context: Context) -> None:
        """A mark settles its photo, pulls look-alikes with it, and moves the cut."""
        marked = np.flatnonzero(np.isin(self.rows, list(context.marks)))
        if not len(marked) or not self.wanted:
            return
        signs = np.array([1 if context.marks[row] else -1 for row in self.rows[marked]])
        belief, looks = self.wanted[0], context.get_scorer().distinctive_vectors
        near = np.argsort(-belief.relevance.logits)[:SHORTLIST]
        similarity = looks(self.rows[near]) @ looks(self.rows[marked]).T
        pull = MARK_REACH * (similarity - MARK_LIKENESS).clip(min=0)
        belief.nudges[near] += (pull * (signs > 0)).max(axis=1) - (pull * (signs < 0)).max(axis=1)
        for position, sign in zip(marked.tolist(), signs, strict=True):
            belief.observe(position, sign * MARK_WEIGHT)


def _belief(found: Relevance, rows: Rows, context: Context) -> Belief:
    scorer = context.get_scorer()
    return Belief(found, lambda positions: scorer.distinctive_vectors(rows[positions]))


def _absent_belief(context: Context, text: str, rows: Rows) -> Belief:
    """Judged against the whole library: naming a thing to leave out does not say it is there."""
    everywhere = context.searchable({}, None)
    found = relevance(context.get_scorer(), context.labels, [text], everywhere)
    positions = np.searchsorted(everywhere, rows)
    found = replace(found, logits=found.logits[positions], wording=found.wording[positions])
    return _belief(found, rows, context)


def search(step: Search, sets: Sets, context: Context) -> PhotoSet:
    texts: Sequence[str] = [text for text in (step.text, *step.alternatives) if text.strip()]
    if not (texts or step.photos or step.without):
        raise InvalidStep("search needs text, or a set of example photos.")
    rows = context.searchable(sets, step.within)
    if step.photos:
        rows = np.setdiff1d(rows, sets[step.photos].rows)
    if not len(rows):
        return PhotoSet()
    scorer = context.get_scorer()
    parts = [part for part in (texts, *([text] for text in step.also)) if part]
    finding = _Finding(
        rows,
        [_belief(relevance(scorer, context.labels, part, rows), rows, context) for part in parts],
        [_absent_belief(context, text, rows) for text in step.without],
    )
    if step.photos:
        resemblance = likeness.resemblance(context, sets[step.photos], rows)
        if not finding.wanted and not finding.unwanted:
            return cut(rows, resemblance, min(1.0, 2 * float(resemblance.max())))
        finding.factor *= resemblance
    if step.unlike and texts:
        leaning = np.max([contrast(scorer, text, step.unlike, rows) for text in texts], axis=0)
        finding.factor *= sigmoid(leaning + CONTRAST_ALLOWANCE)
    for belief in finding.wanted:
        belief.nudges[np.isin(rows, context.scope(sets, step.within).clues)] = CLUE_NUDGE
    if step.name in context.marked_sets:
        finding.learn(context)
    finding.look_closer(context)
    return finding.result()


def verify(step: Verify, sets: Sets, context: Context) -> PhotoSet:
    """With no vision model, CLIP's own opinion of the statement stands."""
    if not step.statement.strip():
        raise InvalidStep("verify needs a statement.")
    rows = context.searchable(sets, step.source)
    if not len(rows):
        return PhotoSet()
    found = relevance(context.get_scorer(), context.labels, [step.statement], rows)
    # A statement can be about things that CLIP is blind to, so every photo stays in doubt.
    prior = logit((found.presence * sigmoid(found.logits)).clip(0.15, 0.85))
    belief = _belief(Relevance(prior, 1.0, found.texts, found.wording), rows, context)
    _Finding(rows, [belief], []).look_closer(context)
    probability = belief.posterior()[0]
    return cut(rows, probability, float(probability.max() > 0.5))
