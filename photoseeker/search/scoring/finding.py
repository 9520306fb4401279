"""One search under way: its parts, and the vision model's verdicts."""

from dataclasses import replace

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.search.context import Context
from photoseeker.search.scoring.belief import Belief
from photoseeker.search.scoring.cut import cut, expected_f1_size, narrowness
from photoseeker.search.scoring.relevance import Relevance, relevance
from photoseeker.search.sets import PhotoSet, Probabilities

DOUBTFUL, LEAST_GAIN = (0.01, 0.95), 0.005
SURE_OF_ABSENCE, SURE_OF_PRESENCE, PRESENCE_CHECKS = 0.04, 0.9, 3
TOGETHERNESS = 0.6
SHORTLIST = 2000


class Finding:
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


def belief_in(found: Relevance, rows: Rows, context: Context) -> Belief:
    scorer = context.get_scorer()
    return Belief(found, lambda positions: scorer.distinctive_vectors(rows[positions]))


def absent_belief(context: Context, text: str, rows: Rows) -> Belief:
    """Judged against the whole library: naming a thing to leave out does not say it is there."""
    everywhere = context.searchable({}, None)
    found = relevance(context.get_scorer(), context.labels, [text], everywhere)
    positions = np.searchsorted(everywhere, rows)
    found = replace(found, logits=found.logits[positions], wording=found.wording[positions])
    return belief_in(found, rows, context)
