"""How strongly each photo shows a clue, and the candidates that compete for it."""

from dataclasses import dataclass

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.search.context import Context
from photoseeker.search.matching.cut import Logits, narrowness, sigmoid
from photoseeker.search.matching.relevance import contrast
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.sets import PhotoSet, Probabilities
from photoseeker.search.text.english import foreignness

SHARPNESS, RIVALS = 4.0, 4
# Half of all near misses pass the bar, so no clue is sure before it has been checked.
SUREST_CLUE, WORTH_CHECKING = 0.95, 0.02
PRESENCE_SHARPNESS = 3.0
# The bar is for English, in a whole library. Among a few photos less is found by chance, and
# another language scores lower.
ALLOWANCE = 0.5
# Brings a matching region's score to about that of a matching photo.
REGION_SCALE = 0.7
TAGGED_STRENGTH, WRITTEN_STRENGTH = 6.0, 1.5


@dataclass(frozen=True, eq=False)
class Candidate:
    """`chance` is against the other candidates; `photos.evidence` is that the clue exists."""

    photos: PhotoSet
    chance: float

    @property
    def row(self) -> int:
        return int(self.photos.ranked()[0])

    @property
    def box(self) -> tuple[float, ...]:
        return self.photos.referent.box if self.photos.referent else ()


def clue_strength(scorer: Scorer, clue: str, rows: Rows) -> Logits:
    """A clue is often small, so a photo's best regions count as much as the whole."""
    scores = scorer.scores(clue)
    slots = scorer.slots[rows]
    total = scores.among_subjects[slots] + scores.over_rivals[slots] + scores.among_photos[slots]
    whole = total.astype(np.float64) / 3
    if not (regions := scorer.regions(clue)):
        return whole
    best = regions.best(slots, wants_all=False)
    return np.where(np.isnan(best), whole, (whole + REGION_SCALE * best) / 2)


def strength_with_labels(clue: str, unlike: str, rows: Rows, context: Context) -> Logits:
    scorer = context.get_scorer()
    strength = clue_strength(scorer, clue, rows)
    if unlike:
        strength += np.log(sigmoid(2 * contrast(scorer, clue, unlike, rows))) / SHARPNESS
    named = np.union1d(context.labels.tagged(clue), context.labels.in_folder(clue))
    if len(named):
        strength[np.isin(rows, named)] += TAGGED_STRENGTH / 2
    if len(written := context.labels.showing_name(clue)):
        strength[np.isin(rows, written)] += WRITTEN_STRENGTH
    return strength


def _above_the_bar(clue: str, strength: Logits, context: Context) -> Probabilities:
    least = context.get_scorer().calibration.least_clue
    least -= ALLOWANCE * max(narrowness(len(strength)), foreignness(clue))
    return sigmoid(PRESENCE_SHARPNESS * (strength - least))


def presence_of_clue(clue: str, strength: Logits, context: Context) -> float:
    return float(_above_the_bar(clue, strength, context).max())


def try_out(clue: str, rows: Rows, strength: Logits, context: Context) -> None:
    """Tests the checker on a clue. Of the photos that pass the bar, only the best is sure."""
    if context.verifier:
        chances = _above_the_bar(clue, strength, context)
        surest = np.where(strength == strength.max(), SUREST_CLUE, 0.5)
        context.verifier.try_out(clue, rows, np.minimum(chances, surest), {})


def chances_of(odds: Logits) -> Logits:
    weights = np.exp(odds - odds.max())
    return np.asarray(weights / weights.sum())


def checked(
    clue: str, rows: Rows, odds: Logits, presence: float, context: Context
) -> tuple[Logits, float]:
    """Each candidate's chance against the others, and the chance that any shows the clue.

    The best is checked even if it has no rival, and each rival once it is in the running.
    """
    verifier, before = context.verifier, chances_of(odds)
    if not verifier or not (reliability := verifier.reliability(clue)).is_believed:
        return before, presence
    weights = np.zeros(len(rows))
    is_checked = np.zeros(len(rows), bool)
    verdicts = []
    while (open_chances := chances_of(odds + weights) * ~is_checked).max() >= WORTH_CHECKING:
        number = int(open_chances.argmax())
        is_checked[number] = True
        verdict = verifier.verdict(rows[number], clue, "anchor")
        if verdict is not None and not np.isnan(verdict):
            verdicts.append(verdict)
            weights[number] = reliability.weight(verdict)
    if not verdicts:
        return before, presence
    surest = min(presence, SUREST_CLUE)
    present = surest * before * np.exp(weights)
    support = float(present.sum()) + 1 - surest
    trust = reliability.sees(verdicts, support)
    after = trust * present / support + (1 - trust) * presence * before
    return after / after.sum(), reliability.presence(presence, float(after.sum()))
