"""The moment that a clue means, and its rivals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step, manual, set_name
from photoseeker.search.scoring.cut import Logits, sigmoid
from photoseeker.search.scoring.relevance import contrast
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.scoring.standing import leading
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import quoted

SHARPNESS = 4.0
RIVALS, LEADERS, SHOWN = 4, 200, 4
LEAST_CHANCE, SURE_CHANCE = 0.003, 0.95
PRESENCE_SHARPNESS = 3.0
# Brings a matching region's score to about that of a matching photo.
REGION_SCALE = 0.7
TAGGED_STRENGTH, WRITTEN_STRENGTH = 6.0, 1.5
SAME_EVENT_MARGIN = 0.5


@dataclass(frozen=True, eq=False)
class Candidate:
    """`chance` is against the other candidates; `photos.evidence` is that the clue exists."""

    photos: PhotoSet
    chance: float

    @property
    def row(self) -> int:
        return int(self.photos.ranked()[0])


def clue_strength(scorer: Scorer, clue: str, rows: Rows) -> Logits:
    """A clue is often small, so a photo's best regions count as much as the whole."""
    scores, slots = scorer.scores(clue), scorer.slots[rows]
    total = scores.among_subjects[slots] + scores.over_rivals[slots] + scores.among_photos[slots]
    whole = total.astype(np.float64) / 3
    if not (regions := scorer.regions(clue)):
        return whole
    best = regions.best(slots)
    return np.where(np.isnan(best), whole, (whole + REGION_SCALE * best) / 2)


def _strength(step: "Anchor", rows: Rows, context: Context) -> Logits:
    scorer = context.get_scorer()
    strength = clue_strength(scorer, step.clue, rows)
    if step.unlike:
        strength += np.log(sigmoid(2 * contrast(scorer, step.clue, step.unlike, rows))) / SHARPNESS
    named = np.union1d(context.labels.tagged(step.clue), context.labels.in_folder(step.clue))
    if len(named):
        strength[np.isin(rows, named)] += TAGGED_STRENGTH / 2
    if len(written := context.labels.showing_name(step.clue)):
        strength[np.isin(rows, written)] += WRITTEN_STRENGTH
    return strength


def _chances(odds: Logits) -> Logits:
    weights = np.exp(odds - odds.max())
    return np.asarray(weights / weights.sum())


def _look_closer(clue: str, rows: Rows, odds: Logits, context: Context) -> Logits:
    chances = _chances(odds)
    if context.verifier and chances.max() < SURE_CHANCE:
        weights = {}
        for number in np.flatnonzero(chances > 1 - SURE_CHANCE - 0.03):
            weight = context.verifier.weight(rows[number], clue, "anchor")
            if weight is not None:
                weights[number] = weight
        for number, weight in weights.items():
            odds[number] += weight
    return _chances(odds)


@dataclass(frozen=True)
class Anchor(Step):
    """The one moment that shows `clue`. Use it for what dates the answer but is not in it.

    `unlike` is a look to contrast with.
    """

    clue: str
    unlike: str = ""
    within: str | None = set_name(default=None)
    photo_id: str = manual("")  # The user's own choice.

    judges_content = True

    @property
    def subjects(self) -> list[tuple[str, ...]]:
        return [] if self.photo_id else [(self.clue,)]

    def candidates(self, sets: Sets, context: Context, level: Level) -> list[Candidate]:
        """Likeliest first, each in a different event; none when nothing shows the clue."""
        catalog = context.catalog
        if self.photo_id in catalog.row_of:
            return [Candidate(PhotoSet.certain(catalog.rows([self.photo_id])), 1.0)]
        if not self.clue.strip():
            raise InvalidStep("anchor needs a clue.")
        rows = context.searchable(sets, self.within)
        if not len(rows):
            return []
        strength = _strength(self, rows, context)
        leaders = leading(strength, LEADERS)
        rows, strength = rows[leaders], strength[leaders]
        least = context.get_scorer().calibration.least_clue
        presence = float(sigmoid(PRESENCE_SHARPNESS * (strength[0] - least)))
        if presence < 0.5:
            return []
        # Undated photos lead nowhere, so a dated one that is nearly as good wins.
        events = np.where(catalog.events(level) == NO_EVENT, catalog.day, catalog.events(level))[
            rows
        ]
        firsts = np.sort(np.unique(events, return_index=True)[1])[:RIVALS]
        odds = SHARPNESS * (strength[firsts] - (events[firsts] == NO_EVENT))
        chances = _look_closer(self.clue, rows[firsts], odds, context)
        found = []
        for first, chance in zip(firsts, chances, strict=True):
            together = catalog.stop[rows] == catalog.stop[rows[first]]
            close = (
                together
                & (events == events[first])
                & (strength >= strength[first] - SAME_EVENT_MARGIN)
            )
            shown = np.flatnonzero(close)[:SHOWN]
            shown = shown[np.argsort(rows[shown])]
            probability = presence * np.exp(strength[shown] - strength[first])
            found.append(
                Candidate(
                    PhotoSet(rows[shown], probability, evidence=presence, clues=rows[shown]),
                    float(chance),
                )
            )
        return sorted((c for c in found if c.chance >= LEAST_CHANCE), key=lambda c: -c.chance)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        """On its own, with no later steps to choose between the rivals."""
        found = self.candidates(sets, context, "day")
        return found[0].photos if found else PhotoSet()

    def phrase(self) -> str:
        if self.photo_id:
            return f"The moment that you chose for {quoted(self.clue)}"
        within = f" in @{self.within}" if self.within else ""
        unlike = f", rather than {quoted(self.unlike)}" if self.unlike else ""
        return f"The moment{within} that best shows {quoted(self.clue)}{unlike}"

    def constraints(self) -> Iterator[tuple[str, str]]:
        yield "clue", f"the clue {quoted(self.clue)}"
        if self.unlike:
            yield "exclusion", "what to leave out"
