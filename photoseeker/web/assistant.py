"""Vision Search Assistant: a question about one photo, answered by looking and searching."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageOps

from photoseeker.models.clip.bank import bank_subjects
from photoseeker.models.clip.specs import Encoder
from photoseeker.models.vlm.vision import ModelFailed, VisionModel
from photoseeker.photos.regions import WHOLE, WINDOWS, crop, overlap, square
from photoseeker.web import passages
from photoseeker.web.lookup import Lookup, Region
from photoseeker.web.mmsearch import LONG_TEXT, SHORT_TEXT, Pipeline, as_picture, ask_for, message

MOST_REGIONS, GROUNDING_SCALE, MOST_OVERLAP = 3, 1000, 0.2
# Qwen places boxes well only from 1,024 tokens, each of which is this many pixels across.
GROUNDING_TOKENS, TOKEN_SIDE = 1024, 32
# In deviations of the photo's scores on everyday subjects.
LEAST_GAIN, LEAST_SCORE = 0.3, 2.0
_BOX = {"type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4}
BOXES = {"type": "array", "items": _BOX, "maxItems": MOST_REGIONS}
MOST_SEARCHES, QUESTIONS_AT_ONCE, DESCRIPTION_TOKENS = 10, 3, 40
PREVIEW_SIZE = (280, 200)
OFFLINE = "This comes from the photo alone: outside knowledge is switched off, or not for people."


def _for_grounding(picture: Image.Image) -> Image.Image:
    scale = math.sqrt(GROUNDING_TOKENS / (picture.width * picture.height))
    width, height = (math.ceil(side * scale) * TOKEN_SIDE for side in picture.size)
    return picture.convert("RGB").resize((width, height))


def _grounded(picture: Image.Image, question: str, model: VisionModel) -> list[tuple[float, ...]]:
    asked, boxes = message(model, "ground", [], question=question), list[tuple[float, ...]]()
    asked = replace(asked, pictures=(as_picture(_for_grounding(picture)),))
    for box in (ask_for(model, "boxes", BOXES, asked) or [])[:MOST_REGIONS]:
        if isinstance(box, list) and len(box) == 4 and all(type(edge) is int for edge in box):
            edges = tuple(min(1.0, max(0.0, edge / GROUNDING_SCALE)) for edge in box)
            if edges[0] < edges[2] and edges[1] < edges[3]:
                boxes.append(edges)
    return boxes


def find_regions(
    picture: Image.Image, question: str, encoder: Encoder, model: VisionModel | None
) -> list[Region]:
    """The parts of a photo that a question is about.

    The model's own boxes, else the windows that CLIP finds closer to the question than the
    whole photo is. Each is described, for now, by the nearest everyday subject.
    """
    grounded = _grounded(picture, question, model) if model and model.info.can_ground else []
    boxes = grounded or [WHOLE, *WINDOWS]
    squares = [square(crop(picture, box), encoder.image_side) for box in boxes]
    vectors = encoder.embed_pixels(np.stack(squares))
    usual, chosen = vectors @ encoder.bank().T, list(range(len(grounded)))
    if not grounded and (subject := " ".join(passages.keywords(question))):
        score = (vectors @ encoder.embed_texts([subject])[0] - usual.mean(1)) / usual.std(1)
        for n in np.argsort(-score).tolist():
            is_new = all(overlap(boxes[n], boxes[other]) <= MOST_OVERLAP for other in chosen)
            if is_new and score[n] >= max(LEAST_SCORE, score[0] + LEAST_GAIN):
                chosen.append(n)
    subjects = bank_subjects()
    return [Region(boxes[n], subjects[usual[n].argmax()]) for n in chosen[:MOST_REGIONS] or [0]]


@dataclass(frozen=True)
class Hints:
    """What the photo itself says: its place's name, its words, and the articles about its spot."""

    place: str = ""
    words: str = ""
    nearby: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts = {"Taken in": self.place, "Written in it": self.words}
        parts["Near"] = ", ".join(self.nearby)
        return " ".join(f"{label}: {text}." for label, text in parts.items() if text)


class Assistant:
    """One question. A model that only sees describes; one that also plans does the rest."""

    def __init__(
        self, question: str, picture: Image.Image, hints: Hints, pipeline: Pipeline | None
    ) -> None:
        self._question = question
        self._picture = picture
        self._hints = hints
        self._pipeline = pipeline
        self._found: dict[str, Lookup] = {}

    def run(self, encoder: Encoder, model: VisionModel | None, box: tuple[float, ...]) -> Lookup:
        """`box` is a region that the user drew, or empty."""
        try:
            return self._run(encoder, model, box)
        except ModelFailed as error:
            plain = self._run(encoder, None, box)
            return replace(plain, notes=(str(error), *plain.notes))

    def _run(self, encoder: Encoder, model: VisionModel | None, box: tuple[float, ...]) -> Lookup:
        if box:
            (whole,) = find_regions(crop(self._picture, box), "", encoder, None)
            regions = [replace(whole, box=box)]
        else:
            regions = find_regions(self._picture, self._question, encoder, model)
        planner, subjects = model if model and model.info.can_plan else None, regions
        if model and model.info.can_see:
            regions = [self._described(region, model) for region in regions]
        if planner and len(regions) > 1:
            regions = [self._corrected(region, regions, planner) for region in regions]
        for region, subject in zip(regions, subjects, strict=True):
            if planner:
                self._chain(region, planner)
            else:
                self._by_keywords(subject)
        found = self._found.values()
        notes = [note for lookup in found for note in lookup.notes]
        return Lookup(
            self._conclusion(regions, planner),
            sent=tuple(query for lookup in found for query in lookup.sent),
            queries=tuple(query for lookup in found for query in lookup.queries),
            sources=tuple(dict.fromkeys(source for lookup in found for source in lookup.sources)),
            notes=tuple(dict.fromkeys(notes if self._pipeline else [OFFLINE])),
            regions=tuple(regions),
            sub_questions=tuple(self._found),
            preview=self._preview(),
        )

    def _preview(self) -> str:
        encoded = io.BytesIO()
        ImageOps.contain(self._picture, PREVIEW_SIZE).save(encoded, "JPEG")
        return encoded.getvalue().hex()

    def _described(self, region: Region, model: VisionModel) -> Region:
        part = crop(self._picture, region.box)
        asked = message(model, "describe", [part], question=self._question)
        sentences = passages.split_sentences(model.chat([asked], None, DESCRIPTION_TOKENS))
        return replace(region, description=sentences[0] if sentences else region.description)

    def _corrected(self, region: Region, regions: Sequence[Region], model: VisionModel) -> Region:
        others = " ".join(other.description for other in regions if other is not region)
        values = {"description": region.description, "others": others}
        asked = message(model, "correct", [self._picture], **values)
        mended = ask_for(model, "description", SHORT_TEXT, asked)
        return replace(region, description=mended or region.description)

    def _known(self) -> str:
        lines = (
            f"{asked} {lookup.answer or 'Not found.'}" for asked, lookup in self._found.items()
        )
        return "\n".join(lines) or "Nothing."

    def _search(self, question: str) -> bool:
        """False once there is nothing new to ask, the limit is reached, or the user must agree."""
        if not self._pipeline or question in self._found or len(self._found) >= MOST_SEARCHES:
            return False
        self._found[question] = self._pipeline.answer(question)
        return not self._found[question].was_held_back

    def _chain(self, region: Region, model: VisionModel) -> None:
        shape = {"type": "array", "items": SHORT_TEXT, "maxItems": QUESTIONS_AT_ONCE}
        values = {"question": self._question, "description": f"{region.description} {self._hints}"}
        is_learning = self._pipeline is not None
        while is_learning:
            asked = message(model, "chain", [], known=self._known(), **values)
            questions = (ask_for(model, "questions", shape, asked) or [])[:QUESTIONS_AT_ONCE]
            is_learning = sum(self._search(q) for q in questions if isinstance(q, str)) > 0

    def _by_keywords(self, region: Region) -> None:
        hints, asked = self._hints, passages.keywords(self._question)
        subject = " ".join(asked) if asked else region.description
        where = hints.nearby[0] if hints.nearby else hints.place.partition(",")[0]
        self._search(" ".join(filter(None, [subject, hints.words, where])))

    def _conclusion(self, regions: Sequence[Region], model: VisionModel | None) -> str:
        descriptions = "; ".join(dict.fromkeys(region.description for region in regions))
        if model:
            values = {"descriptions": f"{descriptions} {self._hints}", "known": self._known()}
            asked = message(model, "conclude", [self._picture], question=self._question, **values)
            if answer := ask_for(model, "answer", LONG_TEXT, asked):
                return str(answer)
        answers = (lookup.answer for lookup in self._found.values() if lookup.answer)
        return next(answers, f"In the photo: {descriptions.rstrip('.')}.")
