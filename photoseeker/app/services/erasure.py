"""Deleting for good: a conversation, or the faces and wherever their names have been written."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from photoseeker.agent.conversation import answer_from_json, saved_step
from photoseeker.agent.feedback import erase_with_faces
from photoseeker.app.services.explore.tiles import PERSON
from photoseeker.library.index.words import plain_words
from photoseeker.library.library import Library
from photoseeker.library.user.turns import Turns
from photoseeker.search.plan import Step

# Keys whose text is an id or one of a fixed few words, and never a name.
NOT_PROSE = frozenset(
    "step ids best maybe marks photo photo_id preview planner wish photo_ids arranged "
    "offered_marks remedies kind state acted_on does examined orientation medium "
    "to by op act of use side season differing what sought extreme counted dropped each".split()
)


class _Redaction:
    """Each word of a name gets its own stand-in, so that sets named after people stay apart."""

    def __init__(self, names: Iterable[str]) -> None:
        words = {w for n in names for w in (*re.findall(r"[^\W_]+", n.lower()), *plain_words(n))}
        words = {word for word in words - {"me"} if len(word) > 1 or not word.isascii()}
        self._stand_ins = {w: f"someone{n + 1 if n else ''}" for n, w in enumerate(sorted(words))}
        # Scripts without spaces give a name no edges.
        edged = (rf"(?<![a-z\d]){re.escape(w)}(?![a-z\d])" for w in sorted(words, key=len)[::-1])
        self._pattern = re.compile("|".join(edged) or "(?!)", re.IGNORECASE)

    def applied_to(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {inner: self.applied_to(item, inner) for inner, item in value.items()}
        if key in NOT_PROSE:
            return value
        if isinstance(value, list):
            return list(map(self.applied_to, value))
        if isinstance(value, str):
            return self._pattern.sub(lambda m: self._stand_ins.get(m[0].lower(), "someone"), value)
        return value


def _names_in(steps: Iterable[Step]) -> set[str]:
    given = [step.arguments for step in steps]
    return {
        name
        for arguments in given
        for name in (*arguments.get("people", ()), arguments.get("called", ""))
    }


def _redact_conversation(turns: Turns, number: int, title: str, names: set[str]) -> None:
    """A conversation that never used faces is the user's own words, and is left alone."""
    records = {turn: turns.record(turn) for turn in turns.numbers(number)}
    answers = [answer_from_json(record, turn) for turn, record in records.items()]
    with_faces = [report for answer in answers for report in answer.sets if report.step.uses_faces]
    gave_a_name = any(answer.command and answer.command.does == "name" for answer in answers)
    # Someone who has since been renamed is still in what was asked and answered then.
    earlier = {name for report in with_faces for name in report.people}
    redaction = _Redaction(names | earlier | _names_in(report.step for report in with_faces))
    if summary := turns.summary(number):
        is_typed = {} if with_faces else {"goal": summary.get("goal", "")}
        turns.save_summary(number, redaction.applied_to(summary) | is_typed)
    if with_faces or gave_a_name:
        turns.retitle(number, redaction.applied_to(title))
        for turn, record in records.items():
            record = redaction.applied_to(record)
            turns.save(number, turn, record, (r.name for r in answer_from_json(record, turn).sets))


def erase_conversation(library: Library, number: int) -> None:
    """Its marks stay with their photos, under keys that hold none of its words."""
    library.user.turns.delete_conversation(number)
    library.cache.forget_replies()
    library.erase_user_traces()


def erase_faces(library: Library) -> None:
    """Also switches faces off. An album that found its photos by face keeps them, and stops."""
    user, index = library.user, library.index
    with library.writing():
        names = {profile.name for profile in user.profiles.all().values()}
        names |= {name for _, name, _, _ in index.files.named_faces()}
        names |= {name for given in user.details.all().values() for name in given.people}
        with user.file.changing():
            user.switch("faces", False)
            user.face_pins.clear()
            user.name_pins.clear()
            user.merges.clear()
            user.profiles.clear()
            named = {key: given for key, given in user.details.all().items() if given.people}
            user.details.save({key: replace(given, people=()) for key, given in named.items()})
            dismissed = (key for key in user.dismissals.all() if key.startswith(PERSON))
            user.dismissals.save(dict.fromkeys(dismissed))
            erase_with_faces(user)
            for key, album in user.albums.all().items():
                if any(saved_step(step).uses_faces for step in album.steps):
                    user.albums.save({key: replace(album, steps=(), marks={}, references=())})
            for number, title in user.turns.conversations():
                _redact_conversation(user.turns, number, title, names)
            user.file.note_erasure()
        library.erase_user_traces()
        with index.db.transaction():
            index.forget_faces()
            index.state.has_traces = True
        library.cache.clear()
        library.erase_traces()
