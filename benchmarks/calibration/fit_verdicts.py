"""Measures what a vision model's verdict adds to the search model's own probability.

It is shown photos near the cut: whole, and cropped to the region that matched. Prints, for a whole
library and for an event, the scale that fits and the log loss that it saves on questions that the
fit did not see. The libraries keep the verdicts, so only a first run is timed.
"""

import math
import time
from dataclasses import dataclass

import labelled
import numpy as np
from labelled import FOLDS, Case
from scipy.optimize import minimize

from photoseeker.app.model_choice import open_vision
from photoseeker.app.settings import Settings
from photoseeker.library.originals import load_picture
from photoseeker.models.vlm.vision import PICTURE_SIDE, Picture, VisionModel
from photoseeker.photos.regions import WHOLE, area, crop, matching_box, widened
from photoseeker.search.matching.cut import narrowness, sigmoid
from photoseeker.search.matching.relevance import relevance
from photoseeker.search.scoring.verifier import QUESTION, VERDICT_LIMIT

DOUBTFUL = 0.12, 0.88
PHOTOS = {"library": 130, "event": 80}
MARGIN, LEAST_SIDE = 0.1, 0.5


@dataclass(frozen=True)
class Doubt:
    question: int
    case: Case
    position: int
    statement: str
    logit: float


def doubts_of(cases: list[Case], count: int) -> list[Doubt]:
    """As evenly from all questions as they allow."""
    random, turns = np.random.default_rng(0), []
    for number, case in enumerate(cases):
        found = relevance(case.context.get_scorer(), case.context.labels, case.texts, case.rows)
        chance = sigmoid(found.logits) * found.presence
        positions = np.flatnonzero(case.counts & (chance > DOUBTFUL[0]) & (chance < DOUBTFUL[1]))
        for turn, at in enumerate(random.permutation(positions)):
            logit = math.log(chance[at] / (1 - chance[at]))
            doubt = Doubt(number, case, at, found.texts[found.wording[at]], logit)
            turns.append((turn + random.random(), doubt))
    return [doubt for _, doubt in sorted(turns, key=lambda pair: pair[0])[:count]]


def verdict_on(doubt: Doubt, model: VisionModel, is_cropped: bool) -> float:
    context, row = doubt.case.context, doubt.case.rows[doubt.position]
    scorer, photo_id, region = context.get_scorer(), context.catalog.ids[row], ()
    if is_cropped:
        box = matching_box(scorer.regions(doubt.statement).cells(scorer.slots[row]))
        region = widened(box, MARGIN, LEAST_SIDE)
    asked = model.info.identity, QUESTION.format(doubt.statement)
    key = f"{photo_id}{region or ''}"
    if key not in (cache := context.library.cache).verdicts(*asked):
        side = round(PICTURE_SIDE / area(region or WHOLE) ** 0.5)
        part = crop(load_picture(context.library, photo_id, side), region)
        part.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        cache.save_verdict(*asked, key, model.check(Picture(key, part), asked[1]))
    return cache.verdicts(*asked)[key]


def losses(logits: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(is_right, -logits, logits))


def worth(scale: np.ndarray, verdicts: np.ndarray) -> np.ndarray:
    slope, shift = scale
    return np.clip(slope * verdicts + shift, -VERDICT_LIMIT, VERDICT_LIMIT)


def report(doubts: list[Doubt], verdicts: np.ndarray) -> str:
    logits, folds = np.array([(d.logit, d.question % FOLDS) for d in doubts]).T
    is_right = np.array([d.case.is_right[d.position] for d in doubts])

    def fit(seen: np.ndarray) -> np.ndarray:
        def loss(scale: np.ndarray) -> float:
            return losses(logits + worth(scale, verdicts), is_right)[seen].sum()

        return minimize(loss, np.zeros(2)).x

    saved = losses(logits, is_right)
    for fold in range(FOLDS):
        after = losses(logits + worth(fit(folds != fold), verdicts), is_right)
        saved[folds == fold] -= after[folds == fold]
    slope, shift = fit(folds >= 0)
    error = saved.std() / len(saved) ** 0.5
    return f"slope {slope:.2f}, centre {-shift / slope:.2f}; saves {saved.mean():.3f} ± {error:.3f}"


def main() -> None:
    args = labelled.arguments(__doc__, "vision").parse_args()
    model = open_vision(Settings(vision_model=args.vision))
    photos = labelled.photos_of(args.data, "objects", "histories")
    with labelled.indexed(args.model, photos, args.libraries) as engines:
        cases = [case for case in labelled.searches(args.data, engines) if case.is_right.any()]
        model.load()
        for is_cropped in (False, True):
            for scope, count in PHOTOS.items():
                own = [c for c in cases if (narrowness(len(c.rows)) > 0.5) == (scope == "event")]
                doubts, started = doubts_of(own, count), time.perf_counter()
                verdicts = np.array([verdict_on(doubt, model, is_cropped) for doubt in doubts])
                seconds = (time.perf_counter() - started) / len(doubts)
                print(
                    f"{model.info.name}, {'cropped' if is_cropped else 'whole'}, {len(doubts)} "
                    f"in a {scope}: {report(doubts, verdicts)}; {seconds:.2f} s each",
                    flush=True,
                )
    model.close()


if __name__ == "__main__":
    main()
