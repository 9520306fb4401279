"""One search under way: each part's probabilities, updated by the vision model's verdicts."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.search.context import Context
from photoseeker.search.matching.cut import Logits, cut, expected_f1_size, narrowness, sigmoid
from photoseeker.search.matching.relevance import Relevance, relevance
from photoseeker.search.sets import PhotoSet, Probabilities

LEVEL_SPREAD, SLOPE_SPREAD, SCENE_SPREAD = 0.7, 0.1, 2.5
# Inside one event, CLIP is off by less.
NARROW_CALM = 0.5
# Where nothing matches, the model still says yes to a look-alike now and then.
ABSENT_OFFSET = -3.0
# What it cannot see in one photo (a faint rainbow) it cannot see in the next, so noes add up to
# no more than this against presence.
MOST_DOUBT = 0.5
IN_PLAY, LOGIT_RANGE = 3000, (-8, 4)
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
DOUBTFUL, LEAST_GAIN = (0.01, 0.95), 0.005
SURE_OF_ABSENCE, SURE_OF_PRESENCE, PRESENCE_CHECKS = 0.04, 0.9, 3
TOGETHERNESS = 0.6
SHORTLIST = 2000


def _blur(variance: Logits) -> Logits:
    """How much an uncertain logit flattens the probability."""
    return np.asarray(np.sqrt(1 + np.pi * variance / 8))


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
        self._fit_if_present = self._fit_if_absent = 0.0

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
        return in_play, traits, self.relevance.logits[in_play] * _blur(variance), variance

    def observe(self, position: int, weight: float) -> None:
        """Matches the mean and variance that this one photo's evidence leads to."""
        self.evidence[position] = weight
        in_play, traits, mean, variance = self._state
        index = int(np.searchsorted(in_play, position))
        if index == len(in_play) or in_play[index] != position:
            return
        values = mean[index] + np.sqrt(variance[index]) * NODES
        fit = NODE_WEIGHTS / NODE_WEIGHTS.sum() * (1 + sigmoid(values) * np.expm1(weight))
        self._fit_if_present += np.log(fit.sum())
        look_alike = sigmoid(self.relevance.logits[position] + ABSENT_OFFSET)
        self._fit_if_absent += np.log1p(look_alike * np.expm1(weight))
        new_mean = fit @ values / fit.sum()
        learned = max(0.0, variance[index] - fit @ (values - new_mean) ** 2 / fit.sum())
        shared = traits @ traits[index] - sum(part * part[index] for part in self._explained)
        shared /= variance[index]
        mean += shared * (new_mean - mean[index])
        self._explained.append(shared * np.sqrt(learned))
        variance -= self._explained[-1] ** 2

    def chances(self) -> tuple[Probabilities, float]:
        """Each photo's probability given that something matches, and the chance of that."""
        logits = self.relevance.logits.copy()
        presence = self.relevance.presence
        if self.evidence:
            in_play, _, mean, variance = self._state
            logits[in_play] = mean / _blur(variance)
            logits[list(self.evidence)] += list(self.evidence.values())
            against = np.exp(np.clip(self._fit_if_absent - self._fit_if_present, -30, MOST_DOUBT))
            presence = float(presence / (presence + (1 - presence) * against))
        return sigmoid(logits + self.nudges), presence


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
        best: tuple[float, Posterior, int] | None = None
        for posterior, part in zip([*self.wanted, *self.unwanted], parts, strict=True):
            chances = part[leaders]
            others = ranked / np.maximum(chances, 1e-9)
            gain = np.where(ranked >= edge, (1 - chances) * edge, chances * (others - edge))
            gain[
                (chances < DOUBTFUL[0])
                | (chances > DOUBTFUL[1])
                | np.isin(leaders, list(posterior.evidence))
            ] = 0
            if gain.max() > (best[0] if best else LEAST_GAIN):
                best = float(gain.max()), posterior, int(leaders[np.argmax(gain)])
        return best[1:] if best else None

    def look_closer(self, context: Context) -> None:
        while context.verifier and (doubt := self._most_doubtful()):
            posterior, position = doubt
            row = self.rows[position]
            narrow = narrowness(len(self.rows))
            weight = context.verifier.weight(row, posterior.statement(position), "cut", narrow)
            if weight is None:
                return
            posterior.observe(position, weight)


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
