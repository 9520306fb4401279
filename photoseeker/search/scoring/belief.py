"""CLIP's probabilities for one description, updated by verdicts and by the user's marks.

CLIP ranks well, but for each description it is off in ways that photos share: in level, in
steepness, and for a kind of scene (chairs turn out to be in kitchens). That error is a Gaussian
process, so evidence on a few photos moves the ones that nobody looked at.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.index.vectors import Floats
from photoseeker.search.scoring.cut import Logits, narrowness, sigmoid
from photoseeker.search.scoring.relevance import Relevance
from photoseeker.search.sets import Probabilities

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


def _blur(variance: Logits) -> Logits:
    """How much an uncertain logit flattens the probability."""
    return np.asarray(np.sqrt(1 + np.pi * variance / 8))


class Belief:
    """`looks` gives the unit vectors of positions. `evidence` is log likelihood ratios."""

    def __init__(self, relevance: Relevance, looks: Callable[[NDArray[np.intp]], Floats]) -> None:
        self.relevance, self._looks = relevance, looks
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
        own = int(np.searchsorted(in_play, position))
        if own == len(in_play) or in_play[own] != position:
            return
        values = mean[own] + np.sqrt(variance[own]) * NODES
        fit = NODE_WEIGHTS / NODE_WEIGHTS.sum() * (1 + sigmoid(values) * np.expm1(weight))
        self._fit_if_present += np.log(fit.sum())
        look_alike = sigmoid(self.relevance.logits[position] + ABSENT_OFFSET)
        self._fit_if_absent += np.log1p(look_alike * np.expm1(weight))
        new_mean = fit @ values / fit.sum()
        learned = max(0.0, variance[own] - fit @ (values - new_mean) ** 2 / fit.sum())
        shared = traits @ traits[own] - sum(part * part[own] for part in self._explained)
        shared /= variance[own]
        mean += shared * (new_mean - mean[own])
        self._explained.append(shared * np.sqrt(learned))
        variance -= self._explained[-1] ** 2

    def posterior(self) -> tuple[Probabilities, float]:
        """Each photo's probability given that something matches, and the chance of that."""
        logits, presence = self.relevance.logits.copy(), self.relevance.presence
        if self.evidence:
            in_play, _, mean, variance = self._state
            logits[in_play] = mean / _blur(variance)
            logits[list(self.evidence)] += list(self.evidence.values())
            against = np.exp(np.clip(self._fit_if_absent - self._fit_if_present, -30, MOST_DOUBT))
            presence = float(presence / (presence + (1 - presence) * against))
        return sigmoid(logits + self.nudges), presence
