"""How far a vision model's yes or no can be believed, learned from photos whose answer is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# The shares of right photos, and of wrong ones, that a model might say yes to.
RATES = (np.arange(50) + 0.5) / 50
HITS, FALSE_ALARMS = (rates.ravel() for rates in np.meshgrid(RATES, RATES))
# A model pays if the first share is this much above the second. Trials are easier than the
# doubtful photos that it is then asked about, so a model with a lead of 0.78 has spoilt answers.
LEAST_LEAD = 0.8
# The chance of that at which it is believed, and at which it is given up.
BELIEVED, HOPELESS = 0.8, 0.03
LEAST_TRIALS, MOST_TRIALS = 40, 200
# A model may lean to yes or to no. Its own middle stands unless another has this much more lead.
CENTRES, LEANING_COST = (0.0, -2.5, 2.5), 0.03


def _yes(logits: np.ndarray) -> np.ndarray:
    """A hesitant verdict counts as partly yes and partly no."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


@dataclass(frozen=True)
class Reliability:
    """`hits` and `false_alarms` are the expected rates of verdicts above `centre`.

    `pays` is the chance that the model is worth asking.
    """

    centre: float
    hits: float
    false_alarms: float
    pays: float
    trials: int

    @classmethod
    def of(cls, trials: Sequence[tuple[float, float]]) -> "Reliability":
        """Each trial is the chance that the photo was right, and the verdict's logit."""
        chances, verdicts = np.array(trials, float).reshape(-1, 2).T[:, :, None]
        says_yes = chances * HITS + (1 - chances) * FALSE_ALARMS

        def around(centre: float) -> Reliability:
            yes = _yes(verdicts - centre)
            fits = np.log(yes * says_yes + (1 - yes) * (1 - says_yes)).sum(axis=0)
            belief = np.exp(fits - fits.max())
            belief /= belief.sum()
            rates = float(belief @ HITS), float(belief @ FALSE_ALARMS)
            pays = float(belief[HITS - FALSE_ALARMS >= LEAST_LEAD].sum())
            return cls(centre, *rates, pays, len(trials))

        return max(
            map(around, CENTRES),
            key=lambda own: own.hits - own.false_alarms - LEANING_COST * bool(own.centre),
        )

    @property
    def is_believed(self) -> bool:
        return self.pays >= BELIEVED

    @property
    def is_poor(self) -> bool:
        """It has been tried enough, and is not worth the wait."""
        if self.trials >= MOST_TRIALS:
            return not self.is_believed
        return self.trials >= LEAST_TRIALS and self.pays < HOPELESS

    def weight(self, verdict: float) -> float:
        """What a verdict adds to a photo's log odds. Nothing, until the model is believed."""
        yes = _yes(np.array(verdict - self.centre))
        if_right, if_wrong = (
            yes * rate + (1 - yes) * (1 - rate) for rate in (self.hits, self.false_alarms)
        )
        return float(np.log(if_right / if_wrong)) if self.is_believed else 0.0
