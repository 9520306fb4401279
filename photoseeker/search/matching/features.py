"""What is known of each photo for one text, as the numbers that the cut's weights are fitted to.

A photo is measured by itself, against the best of its scope, and against the best of its library.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.search.matching.cut import narrowness
from photoseeker.search.scoring.normalisation import leading, mean_of_best
from photoseeker.search.scoring.nouns import Family, Relatives
from photoseeker.search.scoring.region_scores import RegionScores
from photoseeker.search.scoring.scorer import Scorer

Columns = dict[str, NDArray[np.floating]]
LEADERS, LIBRARY_BEST, BEST_FEW = 200, 3, 5
# In a small library the best few are not all matches.
CLOSE_TO_BEST = 1.0
LEADER_SHARPNESS = 2.0
# A noun is a stranger to a photo that fits it this much less than the text, in bank deviations.
STRANGER = 2.0
# A photo's own strength counts as much as that of one look-alike this close.
NEIGHBOUR_SHARPNESS, OWN_LIKENESS = 8.0, 0.4
# As the logarithm of the library's size over the scope's.
SMALLEST_SHARE = 4.0


@dataclass(frozen=True, eq=False)
class Features:
    """`photos` has a value for each of the scope's `positions`, and `shared` one for them all."""

    positions: Rows
    photos: Columns
    shared: dict[str, float]


@dataclass(frozen=True, eq=False)
class _Photos:
    """Some photos, with how strongly each matches, and what sets its looks apart."""

    rows: Rows
    strength: Floats
    looks: Floats

    def best(self, count: int) -> "_Photos":
        first = leading(self.strength, count)
        return _Photos(self.rows[first], self.strength[first], self.looks[first])


def _beside(photos: _Photos, leaders: _Photos, name: str) -> Columns:
    """A photo that looks like the best ones, or like good ones, is likelier to belong."""
    is_other = photos.rows[:, None] != leaders.rows
    similarity = photos.looks @ leaders.looks.T
    weights = np.exp(LEADER_SHARPNESS * (leaders.strength - leaders.strength[0]))
    nearness = np.exp(NEIGHBOUR_SHARPNESS * (similarity - OWN_LIKENESS)) * is_other
    around = (nearness @ leaders.strength + photos.strength) / (nearness.sum(axis=1) + 1)
    return {
        f"below_{name}_best": photos.strength - leaders.strength[0],
        f"likeness_to_{name}_best": (similarity * is_other) @ weights / (is_other @ weights + 1e-6),
        f"neighbours_in_{name}": around - photos.strength,
    }


def _whole(scorer: Scorer, text: str, rows: Rows) -> Columns:
    scores = scorer.scores(text)
    names = ("cosine", "among_subjects", "among_photos", "over_rivals")
    return {name: getattr(scores, name)[scorer.slots[rows]] for name in names}


def of_whole_photos(scorer: Scorer, text: str, rows: Rows, library: Rows) -> Features:
    """For a model without regions, and photos whose regions are not read. It is quick."""
    scores = scorer.scores(text)
    strength = scores.strength(scorer.slots[rows])
    first = leading(strength, LEADERS)
    leaders = _Photos(rows[first], strength[first], scorer.distinctive_vectors(rows[first], text))
    columns = _whole(scorer, text, rows)
    for name, of_leaders in _beside(leaders, leaders, "scope").items():
        columns[name] = np.zeros(len(rows))
        columns[name][first] = of_leaders
    columns["below_scope_best"] = strength - leaders.strength[0]
    library_best = mean_of_best(scores.among_subjects[scorer.slots[library]], LIBRARY_BEST)
    return Features(np.arange(len(rows)), columns, {"library_best": library_best, "constant": 1})


def _against_strangers(cosines: Floats, of_best: Floats) -> Columns:
    """Only kin that the library's best photos do not fit is a rival: "sunset" is one of "moon"."""
    margins = cosines[:, :1] - cosines[:, 1:]
    allowed = (of_best[:, :1] - of_best[:, 1:]).mean(axis=0)
    return {
        "over_strangers": (margins + np.maximum(0, STRANGER - allowed)).min(axis=1),
        "unlike_best_by_kin": (margins - allowed).min(axis=1),
    }


def _against_nouns(
    scorer: Scorer, text: str, rows: Rows, relatives: Relatives, best: Rows
) -> Columns:
    """Each noun of a phrase must hold too, and a bare lake fits "lake" better than the phrase."""
    families = [relatives.family, *relatives.parts]
    vectors = [family.vectors for family in families]
    cosines = scorer.cosines(rows, text, np.concatenate([*vectors, relatives.kinds]))
    *of_families, of_kinds = np.split(cosines, np.cumsum([len(some) for some in vectors]), axis=1)
    own, *parts = map(Family.margins, families, of_families)
    columns = own | _against_strangers(of_families[0], scorer.cosines(best, text, vectors[0]))
    columns["best_kind"] = of_kinds.max(axis=1) - own["cosine"]
    for name in ("cosine", "over_best_kin", "over_good_kin"):
        each = np.array([part[name] for part in parts or [own]]) - own[name]
        columns |= {f"subject_{name}": each[0], f"weakest_part_{name}": each.min(axis=0)}
        if name == "cosine":
            columns["best_part_cosine"] = each.max(axis=0)
    return columns


def _closely(
    scorer: Scorer, text: str, rows: Rows, regions: RegionScores, relatives: Relatives, top: Rows
) -> tuple[Rows, Columns, _Photos]:
    """The positions of the photos whose regions were read, and what each shows by itself."""
    best = regions.best(scorer.slots[rows])
    positions = np.flatnonzero(~np.isnan(best))
    rows = rows[positions]
    best = best[positions]
    columns = _whole(scorer, text, rows) | _against_nouns(scorer, text, rows, relatives, top)
    columns |= {
        "region": best,
        "region_among_photos": regions.among_photos(best),
        "broad_region": regions.broad(scorer.slots[rows]),
    }
    in_region = regions.figures(scorer.slots[rows])
    columns |= {f"region_{name}": values for name, values in in_region.items()}
    names = ("among_subjects", "among_photos", "region", "region_among_photos")
    strength = np.mean([columns[name] for name in names], axis=0)
    return positions, columns, _Photos(rows, strength, scorer.distinctive_vectors(rows, text))


def _of_library(columns: Columns, strength: Floats) -> dict[str, float]:
    """How well the library's best photos match, and how much of them does."""
    few = leading(strength, BEST_FEW)
    best = few[strength[few] > strength.max() - CLOSE_TO_BEST]
    region = max(columns["region"][best].mean(), 1)
    return {
        "library_best": mean_of_best(columns["among_subjects"], LIBRARY_BEST),
        "library_best_region": mean_of_best(columns["region"], LIBRARY_BEST),
        "library_best_cosine": float(columns["cosine"].max()),
        "library_over_rivals": float(columns["over_rivals"].max()),
        "library_region_over_kin": float(columns["region_over_best_kin"][best].mean()),
        "library_over_best_kin": float(columns["over_best_kin"][few].max()),
        "library_over_good_kin": float(columns["over_good_kin"][best].mean()),
        "library_best_subject": float((columns["cosine"] + columns["subject_cosine"]).max()),
        # High for a scene, and low for a small thing.
        "breadth": float(columns["broad_region"][best].mean() / region),
    }


def with_regions(scorer: Scorer, text: str, rows: Rows, library: Rows) -> Features | None:
    """Of the photos whose regions were read, if there are any."""
    if not (regions := scorer.regions(text)):
        return None
    relatives = scorer.relatives(text)
    strength = scorer.scores(text).strength(scorer.slots[library])
    first = leading(strength, LEADERS)
    top = library[first[strength[first] > strength.max() - CLOSE_TO_BEST][:BEST_FEW]]
    positions, columns, photos = _closely(scorer, text, rows, regions, relatives, top)
    if not len(positions):
        return None
    leaders = photos.best(LEADERS // 2)
    in_scope = _beside(photos, leaders, "scope")
    of_library, everywhere = columns, photos
    if len(rows) < len(library):
        likely = np.union1d(library[first], leaders.rows)
        _, of_library, everywhere = _closely(scorer, text, likely, regions, relatives, top)
        in_library = _beside(photos, everywhere.best(LEADERS // 2), "library")
    else:
        in_library = {name.replace("scope", "library"): value for name, value in in_scope.items()}
    shared = _of_library(of_library, everywhere.strength) | relatives.traits
    shared |= {
        "narrowness": narrowness(len(rows)),
        "share_of_library": min(float(np.log(len(library) / len(rows))), SMALLEST_SHARE),
        "constant": 1,
    }
    gaps = {
        f"below_best_{name}": columns[name] - columns[name].max() for name in ("cosine", "region")
    }
    return Features(positions, columns | in_scope | in_library | gaps, shared)
