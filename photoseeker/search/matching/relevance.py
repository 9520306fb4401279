"""How likely each photo of a scope is to show something, and whether any does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.models.clip.specs import Calibration
from photoseeker.search.matching import cut
from photoseeker.search.matching.cut import Logits
from photoseeker.search.matching.features import Features, of_whole_photos, with_regions
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.text.english import telling_words
from photoseeker.search.text.labels import Labels

CONTRAST_SHARPNESS = 3.0
# Among more photos than the weights have met, the best look-alike is better by chance.
LARGEST_FITTED, SIZE_DOUBT = 1500, 0.6
# The least cosine between two photos of one thing, and how many such links are followed.
PARTICULAR_WORDS, SAME_THING, LINKS, MOST_COMPARED = 3, 0.7, 2, 500
NEAR_MISS, JOINED = -2.5, 0.4  # As logits.
# Each frame of a video is another chance to match by accident, though not a wholly new one.
FRAME_DOUBT = 0.75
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


def contrast(scorer: Scorer, text: str, opposite: str, rows: Rows) -> Logits:
    """Positive where a photo is more like `text`."""
    slots = scorer.slots[rows]
    wanted, other = (scorer.scores(words).among_subjects[slots] for words in (text, opposite))
    return CONTRAST_SHARPNESS * (wanted - other).astype(np.float64)


def _opposite(text: str) -> tuple[str, str] | None:
    pairs = (pair for one, other in OPPOSITES for pair in ((one, other), (other, one)))
    return next(((one[0], other[0]) for one, other in pairs if text.lower() in one), None)


def _weighed(weights: Mapping[str, float], values: Mapping[str, Any]) -> Logits:
    return np.asarray(sum(weight * values[name] for name, weight in weights.items()), np.float64)


def best_of_each(features: Features) -> dict[str, float]:
    return {name: float(column.max()) for name, column in features.photos.items()} | features.shared


def judge_whole(scale: Calibration, features: Features) -> tuple[Logits, float]:
    """Logits and presence, between the weights for a library and those for an event."""
    narrow = cut.narrowness(len(features.positions))

    def blended(kind: str, values: Mapping[str, Any]) -> Logits:
        in_library = _weighed(scale.cut[f"{kind}_wide"], values)
        return (1 - narrow) * in_library + narrow * _weighed(scale.cut[f"{kind}_narrow"], values)

    best = best_of_each(features)
    clear = RIVALS_SHARPNESS * (best["over_rivals"] - LEAST_OVER_RIVALS)
    presence = cut.sigmoid(np.minimum(blended("whole_presence", best), clear))
    return blended("whole", features.photos | features.shared), float(presence)


def network_logits(scale: Calibration, features: Features) -> Logits:
    """A logistic model, corrected by one layer of hidden units."""
    values = features.photos | features.shared
    linear = scale.cut["regions"]
    inputs = np.column_stack(np.broadcast_arrays(*(values[name] for name in linear)))
    sums = inputs @ np.array([list(linear.values()), *scale.units]).T
    return np.asarray(sums[:, 0] + np.tanh(sums[:, 1:]) @ scale.unit_weights)


def of_likeliest(features: Features, logits: Logits) -> dict[str, float]:
    """What presence is judged by: the features of the photos that lead, and how many there are."""
    shares = np.exp(logits - logits.max())
    shares /= shares.sum()
    typical = {name: float(shares @ column) for name, column in features.photos.items()}
    expected = float(np.log(cut.sigmoid(logits).sum() + 1e-3))
    return typical | features.shared | {"best_logit": float(logits.max()), "expected": expected}


def judge_closely(scale: Calibration, features: Features, scope_size: int) -> tuple[Logits, float]:
    logits = network_logits(scale, features)
    presence = _weighed(scale.cut["regions_presence"], of_likeliest(features, logits))
    presence = presence - SIZE_DOUBT * max(0, np.log(scope_size / LARGEST_FITTED))
    return cut.with_break(logits), float(cut.sigmoid(presence))


def by_looks(scorer: Scorer, text: str, rows: Rows) -> tuple[Logits, float]:
    """Logits and presence. A photo whose regions were not read is judged as a whole."""
    scale = scorer.calibration
    library = np.flatnonzero(scorer.slots >= 0)
    close = with_regions(scorer, text, rows, library)
    if close and len(close.positions) == len(rows):
        return judge_closely(scale, close, len(rows))
    logits, presence = judge_whole(scale, of_whole_photos(scorer, text, rows, library))
    if close:
        is_best_read = logits.argmax() in close.positions
        logits[close.positions], by_regions = judge_closely(scale, close, len(rows))
        presence = by_regions if is_best_read else max(presence, by_regions)
    return logits, presence


def with_same_thing(scorer: Scorer, text: str, rows: Rows, logits: Logits) -> Logits:
    """A long description is of one thing or spot, which the words fit less well on other days.

    So a near miss joins if it looks just like a match, and may then bring in others.
    """
    if len(telling_words(text)) < PARTICULAR_WORDS:
        return logits
    near = leading(logits, MOST_COMPARED)
    near = near[logits[near] > NEAR_MISS]
    looks = scorer.distinctive_vectors(rows[near], text)
    are_alike = looks @ looks.T >= SAME_THING
    joined = logits[near] > 0
    for _ in range(LINKS):
        joined = joined | are_alike[:, joined].any(axis=1)
    logits = logits.copy()
    logits[near[joined]] = np.maximum(logits[near[joined]], JOINED)
    return logits


def _by_any(scorer: Scorer, texts: Sequence[str], rows: Rows) -> tuple[Logits, float, Rows]:
    """Of "cats or dogs" where there are only cats, the likeliest dog is still no match."""
    found = []
    for text in texts:
        logits, present = by_looks(scorer, text, rows)
        found.append((with_same_thing(scorer, text, rows, logits), present))
    presence = max(present for _, present in found)
    each = [
        logits if present == presence else cut.logit(cut.sigmoid(logits) * present / presence)
        for logits, present in found
    ]
    return np.max(each, axis=0), presence, np.argmax(each, axis=0)


def relevance(scorer: Scorer, labels: Labels, texts: Sequence[str], rows: Rows) -> Relevance:
    if len(texts) == 1 and (pair := _opposite(texts[0])):
        logits = 2 * contrast(scorer, f"a scene, {pair[0]}", f"a scene, {pair[1]}", rows)
        presence = float(cut.sigmoid(logits.max()))
        return Relevance(logits, presence, tuple(texts), np.zeros(len(rows), np.intp))
    logits, presence, wording = _by_any(scorer, texts, rows)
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
