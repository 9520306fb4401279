"""How likely each photo of a scope is to show something, and whether any does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.search.scoring import cut
from photoseeker.search.scoring.cut import Logits
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.text.labels import Labels

FEATURES = (
    "among_subjects",
    "among_photos",
    "over_rivals",
    "below_scope_best",
    "library_best",
    "likeness_to_best",
    "constant",
)
PRESENCE_FEATURES = ("among_subjects", "among_photos", "over_rivals", "library_best", "constant")
FEEDBACK_PHOTOS, FEEDBACK_SHARPNESS = 200, 2.0
CONTRAST_SHARPNESS = 3.0
# A few photos always have a best one. It counts only if everyday subjects do not fit it far better.
LEAST_OVER_RIVALS, RIVALS_SHARPNESS = -1.35, 3.0
TAGGED_LOGIT, FOLDER_BONUS, WRITTEN_BONUS = 4.0, 1.0, 3.0
# Qualities that every photo has or lacks score low as subjects, so they meet their opposite.
OPPOSITES = (
    (("outdoor", "outdoors", "outside"), ("indoor", "indoors", "inside")),
    (("daytime", "daylight"), ("nighttime", "night-time", "night")),
    (("sunny",), ("cloudy", "overcast")),
    (("sharp",), ("blurry", "blurred")),
    (("colour", "color"), ("black and white", "monochrome")),
    (("close-up", "closeup", "close-ups"), ("wide view", "distant", "wide")),
)


@dataclass(frozen=True, eq=False)
class Relevance:
    """`logits` assume that something matches. `wording` is the text that fits each photo best."""

    logits: Logits
    presence: float
    texts: tuple[str, ...]
    wording: NDArray[np.intp]


def features(
    scorer: Scorer, texts: Sequence[str], rows: Rows
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.intp]]:
    """A row of FEATURES for each photo, PRESENCE_FEATURES for the scope, and the best wordings."""
    slots, scores = scorer.slots[rows], [scorer.scores(text) for text in texts]
    each = np.array(
        [[s.among_subjects[slots], s.among_photos[slots], s.over_rivals[slots]] for s in scores]
    )
    wording = np.argmax(each[:, 0] + each[:, 1], axis=0)
    own = each[0] if len(texts) == 1 else each[wording, :, np.arange(len(rows))].T
    strength = (own[0] + own[1]) / 2
    leaders = np.argpartition(-strength, min(FEEDBACK_PHOTOS, len(rows)) - 1)[:FEEDBACK_PHOTOS]
    vectors = scorer.distinctive_vectors(rows[leaders])
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, 0)
    weight = np.exp(FEEDBACK_SHARPNESS * (strength[leaders] - strength.max()))
    table = np.ones((len(FEATURES), len(rows)))
    table[:3], table[3] = own, strength - strength.max()
    table[4], table[5] = max(s.library_best for s in scores), 0
    table[5, leaders] = similarity @ weight / (weight.sum() - weight + 1e-6)
    return table.T, np.array([*own.max(axis=1), table[4, 0], 1]), wording


def contrast(scorer: Scorer, text: str, opposite: str, rows: Rows) -> Logits:
    """Positive where a photo is more like `text`."""
    slots = scorer.slots[rows]
    own, other = (scorer.scores(words).among_subjects[slots] for words in (text, opposite))
    return CONTRAST_SHARPNESS * (own - other).astype(np.float64)


def _opposite(text: str) -> tuple[str, str] | None:
    pairs = (pair for one, other in OPPOSITES for pair in ((one, other), (other, one)))
    return next(((own[0], other[0]) for own, other in pairs if text.lower() in own), None)


def relevance(scorer: Scorer, labels: Labels, texts: Sequence[str], rows: Rows) -> Relevance:
    if len(texts) == 1 and (pair := _opposite(texts[0])):
        logits = 2 * contrast(scorer, f"a scene, {pair[0]}", f"a scene, {pair[1]}", rows)
        presence = float(cut.sigmoid(logits.max()))
        return Relevance(logits, presence, tuple(texts), np.zeros(len(rows), np.intp))
    table, summary, wording = features(scorer, texts, rows)
    logits = table @ cut.blended(scorer.calibration, "photo", len(rows))
    presence = float(cut.sigmoid(summary @ cut.blended(scorer.calibration, "presence", len(rows))))
    over_rivals = summary[PRESENCE_FEATURES.index("over_rivals")]
    presence = min(
        presence, float(cut.sigmoid(RIVALS_SHARPNESS * (over_rivals - LEAST_OVER_RIVALS)))
    )
    for text in texts:
        named = np.union1d(labels.tagged(text), labels.in_folder(text, whole_name=True))
        if len(written := labels.showing_name(text)) and (shows := np.isin(rows, written)).any():
            logits[shows] += WRITTEN_BONUS
            presence = 1.0
        if len(in_folder := labels.in_folder(text)):
            # Not everything in "Beach holiday" is a beach, but only the folder knows "Grandma".
            logits[np.isin(rows, in_folder)] += FOLDER_BONUS
            named = np.union1d(named, in_folder) if presence < 0.5 else named
        if len(named) and (is_named := np.isin(rows, named)).any():
            logits = np.where(is_named, np.maximum(logits, TAGGED_LOGIT), logits + np.log(presence))
            presence = 1.0
    return Relevance(logits, presence, tuple(texts), wording)
