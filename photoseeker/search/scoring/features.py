"""What the cut knows of each photo, and of the scope. Its weights are fitted to these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.search.scoring.scorer import Scorer, Scores
from photoseeker.search.scoring.standing import leading

Columns = dict[str, NDArray[np.floating] | float]
FEEDBACK_PHOTOS, FEEDBACK_SHARPNESS = 200, 2.0
# A photo's own strength counts as much as that of one look-alike this close.
NEIGHBOUR_SHARPNESS, OWN_LIKENESS = 8.0, 0.4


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
    vectors, theirs = scorer.distinctive_vectors(rows[leaders], text), strength[leaders]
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
    own = {
        name: np.array([columns[name] for columns in each])[wording, np.arange(len(wording))]
        for name in each[0]
    }
    shared = library | {"constant": 1.0}
    scope = {name: float(column.max()) for name, column in own.items()} | shared
    relative = _among_leaders(scorer, text, rows[positions], np.max(strengths, axis=0))
    return Features(positions, {**own, **relative, **shared}, scope, wording)


def of_whole_photos(scorer: Scorer, texts: Sequence[str], rows: Rows) -> Features:
    slots, scores = scorer.slots[rows], [scorer.scores(text) for text in texts]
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
    slots, each, strengths = scorer.slots[rows[positions]], [], []
    for text, regions, read in zip(texts, found, bests, strict=True):
        scores, best = scorer.scores(text), read[positions]
        columns, standing = _whole(scores, slots), regions.among_photos(best)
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
