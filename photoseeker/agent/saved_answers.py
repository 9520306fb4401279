"""Answers and plans as the user's file holds them."""

import re
from dataclasses import asdict
from typing import Any

from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.memory import Summary
from photoseeker.library.user.records import Shape
from photoseeker.search.plan import InvalidStep, Step, StepForm
from photoseeker.search.step_json import step_from_json, step_to_json

# What followed the names in version 1's answer to "who", or stood in their place.
_AFTER_NAMES = re.compile(
    r"(?i)(?:^|,? and |, )(?:you|someone|[\d,]+ people)\b|, with \d| \(\d|^No face|^I cannot"
    r"|^Nobody that|\.$"
)


def _set_2(entry: dict[str, Any]) -> dict[str, Any]:
    step, lookup = entry["step"], entry.get("lookup")
    told = entry.get("finding", "") if step.get("what") == "people" else ""
    if lookup:
        is_passage = any(note.startswith("No model that can") for note in lookup.get("notes", ()))
        entry = entry | {"lookup": lookup | {"is_passage": is_passage}}
        if step.get("stays_here") and step.get("question", "").lower().startswith("who"):
            told = lookup["answer"]
    names = re.split(r", | and ", _AFTER_NAMES.split(told)[0])
    return entry | {"people": list(filter(None, names))}


def _turn_2(old: Any) -> dict[str, Any]:
    """Version 1 had only sentences for whom a set told of, and for how a look-up was answered."""
    return dict(old) | {"sets": list(map(_set_2, old["sets"]))}


TURNS = Shape("turn", Answer, (_turn_2,))
SUMMARIES = Shape("summary", Summary)
STORED_ANSWER_TYPE = "wish"
UNREADABLE = "This answer was saved in a form that cannot be read; it is left as it is."


def saved_step(record: dict[str, Any]) -> Step:
    """One that this release does not know is kept as it was written."""
    try:
        return step_from_json(record)
    except InvalidStep:
        values = {key: value for key, value in record.items() if key != "step"}
        return StepForm(str(record.get("name", "")), str(record.get("step", "")), values)


def _with_key(record: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """An answer and each of its other readings, with one key under another name."""

    def renamed(entry: dict[str, Any]) -> dict[str, Any]:
        return {new if key == old else key: value for key, value in entry.items()}

    readings = list(map(renamed, record.get("other_readings", ())))
    return renamed(record) | {"other_readings": readings}


def answer_to_json(answer: Answer) -> dict[str, Any]:
    """Not `asdict`, which would copy every id."""
    sets = [
        vars(report)
        | {"step": step_to_json(report.step), "rivals": list(map(asdict, report.rivals))}
        | {"lookup": report.lookup and asdict(report.lookup)}
        for report in answer.sets
    ]
    told = {"version": TURNS.version, "question": asdict(answer.question), "sets": sets}
    records = "other_readings", "remedies", "references"
    lists = {key: list(map(asdict, getattr(answer, key))) for key in records}
    return _with_key(vars(answer) | told | lists, "answer_type", STORED_ANSWER_TYPE)


def answer_from_json(record: Any, turn: int) -> Answer:
    try:
        record = _with_key(TURNS.upgraded(record), STORED_ANSWER_TYPE, "answer_type")
        sets = [entry | {"step": saved_step(entry["step"])} for entry in record["sets"]]
        return TURNS.validated(record | {"sets": sets, "turn": turn})
    except (ValueError, TypeError, LookupError, AttributeError):
        return Answer(Question("…"), sentence=UNREADABLE, turn=turn)


def summary_from_json(record: Any) -> Summary:
    try:
        return SUMMARIES.read(record or {})
    except ValueError:
        return Summary()
