"""A conversation: its answers as the user's file holds them, and the sets that they named."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.prompting import Summary
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import Catalog
from photoseeker.library.database import Unwritable
from photoseeker.library.user.records import RecordSchema
from photoseeker.library.user.store import UserData
from photoseeker.search.plan import InvalidStep, Step, StepForm
from photoseeker.search.sets import PhotoSet
from photoseeker.search.step_json import step_from_json, step_to_json

# What followed the names in version 1's answer to "who", or stood in their place.
_AFTER_NAMES = re.compile(
    r"(?i)(?:^|,? and |, )(?:you|someone|[\d,]+ people)\b|, with \d| \(\d|^No face|^I cannot"
    r"|^Nobody that|\.$"
)
GONE = "That answer is no longer in the conversation."
NOT_SAVED = "This conversation is not saved, since the library's disk is full or read-only."


def _set_2(entry: dict[str, Any]) -> dict[str, Any]:
    step = entry["step"]
    lookup = entry.get("lookup")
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


TURNS = RecordSchema("turn", Answer, (_turn_2,))
SUMMARIES = RecordSchema("summary", Summary)
STORED_ANSWER_TYPE = "wish"
NOT_STORED = ("inherited", "in_force", "edit")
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
    told["command"] = answer.command and asdict(answer.command)
    records = "other_readings", "remedies", "references"
    lists = {key: list(map(asdict, getattr(answer, key))) for key in records}
    stored = {key: value for key, value in vars(answer).items() if key not in NOT_STORED}
    return _with_key(stored | told | lists, "answer_type", STORED_ANSWER_TYPE)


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


def to_set(catalog: Catalog, ids: Iterable[str], probabilities: tuple[float, ...] = ()) -> PhotoSet:
    """Photos that have left the library are passed over."""
    row_of = catalog.row_of
    chances = {
        row_of[key]: probabilities[n] if probabilities else 1.0
        for n, key in enumerate(ids)
        if key in row_of
    }
    rows = np.array(sorted(chances), np.intp)
    probability = np.array([chances[row] for row in rows.tolist()])
    return PhotoSet(rows, probability, evidence=float(probability.max(initial=0)))


class Conversation:
    """Reads a saved turn only when it is needed, so a long one costs no more than a short one.

    Without `user`, or from the moment that the disk refuses, turns are kept in memory.
    """

    def __init__(self, user: UserData | None = None, number: int | None = None) -> None:
        if user and number is not None and not user.turns.has_conversation(number):
            number = None
        self.number = number
        self._user = user
        self.is_saved = user is not None
        self._unsaved: dict[int, Answer] = {}
        stored = user.turns.summary(number) if user and number is not None else None
        self.summary: Summary = summary_from_json(stored)

    def turns(self) -> list[int]:
        saved = self._user.turns.numbers(self.number) if self._user and self.number else []
        return sorted({*saved, *self._unsaved})

    def answer(self, turn: int) -> Answer:
        if turn in self._unsaved:
            return self._unsaved[turn]
        if not self._user or (record := self._user.turns.record(turn)) is None:
            raise PhotoSeekerError(GONE)
        return answer_from_json(record, turn)

    def newest_first(self, before: int | None = None) -> Iterator[Answer]:
        return (self.answer(t) for t in reversed(self.turns()) if before is None or t < before)

    def latest(self, most: int, before: int | None = None) -> list[Answer]:
        """In the order asked."""
        return list(islice(self.newest_first(before), most))[::-1]

    def set_names(self, before: int | None = None) -> dict[str, int]:
        """The latest turn that made each set."""
        names = (
            self._user.turns.set_names(self.number, before) if self._user and self.number else {}
        )
        names = {name: turn for name, turn in names.items() if turn not in self._unsaved}
        for turn, answer in sorted(self._unsaved.items()):
            if before is None or turn < before:
                names |= {report.name: turn for report in answer.sets}
        return names

    def _set(self, catalog: Catalog, turn: int, name: str) -> PhotoSet:
        report = self.answer(turn).set_named(name)
        return to_set(catalog, report.ids, report.probabilities) if report else PhotoSet()

    def sets(
        self, catalog: Catalog, before: int | None = None
    ) -> dict[str, Callable[[], PhotoSet]]:
        names = self.set_names(before).items()
        return {name: partial(self._set, catalog, turn, name) for name, turn in names}

    def on_this_topic(self) -> Iterator[Answer]:
        """The answers with photos or without, newest first, back to where a new topic began."""
        for answer in self.newest_first():
            if answer.final:
                yield answer
            if answer.question.is_new_topic:
                return

    def _after_renaming(self, turn: int, names: dict[str, str]) -> Iterator[Answer]:
        """The later answers that read those sets, now reading them by their new names."""
        for later in (self.answer(number) for number in self.turns() if number > turn and names):
            reports = []
            for report in later.sets:
                if (step := report.step.reading(names)) != report.step:
                    report = replace(report, step=step, sentence=step.sentence)
                names = {old: new for old, new in names.items() if old != report.name}
                reports.append(report)
            if tuple(reports) != later.sets:
                yield replace(later, sets=tuple(reports))

    def _save(self, user: UserData, answer: Answer, followers: list[Answer]) -> int:
        with user.file.changing():
            if (number := self.number) is None:
                number = user.turns.start_conversation(answer.question.text)
            elif not user.turns.has_conversation(number):
                raise PhotoSeekerError("That conversation has been deleted.")
            user.turns.save_summary(number, SUMMARIES.write(self.summary))
            turns = [
                user.turns.save(number, a.turn, answer_to_json(a), (r.name for r in a.sets))
                for a in (answer, *followers)
            ]
        self.number = number
        return turns[0]

    def record(self, answer: Answer, renamed: dict[str, str] | None = None) -> Answer:
        """Adds an answer, or replaces the one with the same turn.

        `renamed` has the new name of each of its sets that had another before.
        """
        followers = list(self._after_renaming(answer.turn or 0, renamed)) if renamed else []
        if self._user and self.is_saved:
            try:
                return replace(answer, turn=self._save(self._user, answer, followers))
            except Unwritable:
                self.is_saved = False
        if self._user and NOT_SAVED not in answer.notes:
            answer = replace(answer, notes=(*answer.notes, NOT_SAVED))
        answer = replace(answer, turn=answer.turn or max(self.turns(), default=0) + 1)
        self._unsaved |= {entry.turn or 0: entry for entry in (answer, *followers)}
        return answer
