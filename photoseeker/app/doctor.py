"""Tries each installed model for real, and says where it runs, how fast, and how well it checks."""

import json
import platform
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import metadata
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from photoseeker import __version__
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
from photoseeker.models.vlm.server_vision import privacy_warning
from photoseeker.models.vlm.specs import recommended, vision_specs
from photoseeker.models.vlm.vision import Message, NoVerdict, Picture, VisionModel
from photoseeker.photos.regions import square
from photoseeker.search.scoring.verifier import QUESTION
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES
from photoseeker.setup import llama_builds
from photoseeker.setup.machine import this_machine
from photoseeker.wording import count, listed, quoted

TASKS = {"embed": "looking at photos", "check": "checking a photo", "plan": "planning"}
# For each sample picture, what it shows and what it only comes near to.
SAMPLES = {
    "cat": (("a cat", "green eyes"), ("a tiger", "a collar")),
    "coffee": (("a cup of coffee", "a spoon"), ("a fork", "a teapot")),
    "rocket": (("a rocket", "lights"), ("a lighthouse", "the moon")),
    "astronaut": (("a flag", "a helmet"), ("sunglasses", "a motorcycle")),
    "photographer": (("a tripod", "a building"), ("a telescope", "a hat")),
    "coins": (("coins", "a head on a coin"), ("buttons", "a banknote")),
}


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


def _sample(name: str) -> Image.Image:
    with Image.open(Path(__file__).with_name("samples") / f"{name}.jpg") as image:
        return image.convert("RGB")


def _versions() -> str:
    """What a report of a fault needs. It names no person, machine or folder."""
    engine = llama_builds.VERSION if llama_builds.has_base() else "not set up"
    card = this_machine().nvidia
    parts = (
        f"PhotoSeeker {__version__} on {platform.platform(terse=True)} {platform.machine()}",
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory",
        f"{card.name} ({card.total_bytes / 2**30:.0f} GB, driver {card.driver})" if card else "",
        f"Python {platform.python_version()}, torch {metadata.version('torch')}",
        f"llama-cpp-python {engine}",
    )
    return f"{'; '.join(filter(None, parts))}."


def _attempt(model: str, task: str, work: Callable[[], tuple[str, float, str]]) -> Finding:
    try:
        return Finding(model, task, True, *work())
    except Cancelled:
        raise
    except Exception as error:  # Finding out what fails is this module's whole job.
        return Finding(model, task, False, detail=explain(error) or repr(error))


def _embed(encoders: Encoders, name: str) -> tuple[str, float, str]:
    encoder = encoders.for_asking(name)
    batch = np.stack([square(_sample("cat"), encoder.image_side)] * encoder.batch_size)
    encoder.embed_pixels(batch[:1])
    started = time.perf_counter()
    vectors = encoder.embed_pixels(batch)
    seconds = (time.perf_counter() - started) / len(batch)
    right, wrong = encoder.embed_texts(["a cat", "a forest"]) @ vectors[0]
    if not right > wrong:
        raise PhotoSeekerError("It ran, but took a cat for a forest.")
    return encoder.device_label, seconds, f"{1 / seconds:.1f} photos a second."


def _check(model: VisionModel) -> tuple[str, float, str]:
    """Only a picture's first check is timed, since the later ones reuse its encoding."""
    model.load()
    times, mistakes, asked = [], [], 0
    for name, (shown, not_shown) in SAMPLES.items():
        picture, started = Picture(f"{name} {time.time_ns()}", _sample(name)), time.perf_counter()
        for thing in (*shown, *not_shown):
            verdict = 0.0
            with suppress(NoVerdict):
                verdict = model.check(picture, QUESTION.format(thing))
            if thing == shown[0]:
                times.append(time.perf_counter() - started)
            if not (verdict > 0 if thing in shown else verdict < 0):
                mistakes.append(f"{'missed' if thing in shown else 'saw'} {thing}")
            asked += 1
    score = f"{asked - len(mistakes)} of {asked} questions about {len(SAMPLES)} sample pictures"
    if 2 * len(mistakes) >= asked:
        raise PhotoSeekerError(f"It ran, but no better than chance: right on {score}.")
    seconds = float(np.median(times))
    wrong = f"; it {listed(mistakes)}" if mistakes else ""
    return model.device_label, seconds, f"{seconds:.2f} s a check. Right on {score}{wrong}."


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
    best = recommended()
    advice = "" if best.is_installed else f" The vision model to install is '{best.name}'."
    detail = f"{_versions()} {graphics.describe().sentence}{advice}"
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
