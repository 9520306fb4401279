"""CLIP's probabilities for one description, updated by verdicts and by the user's marks.

CLIP ranks well, but its level is off by an unknown amount for each description. Evidence on a
few photos tells that amount, and so moves the cut for the photos that nobody looked at.
"""

import numpy as np

from photoseeker.search.cut import Logits, sigmoid
from photoseeker.search.relevance import Relevance
from photoseeker.search.sets import Probabilities

OFFSETS = np.linspace(-3, 3, 13)
OFFSET_SPREAD = 1.2
# Where nothing matches, the model still says yes to a look-alike now and then.
ABSENT_OFFSET = -6.0
IN_PLAY_LOGIT = -7.0


class Belief:
    def __init__(self, relevance: Relevance) -> None:
        self.relevance = relevance
        self.evidence: dict[int, float] = {}
        self.nudges: Logits = np.zeros(len(relevance.logits))

    def statement(self, position: int) -> str:
        return self.relevance.texts[self.relevance.wording[position]]

    def posterior(self) -> tuple[Probabilities, float]:
        """Each photo's probability given that something matches, and the chance of that."""
        logits, presence = self.relevance.logits + self.nudges, self.relevance.presence
        if not self.evidence:
            return sigmoid(logits), presence
        seen, worth = np.array(list(self.evidence)), np.array(list(self.evidence.values()))
        chance = sigmoid(logits[seen] + np.append(OFFSETS, ABSENT_OFFSET)[:, None])
        fit = np.log1p(chance * np.expm1(worth)).sum(axis=1)
        fit = np.exp(fit - fit.max())
        prior = np.exp(-((OFFSETS / OFFSET_SPREAD) ** 2) / 2)
        weight = fit[:-1] * prior / prior.sum() + 1e-300
        present = presence * weight.sum()
        logits[seen] += worth
        probability, in_play = np.zeros(len(logits)), logits > IN_PLAY_LOGIT
        probability[in_play] = weight / weight.sum() @ sigmoid(logits[in_play] + OFFSETS[:, None])
        return probability, float(present / (present + (1 - presence) * fit[-1] + 1e-300))
