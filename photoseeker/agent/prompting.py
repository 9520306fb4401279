"""What the model is told: its instructions, a summary, and the rounds since that was written.

Named sets are kept apart, so rewriting the summary never loses a photo.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib.resources import files
from string import Template
from typing import Any

from photoseeker.models.vlm.vision import Message, Picture, VisionModel, object_schema
from photoseeker.search.plan import LONGEST_NAME, Plan
from photoseeker.search.step_json import step_manual, step_schema, step_to_json

FULL_SHARE, FAILED_CALLS_KEPT = 0.9, 6
_TEXT = {"type": "string", "maxLength": 300}
SUMMARY_SCHEMA = object_schema({"findings": _TEXT, "plan": _TEXT}, ["findings", "plan"])
MOST_STEPS = 8


@dataclass(frozen=True)
class Summary:
    goal: str = ""
    findings: str = ""
    plan: str = ""
    failed_calls: tuple[str, ...] = ()

    def render(self) -> str:
        failed = "; ".join(self.failed_calls[-FAILED_CALLS_KEPT:])
        parts = {"Goal": self.goal, "Findings": self.findings, "Plan": self.plan, "Failed": failed}
        return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


@dataclass(frozen=True)
class Line:
    """One thing that the model is told, with its pictures and a caption for each."""

    text: str
    pictures: tuple[Picture, ...] = ()
    captions: tuple[str, ...] = ()
    was_asked_for: bool = False

    def with_at_most(self, pictures: int) -> "Line":
        if pictures >= len(self.pictures):
            return self
        captions = self.captions[:pictures]
        text = f"{self.text} (no room for every picture)" if self.was_asked_for else self.text
        return replace(self, text=text, pictures=self.pictures[:pictures], captions=captions)


def message_of(lines: list[Line], most_pictures: int | None = None) -> Message:
    """Names the pictures that are shown, and no other."""
    texts = []
    pictures = list[Picture]()
    for line in lines:
        shown = line if most_pictures is None else line.with_at_most(most_pictures - len(pictures))
        texts += [shown.text, *shown.captions]
        pictures += shown.pictures
    return Message("user", "\n".join(filter(None, texts)), tuple(pictures))


@dataclass
class Memory:
    """Only ever appended to between rewrites, so the model's cached prefix stays valid."""

    model: VisionModel
    reply_tokens: int
    preamble: list[Message]
    rounds: list[Message] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return [*self.preamble, *self.rounds]

    @property
    def is_nearly_full(self) -> bool:
        needed = self.model.size_of(self.messages) + self.reply_tokens
        return needed > FULL_SHARE * self.model.info.context_tokens

    def start_over(self, lines: list[Line]) -> None:
        """With as many of their pictures as there is room for."""
        for pictures in range(sum(len(line.pictures) for line in lines), -1, -1):
            self.rounds = [message_of(lines, pictures)]
            if not self.is_nearly_full:
                return


def prompt(name: str, **values: str) -> str:
    text = files("photoseeker.agent").joinpath("prompts", name).read_text("utf-8")
    return Template(text).substitute(values).strip()


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def plan_as_reply(plan: Plan) -> str:
    return as_json(
        {"steps": [step_to_json(step) for step in plan.steps], "answer": plan.answer_name}
    )


def preamble(kinds: Collection[str]) -> list[Message]:
    messages = [Message("system", prompt("agent.txt", manual=step_manual(kinds)))]
    for example in json.loads(prompt("examples.json")):
        draft = f"\nDraft: {as_json(example['draft'])}" if "draft" in example else ""
        reply = Message("assistant", as_json(example["reply"]))
        messages += [Message("user", example["user"] + draft), reply]
    return messages


def reply_schema(kinds: Collection[str], needs_steps: bool) -> dict[str, Any]:
    steps = {
        "type": "array",
        "items": step_schema(kinds),
        "minItems": int(needs_steps),
        "maxItems": MOST_STEPS,
    }
    properties = {
        "steps": steps,
        "answer": {"type": "string", "minLength": 1, "maxLength": LONGEST_NAME},
        "summarise": {"type": "boolean"},
    }
    return object_schema(properties, ["steps", "answer"])
