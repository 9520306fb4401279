"""MMSearch's pipeline for one question: requery, search, rerank, summarise."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from string import Template
from typing import Any

from PIL import Image

from photoseeker.models.vlm.vision import (
    PICTURE_SIDE,
    ContextFull,
    Message,
    ModelFailed,
    Picture,
    VisionModel,
    object_schema,
)
from photoseeker.web import passages, snapshots
from photoseeker.web.backends import Backend
from photoseeker.web.consent import Gate, NotAgreed, Trail
from photoseeker.web.fetch import Fetched, Fetcher
from photoseeker.web.lookup import Lookup, LookupFailed, Source

SHORT_TEXT = {"type": "string", "minLength": 1, "maxLength": 200}
LONG_TEXT = SHORT_TEXT | {"maxLength": 400}
REPLY_TOKENS = 500
Images = Sequence[Image.Image]
WITHOUT_MODEL = "No model that can plan is in use, so this is the closest passage, not an answer."
PAGES_TRIED, SENTENCES_KEPT, LONGEST_SENTENCE = 3, 12, 400
PREVIEW_SECONDS = 4.0


def as_picture(image: Image.Image) -> Picture:
    return Picture(hashlib.sha256(image.tobytes()).hexdigest(), image)


def message(
    model: VisionModel, prompt: str, images: Sequence[Image.Image], **values: str
) -> Message:
    text = files("photoseeker.web").joinpath("prompts", f"{prompt}.txt").read_text("utf-8")
    pictures = []
    for image in (image.convert("RGB") for image in images if model.info.can_see):
        image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        pictures.append(as_picture(image))
    return Message("user", Template(text).substitute(values).strip(), tuple(pictures))


def ask_for(model: VisionModel, field: str, shape: dict[str, Any], asked: Message) -> Any:
    """None when the reply does not have the shape's type. Callers fall back on something plain."""
    schema = object_schema({field: shape}, [field])
    with suppress(ContextFull, ValueError, LookupError, TypeError):
        value = json.loads(model.chat([asked], schema, REPLY_TOKENS))[field]
        kinds = {"string": str, "array": list}
        return value if type(value) is kinds.get(shape.get("type", ""), int) else None
    return None


class Reader:
    """The three judgements. `model` is one that can plan; without it, words are matched."""

    def __init__(self, model: VisionModel | None) -> None:
        self.model = model

    def requery(self, question: str, pictures: Images = ()) -> str:
        plain = " ".join(passages.keywords(question))
        if not self.model:
            return plain
        asked = message(self.model, "requery", pictures, question=question)
        return " ".join((ask_for(self.model, "query", SHORT_TEXT, asked) or "").split()) or plain

    def rerank(self, question: str, results: Sequence[Source], pictures: Images = ()) -> int:
        """A reply that cannot be used leaves the search engine's first."""
        texts = [f"{result.title[:150]}: {result.snippet[:400]}" for result in results]
        if not self.model:
            return passages.closest(question, texts)[0]
        listing = "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
        asked = message(self.model, "rerank", pictures, question=question, results=listing)
        numbers = list(range(1, len(results) + 1))
        number = ask_for(self.model, "number", {"enum": numbers}, asked)
        return int(number) - 1 if number in numbers else 0

    def summarise(self, question: str, title: str, parts: Sequence[str], pictures: Images) -> str:
        if self.model:
            values = {"question": question, "title": title, "passages": "\n".join(parts)}
            asked = message(self.model, "summarise", pictures, **values)
            if answer := ask_for(self.model, "answer", SHORT_TEXT, asked):
                return str(answer)
        return "".join(best_sentences(question, parts)[:1])


def best_sentences(question: str, parts: Sequence[str]) -> list[str]:
    found = [s[:LONGEST_SENTENCE] for part in parts for s in passages.split_sentences(part)]
    whole = [sentence for sentence in found if sentence.endswith((".", "。"))] or found
    return passages.best(question, list(dict.fromkeys(whole)), SENTENCES_KEPT)


class Pipeline:
    """Each query goes to `backend` through the `gate`."""

    def __init__(
        self, backend: Backend, fetcher: Fetcher, model: VisionModel | None, gate: Gate
    ) -> None:
        self._backend = backend
        self._gate = gate
        self.reader = Reader(model if model and model.info.can_plan else None)
        self._fetcher = fetcher

    def answer(self, question: str, pictures: Images = ()) -> Lookup:
        """Never raises for a server's or the model's fault; `notes` says what went wrong."""
        trail, notes = Trail(), list[str]()
        camera = snapshots.Camera(self._fetcher)
        camera.works &= bool(self.reader.model and self.reader.model.info.can_see)
        try:
            try:
                found = self._answer(question, pictures, self.reader, camera, trail)
            except ModelFailed as error:
                notes.append(str(error))
                camera.works = False
                found = self._answer(question, (), Reader(None), camera, trail)
        except NotAgreed:
            found = Lookup()
        except LookupFailed as error:
            found = Lookup(notes=(str(error),))
        finally:
            camera.close()
        return trail.added_to(replace(found, notes=(*notes, *found.notes)))

    def _search(self, question: str, query: str, trail: Trail) -> tuple[str, list[Source]]:
        """Also gives the query as the user left it.

        Wikis want every word, so a query that finds nothing is tried again with fewer.
        """
        query = self._gate.let_through(question, query, trail)
        if results := self._backend.search(query):
            return query, results
        words = passages.keywords(query)
        names = [word for word in words if not word.islower()]
        longest = sorted(words, key=len)[-2:]
        for fewer in dict.fromkeys([" ".join(names), " ".join(longest)]):
            if fewer not in ("", query):
                agreed = self._gate.let_through(f"{question} ({fewer})", fewer, trail)
                if results := self._backend.search(agreed):
                    return query, results
        raise LookupFailed(f"{self._backend.name} found nothing for that.")

    def _previews(
        self, results: Sequence[Source], camera: snapshots.Camera, pages: dict[str, Fetched]
    ) -> list[Image.Image]:
        tops = []
        for result in results if camera.works and len(results) > 1 else ():
            top = None
            with suppress(LookupFailed):
                pages[result.url] = self._fetcher.get(result.url, PREVIEW_SECONDS)
                top = camera.shoot(pages[result.url], whole=False)
            tops.append(top or Image.new("RGB", (64, 48), "white"))  # Keeps the order.
        return tops if camera.works else []

    def _answer(
        self,
        question: str,
        pictures: Images,
        reader: Reader,
        camera: snapshots.Camera,
        trail: Trail,
    ) -> Lookup:
        query, results = self._search(question, reader.requery(question, pictures), trail)
        pages: dict[str, Fetched] = {}
        chosen = reader.rerank(question, results, self._previews(results, camera, pages))
        results.insert(0, results.pop(chosen))
        source = results[0]
        text = results[0].snippet
        screenshot = None
        notes = []
        for result in results[:PAGES_TRIED]:
            try:
                page = pages.get(result.url) or self._fetcher.get(result.url)
            except LookupFailed as error:
                notes.append(str(error))
                continue
            if "html" in page.media_type and (whole := passages.page_text(page.body)):
                source = result
                text = whole
                screenshot = camera.shoot(page, whole=True)
                break
        parts = passages.best(query, passages.chunks(text))
        shown = [*pictures, *(snapshots.slices(screenshot) if screenshot else ())]
        return Lookup(
            reader.summarise(question, source.title, parts, shown),
            sources=(source,),
            evidence=tuple(best_sentences(question, parts)),
            notes=tuple(dict.fromkeys(notes if reader.model else [*notes, WITHOUT_MODEL])),
            is_passage=not reader.model,
        )
