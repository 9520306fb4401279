"""The agent's whole loop on drawn pictures: a plan, a view, a summary, a second round, a look.

The model gets each real prompt and schema, and its replies are checked. The loop itself follows a
script, so that every stage is reached whatever the model would have chosen.
"""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image, ImageDraw

from photoseeker.agent.answer import Question
from photoseeker.agent.loop import Agent, Limits
from photoseeker.agent.prompting import SUMMARY_SCHEMA
from photoseeker.agent.viewing import VIEWED
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings
from photoseeker.errors import Cancelled
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, VisionModel
from photoseeker.search.executor import Executor
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES

QUESTION = Question("Look through the drawings. What does the first one show?")
SEEN = [
    {"step": "filter", "name": "drawings"},
    {"step": "view", "name": "seen", "source": "drawings"},
]
LOOK = [{"step": "identify", "name": "first", "source": "seen", "question": "What is this?"}]
ROUNDS = (
    ("plan", {"steps": SEEN, "answer": "seen"}),
    ("view", {"steps": [], "answer": "seen", "summarise": True}),
    ("second round", {"steps": LOOK, "answer": "first"}),
)
DONE = {"steps": [], "answer": "first"}


@dataclass(frozen=True)
class Stage:
    """`problem` is empty if all went well."""

    name: str
    seconds: float
    pictures: int
    problem: str


class _Prompted:
    """Stands between the loop and the model."""

    def __init__(self, model: VisionModel) -> None:
        self.stages: dict[str, Stage] = {}
        self._model, self._rounds = model, list(ROUNDS)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def _try(
        self, name: str, messages: Sequence[Message], schema: Mapping[str, Any] | None, most: int
    ) -> str:
        started = time.perf_counter()
        text = ""
        problem = ""
        try:
            text = self._model.chat(messages, schema, most)
            if schema:
                reply = json.loads(text)
                if lacking := set(schema["required"]) - reply.keys():
                    problem = f"Its reply has no {min(lacking)!r}."
                list(map(step_from_json, reply.get("steps", ())))
        except Cancelled:
            raise
        except ContextFull:
            problem = "Its context is too small."
        except ModelFailed as error:
            problem = str(error)
        except Exception:  # Whatever is wrong with a reply, it is the model's doing.
            problem = f"Its reply is not what was asked for: {text[:80]!r}."
        if name == "view" and self._model.info.can_see and not messages[-1].pictures:
            problem = problem or "Its context has no room for a picture."
        before = self.stages.get(name, Stage(name, 0, len(messages[-1].pictures), ""))
        seconds = before.seconds + time.perf_counter() - started
        self.stages[name] = replace(before, seconds=seconds, problem=before.problem or problem)
        return text

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        if not (schema and "steps" in schema["properties"]):
            name = "summary" if schema == SUMMARY_SCHEMA else "identify"
            return self._try(name, messages, schema, max_tokens)
        if not self._rounds:
            return json.dumps(DONE)
        name, scripted = self._rounds.pop(0)
        self._try(name, messages, schema, max_tokens)
        return json.dumps(scripted)


def _draw(folder: Path) -> Path:
    folder.mkdir()
    for number in range(VIEWED):
        drawing = Image.new("RGB", (640, 480), "white")
        colour = f"hsl({number * 360 // VIEWED}, 90%, 50%)"
        ImageDraw.Draw(drawing).regular_polygon((320, 240, 200), 3 + number % 6, fill=colour)
        drawing.save(folder / f"{number:02}.jpg")
    return folder


def self_test(model: VisionModel, encoders: Encoders, search_model: str) -> Iterator[Stage]:
    """Nothing is looked up, whatever the settings allow."""
    prompted: Any = _Prompted(model)
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Engine(Path(scratch, "library"), Settings(vision_model="none"), encoders) as engine,
    ):
        engine.choose_search_model(search_model)
        list(engine.index([_draw(Path(scratch, "drawings"))]))
        executor = Executor(replace(engine.context(), model=prompted), {})
        kinds = [kind for kind in STEP_TYPES if kind != "web"]
        list(Agent(prompted, executor, kinds, Limits(seconds=float("inf"))).run(QUESTION, None, ""))
    yield from prompted.stages.values()
