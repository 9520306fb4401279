"""How likely each photo of a scope is to show something, and whether any does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.models.clip.calibration import Calibration
from photoseeker.search.scoring import cut, features
from photoseeker.search.scoring.cut import Logits
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.text.labels import Labels

CONTRAST_SHARPNESS = 3.0
# Each frame of a video is another chance to match by accident, though not a wholly new one.
FRAME_DOUBT = 0.75
# A few photos always have a best one. It counts only if everyday subjects do not fit it far better,
# or a part of it clearly matches.
LEAST_OVER_RIVALS, LEAST_REGION, RIVALS_SHARPNESS = -1.35, 4.0, 3.0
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


def contrast(scorer: Scorer, text: str, opposite: str, rows: Rows) -> Logits:
    """Positive where a photo is more like `text`."""
    slots = scorer.slots[rows]
    own, other = (scorer.scores(words).among_subjects[slots] for words in (text, opposite))
    return CONTRAST_SHARPNESS * (own - other).astype(np.float64)


def _opposite(text: str) -> tuple[str, str] | None:
    pairs = (pair for one, other in OPPOSITES for pair in ((one, other), (other, one)))
    return next(((own[0], other[0]) for own, other in pairs if text.lower() in own), None)


def presence_of(
    calibration: Calibration, kind: str, scope: Mapping[str, float], size: int
) -> float:
    clear = max(
        scope["over_rivals"] - LEAST_OVER_RIVALS, scope.get("region", -np.inf) - LEAST_REGION
    )
    fitted = cut.weighed(calibration, f"{kind}_presence", scope, size)
    return float(cut.sigmoid(np.minimum(fitted, RIVALS_SHARPNESS * clear)))


def _by_looks(scorer: Scorer, texts: Sequence[str], rows: Rows) -> tuple[Logits, float, Rows]:
    """A photo whose regions were not read is judged as a whole."""
    scale, size = scorer.calibration, len(rows)
    close = features.with_regions(scorer, texts, rows)
    if close and len(close.positions) == size:
        logits = cut.weighed(scale, "regions", close.photos, size)
        return logits, presence_of(scale, "regions", close.scope, size), close.wording
    whole = features.of_whole_photos(scorer, texts, rows)
    logits = cut.weighed(scale, "whole", whole.photos, size)
    presence = presence_of(scale, "whole", whole.scope, size)
    if close:
        by_regions = presence_of(scale, "regions", close.scope, size)
        presence = by_regions if logits.argmax() in close.positions else max(presence, by_regions)
        logits[close.positions] = cut.weighed(scale, "regions", close.photos, size)
        whole.wording[close.positions] = close.wording
    return logits, presence, whole.wording


def relevance(scorer: Scorer, labels: Labels, texts: Sequence[str], rows: Rows) -> Relevance:
    if len(texts) == 1 and (pair := _opposite(texts[0])):
        logits = 2 * contrast(scorer, f"a scene, {pair[0]}", f"a scene, {pair[1]}", rows)
        presence = float(cut.sigmoid(logits.max()))
        return Relevance(logits, presence, tuple(texts), np.zeros(len(rows), np.intp))
    logits, presence, wording = _by_looks(scorer, texts, rows)
    logits = logits - FRAME_DOUBT * np.log1p(scorer.frame_counts(rows))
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
