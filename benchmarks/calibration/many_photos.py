"""Whether sets end in the right place among 100,000 photos.

The everyday library is multiplied. Each copy is blended with other photos, so that it is a new
near miss and no twin. Prints F1 for its labelled searches: as it is, multiplied, and with only the
wrong photos multiplied.
"""

from collections import defaultdict
from dataclasses import dataclass
from types import SimpleNamespace

import labelled
import numpy as np

from photoseeker.library.index.vectors import Vectors, as_whole_numbers
from photoseeker.search.matching.cut import cut, sigmoid
from photoseeker.search.matching.relevance import by_looks
from photoseeker.search.scoring.scorer import Scorer

PHOTOS, EVERY, BLEND = 100_000, 4, 0.25


@dataclass
class CopiedRegions:
    """A copy has the regions of its original."""

    codes: dict[int, bytes]

    def of(self, space, photo_ids):
        return {key: self.codes[int(key) % len(self.codes)] for key in photo_ids}


def multiplied(scorer: Scorer) -> Scorer:
    originals = scorer.vectors.matrix[scorer.slots]
    matrix = originals[np.arange(PHOTOS) % len(originals)]
    one, other = np.random.default_rng(0).integers(
        len(originals), size=(2, PHOTOS - len(originals))
    )
    matrix[len(originals) :] += BLEND * (originals[one] - originals[other])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    ids = list(map(str, range(PHOTOS)))
    vectors = Vectors(scorer.vectors.space)
    vectors.slot_of = dict(zip(ids, range(PHOTOS), strict=True))
    vectors._store = as_whole_numbers(matrix)
    by_slot = scorer.region_codes(scorer.slots)
    regions = CopiedRegions({row: by_slot[slot] for row, slot in enumerate(scorer.slots.tolist())})
    large = Scorer(scorer.encoder, vectors, regions, scorer.video_frames)
    large.attach(SimpleNamespace(ids=ids))
    return large


def f1(scorer: Scorer, case: labelled.Case, rows: np.ndarray) -> float:
    logits, presence = by_looks(scorer, case.texts[0], rows)
    found = cut(rows, sigmoid(logits), presence).rows % len(case.rows)
    total = case.counts[found].sum() + case.is_right[rows % len(case.rows)].sum()
    return 2 * case.is_right[found].sum() / total if total else 1.0


def main() -> None:
    args = labelled.arguments(__doc__).parse_args()
    scores = defaultdict(list)
    with labelled.indexed(
        args.model, labelled.photos_of(args.data, "everyday"), args.libraries
    ) as engines:
        cases = list(labelled.model_labelled(engines, "text"))[::EVERY]
        scorer = cases[0].context.get_scorer()
        large, rows = multiplied(scorer), np.arange(PHOTOS)
        for case in cases:
            answer = "present" if case.is_right.any() else "absent"
            scores[answer, "as it is"].append(f1(scorer, case, case.rows))
            large.slots = rows
            scores[answer, "multiplied"].append(f1(large, case, rows))
            if case.is_right.any():
                is_copied = (case.counts & ~case.is_right)[rows % len(case.rows)]
                large.slots = np.where(is_copied | (rows < len(case.rows)), rows, -1)
                scores[answer, "wrong ones multiplied"].append(
                    f1(large, case, large.embedded(rows))
                )
    for (answer, library), values in sorted(scores.items()):
        print(f"{len(values)} {answer}, {library}: {np.mean(values):.3f}")


if __name__ == "__main__":
    main()
