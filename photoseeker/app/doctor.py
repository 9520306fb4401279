"""Tries each installed model for real, and says where it runs and how fast."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from photoseeker.agent import prompting
from photoseeker.agent.loop import REPLY_TOKENS
from photoseeker.app import graphics
from photoseeker.app.model_choice import Encoders, installed_search_models, open_vision
from photoseeker.app.plain_names import plain_name
from photoseeker.app.self_test import self_test
from photoseeker.app.settings import Settings
from photoseeker.errors import Cancelled, PhotoSeekerError, explain
from photoseeker.models import hardware
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.models.gpu import survey
from photoseeker.models.vlm.server_vision import privacy_warning
from photoseeker.models.vlm.specs import recommended, vision_specs
from photoseeker.models.vlm.vision import PICTURE_SIDE, Message, Picture, VisionModel
from photoseeker.photos.regions import square
from photoseeker.search.scoring.verifier import QUESTION
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES
from photoseeker.wording import count, quoted

TASKS = {"embed": "looking at photos", "check": "checking a photo", "plan": "planning"}


@dataclass(frozen=True)
class Finding:
    model: str
    task: str
    ok: bool
    device: str = ""
    seconds: float = 0.0
    detail: str = ""

    @property
    def in_words(self) -> str:
        """For the window."""
        detail = re.sub(r"'(\w+)'", lambda found: quoted(plain_name(found[1])), self.detail)
        task = TASKS.get(self.task, self.task) + (f" on {self.device}" if self.device else "")
        return f"{'✓' if self.ok else 'Failed:'} {plain_name(self.model)}: {task}. {detail}"

    def __str__(self) -> str:
        place = f" on {self.device}" if self.device else ""
        return (
            f"{'ok    ' if self.ok else 'FAILED'} {self.model}: {self.task}{place}. {self.detail}"
        )


def _test_card() -> Image.Image:
    card = Image.new("RGB", (PICTURE_SIDE, PICTURE_SIDE), "white")
    ImageDraw.Draw(card).ellipse((96, 96, 416, 416), fill="red")
    return card


def _attempt(model: str, task: str, work: Callable[[], tuple[str, float, str]]) -> Finding:
    try:
        return Finding(model, task, True, *work())
    except Cancelled:
        raise
    except Exception as error:  # Finding out what fails is this module's whole job.
        return Finding(model, task, False, detail=explain(error) or repr(error))


def _embed(encoders: Encoders, name: str) -> tuple[str, float, str]:
    encoder = encoders.for_asking(name)
    batch = np.stack([square(_test_card(), encoder.image_side)] * encoder.batch_size)
    encoder.embed_pixels(batch[:1])
    started = time.perf_counter()
    vectors = encoder.embed_pixels(batch)
    seconds = (time.perf_counter() - started) / len(batch)
    right, wrong = encoder.embed_texts(["a red circle", "a green forest"]) @ vectors[0]
    if not right > wrong:
        raise PhotoSeekerError("It ran, but took a red circle for a forest.")
    return encoder.device_label, seconds, f"{1 / seconds:.1f} photos a second."


def _check(model: VisionModel) -> tuple[str, float, str]:
    model.load()
    picture, started = Picture(f"test card {time.time_ns()}", _test_card()), time.perf_counter()
    right = model.check(picture, QUESTION.format("a red circle"))
    seconds = time.perf_counter() - started
    if not right > model.check(picture, QUESTION.format("an elephant")):
        raise PhotoSeekerError("It ran, but took a red circle for an elephant.")
    return model.device_label, seconds, f"{seconds:.1f} s a photo."


def _plan(model: VisionModel) -> tuple[str, float, str]:
    model.load()
    question = Message("user", "Question: waterfalls from the day we saw the geyser")
    messages, started = [*prompting.preamble(STEP_TYPES), question], time.perf_counter()
    reply = model.chat(messages, prompting.reply_schema(STEP_TYPES, True), REPLY_TOKENS)
    seconds = time.perf_counter() - started
    steps = [step_from_json(step) for step in json.loads(reply)["steps"]]
    role = "It is too small to plan well, so it only checks."
    return model.device_label, seconds, f"A valid {len(steps)}-step plan in {seconds:.1f} s. {role}"


def _rehearsed(name: str, model: VisionModel, encoders: Encoders) -> Iterator[Finding]:
    try:
        model.load()
        search_model, *_ = installed_search_models() or [DEFAULT_CLIP]
        encoders.for_asking(search_model)  # Or the drawings' index would download it.
        for stage in self_test(model, encoders, search_model):
            shown = f", shown {count(stage.pictures, 'picture')}" if stage.pictures else ""
            detail = stage.problem or f"{stage.seconds:.1f} s{shown}."
            place = model.device_label
            yield Finding(name, stage.name, not stage.problem, place, stage.seconds, detail)
    except PhotoSeekerError as error:
        yield Finding(name, "plan", False, detail=str(error))


def _tried(name: str, model: VisionModel, encoders: Encoders) -> Iterator[Finding]:
    with suppress(PhotoSeekerError):  # Only now does a server tell whether it can see.
        model.load()
    if model.info.can_see:
        yield _attempt(name, "check", partial(_check, model))
    if model.info.can_plan:
        yield from _rehearsed(name, model, encoders)
    else:
        yield _attempt(name, "plan", partial(_plan, model))


def examine(
    settings: Settings, encoders: Encoders, in_use: VisionModel | None = None
) -> Iterator[Finding]:
    """The vision model that is `in_use` is tried as it is, and stays loaded."""
    best = recommended(survey.room())
    advice = "" if best.is_installed else f" The vision model to install is '{best.name}'."
    detail = graphics.describe().sentence + advice
    yield Finding("hardware", f"{hardware.cpu_threads()} CPU cores", True, detail=detail)
    for name in installed_search_models() or [DEFAULT_CLIP]:
        yield _attempt(name, "embed", partial(_embed, encoders, name))
    names = [name for name, spec in vision_specs().items() if spec.is_installed]
    if settings.vision_model in ("own", "server"):
        names.append(settings.vision_model)
    for name in names:
        try:
            model = open_vision(replace(settings, vision_model=name))
        except PhotoSeekerError as error:
            yield Finding(name, "open", False, detail=str(error))
            continue
        assert model
        model = in_use if in_use and in_use.info == model.info else model
        if name == "server" and (warning := privacy_warning(settings.server_url)):
            yield Finding(name, "privacy", True, detail=warning)
        try:
            yield from _tried(name, model, encoders)
        finally:
            if model is not in_use:
                model.close()
