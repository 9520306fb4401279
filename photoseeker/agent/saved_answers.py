"""Answers and plans as the user's file holds them."""

from dataclasses import asdict
from typing import Any

from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.memory import Summary
from photoseeker.library.user.records import Shape
from photoseeker.search.plan import InvalidStep, Step, StepForm
from photoseeker.search.step_json import step_from_json, step_to_json

TURNS, SUMMARIES = Shape("turn", Answer), Shape("summary", Summary)
UNREADABLE = "This answer was saved in a form that cannot be read; it is left as it is."


def saved_step(record: dict[str, Any]) -> Step:
    """One that this release does not know is kept as it was written."""
    try:
        return step_from_json(record)
    except InvalidStep:
        values = {key: value for key, value in record.items() if key != "step"}
        return StepForm(str(record.get("name", "")), str(record.get("step", "")), values)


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
    return vars(answer) | told | lists


def answer_from_json(record: Any, turn: int) -> Answer:
    try:
        record = TURNS.upgraded(record)
        sets = [entry | {"step": saved_step(entry["step"])} for entry in record["sets"]]
        return TURNS.validated(record | {"sets": sets, "turn": turn})
    except (ValueError, TypeError, LookupError, AttributeError):
        return Answer(Question("…"), sentence=UNREADABLE, turn=turn)


def summary_from_json(record: Any) -> Summary:
    try:
        return SUMMARIES.read(record or {})
    except ValueError:
        return Summary()
