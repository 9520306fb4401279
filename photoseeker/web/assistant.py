"""Vision Search Assistant: a question about one photo, answered by looking and searching."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image, ImageOps

from photoseeker.models.clip.clip_specs import Encoder
from photoseeker.models.vlm.vision import ModelFailed, VisionModel
from photoseeker.photos.regions import crop
from photoseeker.web import passages
from photoseeker.web.field_prompt import LONG_TEXT, SHORT_TEXT, ask_for, message
from photoseeker.web.grounding import find_regions
from photoseeker.web.lookup import Lookup, Region
from photoseeker.web.mmsearch import Pipeline

MOST_SEARCHES, QUESTIONS_AT_ONCE, DESCRIPTION_TOKENS = 10, 3, 40
PREVIEW_SIZE = (280, 200)
OFFLINE = "This comes from the photo alone: outside knowledge is switched off, or not for people."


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
        self._question, self._picture, self._hints = question, picture, hints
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
