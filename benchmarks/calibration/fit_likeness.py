"""Fits the cosines at which two photos look alike, or show the very same thing.

The bars for the same thing are searched on a grid. Its photos are looked for among the other
things and some scenes ("whole"), with all of them taken away ("absent"), and with only one left,
pasted into a scene at a third of its width ("small"). Prints F1 on things that a fit did not see.

Nothing labels "looks alike". Those bars were set by eye for SigLIP, and another model gets the
ones that the same share of pairs of photos pass.
"""

import json
import time
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import labelled
import numpy as np
from labelled import EMPTY_SHARE, FOLDS
from PIL import Image

from photoseeker.evaluation.runner import set_f1
from photoseeker.models.clip.specs import calibration_of
from photoseeker.search.context import Context
from photoseeker.search.steps.same import same_thing

REFERENCE = "siglip"
BARS = ("similar", "least_similar", "matched", "surely_same", "worth_cropping", "worth_zooming")
# Each lies below that bar.
MARGINS = {"softness": "similar", "similar_margin": "similar", "match_margin": "matched"}
WHOLE_GRID = {"least_same": np.arange(0.7, 0.87, 0.02), "same_margin": np.arange(0.04, 0.12, 0.015)}
CROP_GRID = {"same_in_crop": np.arange(0.76, 0.87, 0.01), "crop_gain": (0.03, 0.06, 0.1)}
# How often each kind of case is thought to arise.
SHARES = {"whole": 1.0, "absent": 2 * EMPTY_SHARE, "small": 0.3}


@dataclass(frozen=True)
class Trial:
    kind: str
    thing: int
    example: int
    rows: np.ndarray
    right: set[int]


def pair_cosines(engines, vectors_of) -> np.ndarray:
    contexts = [engine.context() for engine in engines.values()]
    each = [vectors_of(c.get_scorer())(c.everything.rows) for c in contexts]
    return np.sort(np.concatenate([(v @ v.T)[np.triu_indices(len(v), 1)] for v in each]))


def carried_over(engines, reference) -> dict[str, float]:
    known = vars(calibration_of(REFERENCE))

    def mapping(vectors_of):
        theirs, ours = pair_cosines(reference, vectors_of), pair_cosines(engines, vectors_of)
        return lambda cosine: float(np.interp(cosine, theirs, ours))

    mapped = mapping(lambda scorer: scorer.photo_vectors)
    values = {name: mapped(known[name]) for name in BARS}
    values |= {n: values[bar] - mapped(known[bar] - known[n]) for n, bar in MARGINS.items()}
    values["follows_mark"] = mapping(lambda s: s.distinctive_vectors)(known["follows_mark"])
    return {name: round(value, 3) for name, value in values.items()}


def write_photos(data: Path, groups: list[list[str]], folder: Path) -> Path:
    """Every thing's photos; a scene with each thing's first photo in it; as many plain scenes."""
    folder.mkdir(parents=True, exist_ok=True)
    images, random = data / "instances" / "images", np.random.default_rng(0)
    for name in (name for group in groups for name in group):
        (folder / f"{name}.jpg").write_bytes((images / f"{name}.jpg").read_bytes())
    (scenes,) = labelled.photos_of(data, "objects").values()
    for number, path in enumerate(sorted(scenes.glob("*.jpg"))[: 2 * len(groups)]):
        scene = Image.open(path).convert("RGB").resize((1200, 900))
        if number < len(groups):
            thing = Image.open(images / f"{groups[number][0]}.jpg").resize((400, 400))
            scene.paste(thing, (int(random.integers(800)), int(random.integers(500))))
        scene.save(folder / f"scene-{number}.jpg")
    return folder


def trials(context: Context, groups: list[list[str]], examples: slice) -> list[Trial]:
    row_of, made = {Path(path).stem: row for row, path in enumerate(context.catalog.paths)}, []
    for thing, group in enumerate(groups):
        own, pasted = {row_of[name] for name in group}, {row_of[f"scene-{thing}"]}
        others = set(row_of.values()) - own - pasted
        for example in (row_of[name] for name in group[examples]):
            for kind, right in (("whole", own - {example}), ("absent", set()), ("small", pasted)):
                made.append(Trial(kind, thing, example, np.array(sorted(others | right)), right))
    return made


def f1(trial: Trial, context: Context, uses_crops: bool) -> float:
    queries = context.get_scorer().photo_vectors(np.array([trial.example]))
    found = same_thing(queries, trial.rows, context, uses_crops)
    return set_f1(set(found.rows.tolist()), trial.right)


def search(grid, cases: list[Trial], context: Context, uses_crops: bool) -> dict[str, float]:
    scorer, scores = context.get_scorer(), []
    settings = [
        dict(zip(grid, np.round(v, 3).tolist(), strict=True)) for v in product(*grid.values())
    ]
    for setting in settings:
        scorer.calibration = replace(scorer.calibration, **setting)
        scores.append([f1(case, context, uses_crops) for case in cases])
    scores, kinds = np.array(scores), np.array([case.kind for case in cases])
    weighted = scores * [SHARES[kind] for kind in kinds]
    folds = np.array([case.thing % FOLDS for case in cases])
    chosen = [weighted[:, folds != fold].sum(axis=1).argmax() for fold in range(FOLDS)]
    unseen = scores[np.take(chosen, folds), np.arange(len(cases))]
    for kind in dict.fromkeys(kinds):
        own = unseen[kinds == kind]
        print(f"{'with' if uses_crops else 'no'} crops, {len(own)} {kind}: {own.mean():.3f}")
    best = settings[weighted.sum(axis=1).argmax()]
    scorer.calibration = replace(scorer.calibration, **best)
    return best


def seconds_a_question(cases: list[Trial], context: Context) -> float:
    started = time.perf_counter()
    for case in cases:
        context.library.cache.clear()
        f1(case, context, uses_crops=True)
    return (time.perf_counter() - started) / len(cases)


def main() -> None:
    args = labelled.arguments(__doc__).parse_args()
    listed = json.loads((args.data / "instances" / "groups.json").read_bytes())
    groups = [group["images"] for group in listed.values()]
    photos = {"things": write_photos(args.data, groups, args.libraries / "things")}
    with (
        labelled.indexed(args.model, photos, args.libraries) as engines,
        labelled.indexed(REFERENCE, photos, args.libraries) as reference,
    ):
        context, fitted = engines["things"].context(), carried_over(engines, reference)
        context.get_scorer().calibration = replace(context.get_scorer().calibration, **fitted)
        whole = [case for case in trials(context, groups, slice(None)) if case.kind != "small"]
        fitted |= search(WHOLE_GRID, whole, context, uses_crops=False)
        some = trials(context, groups, slice(1, 2))
        fitted |= search(CROP_GRID, some, context, uses_crops=True)
        print(f"{seconds_a_question(some[::22], context):.1f} s a question")
    labelled.save(args.model, fitted)


if __name__ == "__main__":
    main()
