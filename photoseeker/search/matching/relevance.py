"""How likely each photo of a scope is to show something, and whether any does.

The weights of the cut are fitted to the features here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.models.clip.specs import Calibration
from photoseeker.search.matching import cut
from photoseeker.search.matching.cut import Logits
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.scoring.scorer import Scorer, Scores
from photoseeker.search.text.labels import Labels

Columns = dict[str, NDArray[np.floating] | float]
FEEDBACK_PHOTOS, FEEDBACK_SHARPNESS = 200, 2.0
# A photo's own strength counts as much as that of one look-alike this close.
NEIGHBOUR_SHARPNESS, OWN_LIKENESS = 8.0, 0.4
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
class Features:
    """Of the scope's photos at `positions`. `wording` is the text that fits each one best."""

    positions: Rows
    photos: Columns
    scope: dict[str, float]
    wording: NDArray[np.intp]


def _among_leaders(scorer: Scorer, text: str, rows: Rows, strength: Floats) -> Columns:
    """A photo that looks like the best ones, or like good ones, is likelier to belong."""
    leaders = leading(strength, FEEDBACK_PHOTOS)
    vectors = scorer.distinctive_vectors(rows[leaders], text)
    theirs = strength[leaders]
    similarity, (likeness, neighbours) = vectors @ vectors.T, np.zeros((2, len(rows)))
    np.fill_diagonal(similarity, 0)
    weight = np.exp(FEEDBACK_SHARPNESS * (theirs - theirs[0]))
    likeness[leaders] = similarity @ weight / (weight.sum() - weight + 1e-6)
    np.fill_diagonal(similarity, OWN_LIKENESS)
    nearness = np.exp(NEIGHBOUR_SHARPNESS * similarity)
    neighbours[leaders] = nearness @ theirs / nearness.sum(axis=1) - theirs
    return {
        "below_scope_best": strength - theirs[0],
        "likeness_to_best": likeness,
        "neighbours": neighbours,
    }


def _whole(scores: Scores, slots: Rows) -> dict[str, Floats]:
    names = ("among_subjects", "among_photos", "over_rivals")
    return {name: getattr(scores, name)[slots] for name in names}


def _features(
    scorer: Scorer,
    text: str,
    rows: Rows,
    positions: Rows,
    each: list[dict[str, Floats]],
    strengths: list[Floats],
    library: dict[str, float],
) -> Features:
    wording = np.argmax(strengths, axis=0)
    of_photos = {
        name: np.array([columns[name] for columns in each])[wording, np.arange(len(wording))]
        for name in each[0]
    }
    shared = library | {"constant": 1.0}
    scope = {name: float(column.max()) for name, column in of_photos.items()} | shared
    relative = _among_leaders(scorer, text, rows[positions], np.max(strengths, axis=0))
    return Features(positions, {**of_photos, **relative, **shared}, scope, wording)


def of_whole_photos(scorer: Scorer, texts: Sequence[str], rows: Rows) -> Features:
    slots = scorer.slots[rows]
    scores = [scorer.scores(text) for text in texts]
    each, strengths = [_whole(s, slots) for s in scores], [s.strength(slots) for s in scores]
    library = {"library_best": max(s.library_best for s in scores)}
    return _features(scorer, texts[0], rows, np.arange(len(rows)), each, strengths, library)


def with_regions(scorer: Scorer, texts: Sequence[str], rows: Rows) -> Features | None:
    """Of the photos whose regions were read, if there are any."""
    found = [regions for text in texts if (regions := scorer.regions(text))]
    if not found:
        return None
    bests = [regions.best(scorer.slots[rows]) for regions in found]
    if not len(positions := np.flatnonzero(~np.isnan(bests).all(axis=0))):
        return None
    slots = scorer.slots[rows[positions]]
    each = []
    strengths = []
    for text, regions, read in zip(texts, found, bests, strict=True):
        scores = scorer.scores(text)
        best = read[positions]
        columns = _whole(scores, slots)
        standing = regions.among_photos(best)
        # For a scene, this moves weight from the best regions to the whole photo.
        scene = regions.breadth * (columns["among_subjects"] - best)
        breadth = np.full_like(best, regions.breadth)
        columns |= {"region": best, "region_among_photos": standing}
        each.append(columns | {"breadth": breadth, "whole_for_scene": scene})
        strength = (scores.strength(slots) + (best + standing) / 2) / 2
        strengths.append(np.nan_to_num(strength, nan=-np.inf).astype(np.float32))
    library = {
        "library_best": max(scorer.scores(text).library_best for text in texts),
        "library_best_region": max(regions.library_best for regions in found),
    }
    return _features(scorer, texts[0], rows, positions, each, strengths, library)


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
    scale = scorer.calibration
    size = len(rows)
    close = with_regions(scorer, texts, rows)
    if close and len(close.positions) == size:
        logits = cut.weighed(scale, "regions", close.photos, size)
        return logits, presence_of(scale, "regions", close.scope, size), close.wording
    whole = of_whole_photos(scorer, texts, rows)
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
