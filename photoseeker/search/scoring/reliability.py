"""How far a vision model's yes or no can be believed, learned from photos whose answer is known.

A model errs in two ways. It slips on a photo now and then. And it is blind to some subjects: it
calls every bowl ramen, or no bird an egret, so that many verdicts tell no more than one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# The shares of right photos, and of wrong ones, that a model might say yes to.
RATES = (np.arange(30) + 0.5) / 30
HITS, FALSE_ALARMS = (rates.ravel() for rates in np.meshgrid(RATES, RATES))
# The shares of subjects that it might be blind to, and of photos that it then says yes to.
BLIND_SHARES = ((np.arange(12) + 0.5) / 12)[:, None] ** 3
BLIND_RATES = np.array([0.1, 0.5, 0.9])
# The search model's own mistakes make even a flawless model look blind to this share.
SEEMING = 0.02
# Trials are easier than what a model is then asked. The blinder and the more hesitant it is in
# them, the more of the doubtful photos it guesses at, and the more subjects it is blind to.
GUESSING, HARDER, HIGHEST_SHARE = 1.5, 4.0, 0.6
HESITANT_LOGIT = 2.5
# A subject's best look-alike is the hardest photo of all. From the first share of guesses on, a
# model has less say in whether the subject is there, and from the second none.
SAY_FADES = 0.05, 0.2
# A model pays if it says yes to right photos this much more often than to wrong ones.
LEAST_LEAD = 0.5
# The chance of that at which it is believed, and at which it is given up.
BELIEVED, HOPELESS = 0.8, 0.03
LEAST_TRIALS, MOST_TRIALS = 40, 200
# A model may lean to yes or to no. Its own middle stands unless another has this much more lead.
CENTRES, LEANING_COST = (0.0, -2.5, 2.5), 0.03

# The chance that a photo was right, and the verdict's logit.
Trial = tuple[float, float]


def _fits(verdicts: np.ndarray, says_yes: np.ndarray | float) -> np.ndarray:
    """Log likelihoods, given the chance of a yes. A hesitant verdict is partly yes, partly no."""
    yes = (1 + np.tanh(verdicts / 2)) / 2
    return np.asarray(np.log(yes * says_yes + (1 - yes) * (1 - says_yes)))


def _fit_if_blind(verdicts: np.ndarray) -> float:
    fits = _fits(verdicts.reshape(-1, 1), BLIND_RATES).sum(axis=0)
    return float(np.logaddexp.reduce(fits) - np.log(len(fits)))


@dataclass(frozen=True)
class Reliability:
    """`hits` and `false_alarms` are the expected rates of verdicts above `centre`, on the doubtful
    photos of a subject that the model can see. It was blind to a share `blind` of those tried.

    `say` is how far it may overrule the search model on whether anything matches, from 0 to 1.
    `pays` is the chance that the model is worth asking.
    """

    centre: float
    hits: float
    false_alarms: float
    blind: float
    say: float
    pays: float
    trials: int

    @classmethod
    def of(cls, subjects: Sequence[Sequence[Trial]]) -> "Reliability":
        """From the trials on each subject."""
        is_hesitant = [abs(verdict) < HESITANT_LOGIT for own in subjects for _, verdict in own]
        hesitant = sum(is_hesitant) / max(1, len(is_hesitant))

        def around(centre: float) -> Reliability:
            fits = np.zeros((len(BLIND_SHARES), len(HITS)))
            for trials in subjects:
                chances, verdicts = np.array(trials, float).T[:, :, None]
                says_yes = chances * HITS + (1 - chances) * FALSE_ALARMS
                fits += np.logaddexp(
                    np.log(1 - BLIND_SHARES) + _fits(verdicts - centre, says_yes).sum(axis=0),
                    np.log(BLIND_SHARES) + _fit_if_blind(verdicts - centre),
                )
            belief = np.exp(fits - np.logaddexp.reduce(fits, axis=None))
            blind = float((belief * BLIND_SHARES).sum())
            guessed = min(GUESSING * blind + hesitant, HIGHEST_SHARE)
            say = float(np.interp(guessed, SAY_FADES, (1, 0)))
            hits, false_alarms = (
                (1 - guessed) * float((belief * rates).sum()) + guessed / 2
                for rates in (HITS, FALSE_ALARMS)
            )
            pays = float(belief[(1 - BLIND_SHARES) * (HITS - FALSE_ALARMS) >= LEAST_LEAD].sum())
            return cls(centre, hits, false_alarms, blind, say, pays, len(is_hesitant))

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
        if not self.is_believed:
            return 0.0
        rates = np.array([self.hits, self.false_alarms])
        if_right, if_wrong = _fits(np.array(verdict - self.centre), rates)
        return float(if_right - if_wrong)

    def presence(self, before: float, after: float) -> float:
        """The chance that anything matches, moved only as far as the model has a say."""
        return self.say * after + (1 - self.say) * before

    def sees(self, verdicts: Sequence[float], support: float) -> float:
        """The chance that the model is not blind to a subject, from all its verdicts on that.

        `support` is how much likelier they are, if it sees, than if no photo were right.
        """
        centred = np.array(verdicts) - self.centre
        blind = min(HIGHEST_SHARE, max(self.blind / 2, HARDER * (self.blind - SEEMING)))
        if_seeing = np.log((1 - blind) * support) + _fits(centred, self.false_alarms).sum()
        if_blind = np.log(blind) + _fit_if_blind(centred)
        return float(np.exp(if_seeing - np.logaddexp(if_seeing, if_blind)))
