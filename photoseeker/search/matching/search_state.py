"""One search under way: each part's probabilities, updated by the vision model's verdicts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.search.context import Context
from photoseeker.search.matching.cut import Logits, cut, expected_f1_size, narrowness, sigmoid
from photoseeker.search.matching.relevance import Relevance, relevance
from photoseeker.search.scoring.reliability import Reliability
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.sets import PhotoSet, Probabilities

LEVEL_SPREAD, SLOPE_SPREAD, SCENE_SPREAD = 0.7, 0.1, 2.5
# Inside one event, CLIP is off by less.
NARROW_CALM = 0.5
# The search model is never so sure, of a photo or of presence, that verdicts cannot outweigh it.
SUREST_LOGIT, SUREST_PRESENCE = 5.0, 0.99
# From this cosine on, two photos are one to a vision model, and share a verdict.
NEAR_COPY = 0.9
LEADERS = 20
IN_PLAY, LOGIT_RANGE = 3000, (-8, 4)
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
DOUBTFUL, LEAST_GAIN = (0.02, 0.95), 0.005
SURE_OF_ABSENCE, SURE_OF_PRESENCE, PRESENCE_CHECKS = 0.04, 0.9, 3
# Below this, a model is taken to be blind to a description, and is asked no more about it.
LEAST_TRUST = 0.1
TOGETHERNESS = 0.6
SHORTLIST = 2000


def _blur(variance: Logits) -> Logits:
    """How much an uncertain logit flattens the probability."""
    return np.asarray(np.sqrt(1 + np.pi * variance / 8))


def _any_right(logits: Logits) -> float:
    return max(1e-9, float(1 - np.prod(1 - sigmoid(np.sort(logits)[-LEADERS:]))))


class Posterior:
    """CLIP's probabilities for one description, updated by verdicts and by the user's marks.

    `looks` gives the unit vectors of positions. `evidence` is log likelihood ratios.
    """

    def __init__(self, relevance: Relevance, looks: Callable[[NDArray[np.intp]], Floats]) -> None:
        self.relevance = relevance
        self._looks = looks
        self.evidence: dict[int, float] = {}
        self.nudges: Logits = np.zeros(len(relevance.logits))
        self._explained: list[Logits] = []
        # How much likelier the verdicts are than if no photo were right, as a logarithm.
        self._fit = 0.0
        self._verdicts: list[float] = []
        # The chance that the vision model is not blind to this description.
        self.trust = 1.0
        # Whether CLIP knows enough about the description to show such blindness up.
        self.shows_blindness = True
        self._reliability: Reliability | None = None

    def statement(self, position: int) -> str:
        return self.relevance.texts[int(self.relevance.wording[position])]

    def _traits(self, positions: NDArray[np.intp]) -> NDArray[np.float64]:
        """Their dot products are the prior covariance."""
        slope = SLOPE_SPREAD * self.relevance.logits[positions].clip(*LOGIT_RANGE)
        level = np.full(len(positions), LEVEL_SPREAD)
        traits = np.column_stack([level, slope, SCENE_SPREAD * self._looks(positions)])
        return traits * (1 - NARROW_CALM * narrowness(len(self.relevance.logits)))

    @cached_property
    def _state(self) -> tuple[NDArray[np.intp], NDArray[np.float64], Logits, Logits]:
        """The photos in play, their traits, and their logits' mean and variance."""
        in_play = np.sort(np.argsort(-self.relevance.logits)[:IN_PLAY])
        traits = self._traits(in_play)
        variance = (traits**2).sum(axis=1)
        logits = self.relevance.logits[in_play]
        logits = np.where(logits > 0, SUREST_LOGIT * np.tanh(logits / SUREST_LOGIT), logits)
        return in_play, traits, logits * _blur(variance), variance

    @cached_property
    def _looks_in_play(self) -> Floats:
        return self._looks(self._state[0])

    def _observe(self, position: int, weight: float) -> None:
        """Matches the mean and variance that this one photo's evidence leads to."""
        self.evidence[position] = weight
        in_play, traits, mean, variance = self._state
        index = int(np.searchsorted(in_play, position))
        if index == len(in_play) or in_play[index] != position or not weight:
            return
        for copy in in_play[self._looks_in_play @ self._looks_in_play[index] >= NEAR_COPY].tolist():
            self.evidence.setdefault(copy, weight)
        values = mean[index] + np.sqrt(variance[index]) * NODES
        fit = NODE_WEIGHTS / NODE_WEIGHTS.sum() * (1 + sigmoid(values) * np.expm1(weight))
        self._fit += np.log(fit.sum())
        new_mean = fit @ values / fit.sum()
        learned = max(0.0, variance[index] - fit @ (values - new_mean) ** 2 / fit.sum())
        shared = traits @ traits[index] - sum(part * part[index] for part in self._explained)
        shared /= variance[index]
        mean += shared * (new_mean - mean[index])
        self._explained.append(shared * np.sqrt(learned))
        variance -= self._explained[-1] ** 2

    def hear(self, position: int, verdict: float, reliability: Reliability) -> None:
        """NaN stands for a photo that could not be checked."""
        if np.isnan(verdict):
            self.evidence[position] = 0.0
            return
        self._observe(position, reliability.weight(verdict))
        self._verdicts.append(verdict)
        self._reliability = reliability
        if self.shows_blindness:
            self.trust = reliability.sees(self._verdicts, sum(self._support()))

    def _support(self) -> tuple[float, float]:
        """How well the verdicts go with something matching, and with nothing."""
        before = min(self.relevance.presence, SUREST_PRESENCE)
        return before * float(np.exp(np.clip(self._fit, -30, 30))), 1 - before

    def chances(self) -> tuple[Probabilities, float]:
        """Each photo's probability given that something matches, and the chance of that.

        As far as the vision model may be blind to the description, CLIP's own opinion stands.
        """
        unchecked = sigmoid(self.relevance.logits + self.nudges)
        if not self._reliability:  # No verdict has been heard.
            return unchecked, self.relevance.presence
        logits = self.relevance.logits.copy()
        in_play, _, mean, variance = self._state
        logits[in_play] = mean / _blur(variance)
        logits[list(self.evidence)] += list(self.evidence.values())
        present, absent = self._support()
        if_seeing = self.trust * present / (present + absent)
        if_seeing *= min(1.0, _any_right(logits) / _any_right(self.relevance.logits))
        presence = if_seeing + (1 - self.trust) * self.relevance.presence
        share = if_seeing / max(presence, 1e-30)
        presence = self._reliability.presence(self.relevance.presence, presence)
        return share * sigmoid(logits + self.nudges) + (1 - share) * unchecked, presence


class SearchState:
    """Each part of "A and B without C" is scored on its own; the parts then multiply."""

    def __init__(self, rows: Rows, wanted: list[Posterior], unwanted: list[Posterior]) -> None:
        self.rows = rows
        self.wanted = wanted
        self.unwanted = unwanted
        self.factor: Probabilities = np.ones(len(rows))

    def _parts(self) -> tuple[list[Probabilities], float]:
        parts = []
        presence = 1.0
        for posterior in self.wanted:
            probability, present = posterior.chances()
            parts.append(probability)
            presence = min(presence, present)
        for posterior in self.unwanted:
            probability, present = posterior.chances()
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

    def _most_doubtful(self) -> tuple[Posterior, int] | None:
        """The unchecked photo and part where a verdict is likeliest to change the set."""
        parts, presence = self._parts()
        joint = self._joint(parts)
        leaders = np.argsort(-joint)[:SHORTLIST]
        ranked = joint[leaders]
        first = self.wanted[0] if self.wanted and self.wanted[0].trust >= LEAST_TRUST else None
        if first and leaders[0] not in first.evidence and presence >= SURE_OF_ABSENCE:
            return first, int(leaders[0])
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
        best: tuple[float, Posterior, int] | None = None
        for posterior, part in zip([*self.wanted, *self.unwanted], parts, strict=True):
            chances = part[leaders]
            others = ranked / np.maximum(chances, 1e-9)
            gain = np.where(ranked >= edge, (1 - chances) * edge, chances * (others - edge))
            gain *= posterior.trust >= LEAST_TRUST
            gain[
                (chances < DOUBTFUL[0])
                | (chances > DOUBTFUL[1])
                | np.isin(leaders, list(posterior.evidence))
            ] = 0
            if gain.max() > (best[0] if best else LEAST_GAIN):
                best = float(gain.max()), posterior, int(leaders[np.argmax(gain)])
        return best[1:] if best else None

    def try_out(self, verifier: Verifier, marks: Mapping[int, bool]) -> None:
        """A mark tells of the statement only where that is all that the search asks."""
        for posterior in self.wanted[:1]:
            found = posterior.relevance
            is_all = len(self.wanted) + len(self.unwanted) == len(found.texts) == 1
            if len(found.texts) == 1:
                chances = found.presence * sigmoid(found.logits)
                verifier.try_out(found.texts[0], self.rows, chances, marks if is_all else {})

    def _check(self, posterior: Posterior, position: int, verifier: Verifier) -> bool:
        """Whether there was time."""
        statement = posterior.statement(position)
        verdict = verifier.verdict(self.rows[position], statement)
        if verdict is not None:
            posterior.hear(position, verdict, verifier.reliability(statement))
        return verdict is not None

    def look_closer(self, verifier: Verifier) -> None:
        """Takes in the verdicts that are known, and then asks for those that matter most."""
        parts = *self.wanted, *self.unwanted
        texts = (text for posterior in parts for text in posterior.relevance.texts)
        if not all(verifier.reliability(text).is_believed for text in texts):
            return
        for posterior in parts:
            for position in np.argsort(-posterior.relevance.logits)[:SHORTLIST].tolist():
                is_new = position not in posterior.evidence
                if is_new and verifier.has_seen(self.rows[position], posterior.statement(position)):
                    self._check(posterior, position, verifier)
        while (doubt := self._most_doubtful()) and self._check(*doubt, verifier):
            pass


def posterior_of(found: Relevance, rows: Rows, context: Context) -> Posterior:
    scorer = context.get_scorer()
    return Posterior(found, lambda positions: scorer.distinctive_vectors(rows[positions]))


def posterior_of_unwanted(context: Context, text: str, rows: Rows) -> Posterior:
    """Judged against the whole library: naming a thing to leave out does not say it is there."""
    everywhere = context.searchable({}, None)
    found = relevance(context.get_scorer(), context.labels, [text], everywhere)
    positions = np.searchsorted(everywhere, rows)
    found = replace(found, logits=found.logits[positions], wording=found.wording[positions])
    return posterior_of(found, rows, context)


def showing(text: str, rows: Rows, context: Context) -> PhotoSet:
    """Those of the embedded `rows` that a plain search for the text gives, unchecked."""
    if not len(rows):
        return PhotoSet()
    found = relevance(context.get_scorer(), context.labels, [text], rows)
    return SearchState(rows, [posterior_of(found, rows, context)], []).result()
