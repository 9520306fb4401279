"""What the model is told, and the shape that its replies must have."""

import json
from collections.abc import Collection
from importlib.resources import files
from string import Template
from typing import Any

from photoseeker.models.vlm.reply_shapes import object_schema
from photoseeker.models.vlm.vision import Message
from photoseeker.search.plan import LONGEST_NAME, Plan
from photoseeker.search.step_json import step_manual, step_schema, step_to_json

MOST_STEPS = 8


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
