"""Measures what each candidate for a second look adds to the search model, and in how long.

Each is shown the same photos near the cut. Prints the log loss that its verdicts save, with a scale
that is fitted on other questions. The libraries keep the verdicts, so only a first run is timed.
"""

import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import labelled
import numpy as np
import torch
from labelled import FOLDS, Case
from scipy.optimize import minimize

from photoseeker.library.originals import load_picture
from photoseeker.models.blocks.float_blocks import FusedBlock
from photoseeker.models.blocks.trial import has_native_bf16
from photoseeker.models.clip.specs import CLIP_SPECS
from photoseeker.models.clip.towers import Clip, block_parts
from photoseeker.models.download import RemoteFile
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.specs import vision_specs
from photoseeker.models.vlm.vision import PICTURE_SIDE, ModelInfo, Picture
from photoseeker.paths import models_folder
from photoseeker.photos.regions import square
from photoseeker.search.matching.cut import narrowness, sigmoid
from photoseeker.search.matching.relevance import relevance
from photoseeker.search.scoring.verifier import QUESTION
from photoseeker.search.text.english import canonical

DOUBTFUL = 0.08, 0.92
PHOTOS = {"library": 320, "event": 60}
SETS = "everyday", "objects", "histories"
LARGE = "google/siglip2-large-patch16-256", "787800c8990e6f058423089178e718139608408c"
LARGE_WEIGHTS = 3_526_204_360, "fa34f822f016dbb167d8d0e3a8af99b5e199aa28573360d4295252b9ec418e2a"
SMOL = "HuggingFaceTB/SmolVLM-256M-Instruct", "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
SMOL_WEIGHTS = 513_028_808, "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e"
SMOL_CONFIG = 7353, "b70fb4bfde88df9eeebc9d8ff523733b8bf70d6c9b06c610325960e06ae9db52"


@dataclass(frozen=True)
class Doubt:
    question: int
    case: Case
    position: int
    statement: str
    logit: float


class LargeSiglip(Clip):
    """Its verdict is a hundred times the cosine."""

    info = ModelInfo(LARGE[0], LARGE[0], can_plan=False, can_see=True)

    def __init__(self) -> None:
        base = CLIP_SPECS["siglip2"]
        files = RemoteFile(LARGE[0], "model.safetensors", *LARGE_WEIGHTS, LARGE[1]), base.files[1]
        spec = replace(base, name="siglip2-large", files=files, architecture="ViT-L-16-SigLIP2-256")
        list(spec.install())
        super().__init__(spec)

    @cached_property
    def _blocks(self) -> torch.nn.Module:
        rows = self.trunk.pos_embed.shape[1]
        blocks = (FusedBlock(parts, self._dtype, rows) for parts in block_parts(self.trunk))
        return torch.nn.Sequential(*blocks)

    def check(self, picture: Picture, question: str) -> float:
        before, after = QUESTION.split("{}")
        subject = canonical(question.removeprefix(before).removesuffix(after))
        vector = self.embed_pixels(square(picture.image, self.image_side)[None])[0]
        return 100 * float(self.embed_texts(self._spec.prompts_for(subject))[0] @ vector)


def checkers() -> Iterator[LargeSiglip | LocalVision]:
    yield LargeSiglip()
    small, folder = vision_specs()["small"], models_folder() / "smolvlm-256m"
    files = (
        RemoteFile(SMOL[0], "model.safetensors", *SMOL_WEIGHTS, SMOL[1]),
        RemoteFile(SMOL[0], "config.json", *SMOL_CONFIG, SMOL[1]),
        small.files[2],
    )
    paths = {"model": folder / "model.gguf", "projector": folder / "projector.gguf"}
    for spec in (small, replace(small, files=files, **paths)):
        list(spec.install())
        model = LocalVision(spec)
        model.info = replace(model.info, name=spec.files[0].repository)
        yield model
        model.close()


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


def verdict_on(doubt: Doubt, model: LargeSiglip | LocalVision) -> float:
    context = doubt.case.context
    photo_id = context.catalog.ids[doubt.case.rows[doubt.position]]
    asked = model.info.identity, QUESTION.format(doubt.statement)
    if photo_id not in (cache := context.library.cache).verdicts(*asked):
        picture = Picture(photo_id, load_picture(context.library, photo_id, PICTURE_SIDE))
        cache.save_verdict(*asked, photo_id, model.check(picture, asked[1]))
    return cache.verdicts(*asked)[photo_id]


def losses(logits: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(is_right, -logits, logits))


def report(doubts: list[Doubt], verdicts: np.ndarray) -> str:
    """Against the search model's own logit, scaled anew in the same way."""
    logits, folds = np.array([(d.logit, d.question % FOLDS) for d in doubts]).T
    is_right = np.array([d.case.is_right[d.position] for d in doubts])

    def held_out(*columns: np.ndarray) -> np.ndarray:
        inputs, found = np.column_stack([np.ones(len(doubts)), *columns]), np.zeros(len(doubts))
        for fold in range(FOLDS):
            weights = minimize(
                lambda weights, seen: losses(inputs @ weights, is_right)[seen].sum(),
                np.zeros(inputs.shape[1]),
                folds != fold,
            ).x
            found[folds == fold] = losses(inputs @ weights, is_right)[folds == fold]
        return found

    saved = held_out(logits) - held_out(logits, verdicts)
    return f"saves {saved.mean():.3f} ± {saved.std() / len(saved) ** 0.5:.3f}"


def main() -> None:
    args = labelled.arguments(__doc__).parse_args()
    # Only `small` has the ranges that int8 needs.
    os.environ["PHOTOSEEKER_PRECISION"] = "bf16" if has_native_bf16() else "fp32"
    photos = labelled.photos_of(args.data, *SETS)
    with labelled.indexed(args.model, photos, args.libraries) as engines:
        cases = [case for name in SETS for case in labelled.asked(args.data, name, engines)]
        doubts = {
            scope: doubts_of(
                [c for c in cases if (narrowness(len(c.rows)) > 0.5) == (scope == "event")], count
            )
            for scope, count in PHOTOS.items()
        }
        for model in checkers():
            verdict_on(doubts["event"][0], model)  # It loads.
            for scope, own in doubts.items():
                started = time.perf_counter()
                verdicts = np.array([verdict_on(doubt, model) for doubt in own])
                seconds = (time.perf_counter() - started) / len(own)
                told = f"{len(own)} by {scope}: {report(own, verdicts)}; {seconds:.2f} s each"
                print(f"{model.info.name}, {told}", flush=True)


if __name__ == "__main__":
    main()
