"""Saved conversations. A turn is JSON here; the agent knows what it means."""

import json
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from typing import Any

from photoseeker.library.user import journal
from photoseeker.library.user.backups import Mirrored
from photoseeker.text import well_formed

_LAST_TURN = 2**62
# The steps that quote or show what is in their photos.
_QUOTING = ("examine", "identify")
ERASED = "This answer was about a photo that has been deleted."


def _without_photos(record: Any, photo_ids: Set[str], paths: Mapping[str, str]) -> Any:
    """A turn without what it read in those photos, a miniature of one, or one of those paths."""
    new_path = paths.get(record["question"].get("photo"))
    if new_path is not None:
        record = record | {"question": record["question"] | {"photo": new_path}}
    for number, entry in enumerate(record["sets"]):
        is_quoting = entry["step"]["step"] in _QUOTING
        read = entry.get("examined") or entry["ids"]
        if is_quoting and (new_path == "" or not photo_ids.isdisjoint(read)):
            sets = list(record["sets"])
            sets[number] = entry | {"finding": "", "people": [], "lookup": None}
            record = record | {"sets": sets, "sentence": ERASED, "notes": []}
    return record


class Turns:
    def __init__(self, file: Mirrored) -> None:
        self._file, self._db = file, file.db

    def conversations(self) -> list[tuple[int, str]]:
        """Each one's number and title, newest first."""
        return self._db.rows("SELECT id, title FROM conversations ORDER BY id DESC")

    def has_conversation(self, conversation: int) -> bool:
        return bool(self._db.rows("SELECT 1 FROM conversations WHERE id = ?", conversation))

    def start_conversation(self, title: str) -> int:
        return self._file.write("INSERT INTO conversations (title) VALUES (?)", well_formed(title))

    def retitle(self, conversation: int, title: str) -> None:
        update = "UPDATE conversations SET title = ? WHERE id = ?"
        self._file.write(update, well_formed(title), conversation)

    def delete_conversation(self, conversation: int) -> None:
        with self._file.changing():
            self._file.write("DELETE FROM conversations WHERE id = ?", conversation)
            self._file.note_erasure()

    def _summaries_resting_on(self, photo_ids: Set[str]) -> Iterator[int]:
        """A model may have quoted any photo of its conversation there."""
        query = "SELECT id FROM conversations WHERE coalesce(summary, 'null') != 'null'"
        for number in self._db.column(query) if photo_ids else ():
            with suppress(TypeError, LookupError):
                summary = self.summary(number)
                sets = (
                    entry for turn in self.numbers(number) for entry in self.record(turn)["sets"]
                )
                if summary["findings"] and any(not photo_ids.isdisjoint(s["ids"]) for s in sets):
                    yield number

    def forget_photos(self, photo_ids: Set[str], paths: Mapping[str, str]) -> bool:
        """Whether anything was erased. `paths` lead to where each file is now, or to nothing."""
        candidates = self._db.rows(
            f"""SELECT id, conversation FROM turns WHERE NOT instr(record, '"photo": ""')
            OR {" OR ".join(["instr(record, ?)"] * len(_QUOTING))}""",
            *(f'"step": "{kind}"' for kind in _QUOTING),
        )
        outdated = set(self._summaries_resting_on(photo_ids))
        changes = {}
        for turn, conversation in candidates:
            with suppress(TypeError, LookupError, AttributeError):
                record = self.record(turn)
                if (cleaned := _without_photos(record, photo_ids, paths)) != record:
                    changes[turn] = cleaned
                    if not paths.get(record["question"].get("photo")):
                        outdated.add(conversation)
        if not (changes or outdated):
            return False
        with self._file.changing():
            for turn, record in changes.items():
                update = "UPDATE turns SET record = ? WHERE id = ?"
                self._file.write(update, json.dumps(record), turn)
            for conversation in outdated:
                self.save_summary(conversation, None)
                self._file.note_erasure()
        return bool(outdated)

    def _json(self, query: str, number: int) -> Any:
        with self._db.decoding():
            return json.loads(self._db.value(query, number) or "null")

    def summary(self, conversation: int) -> Any:
        return self._json("SELECT summary FROM conversations WHERE id = ?", conversation)

    def save_summary(self, conversation: int, summary: object) -> None:
        update = "UPDATE conversations SET summary = ? WHERE id = ?"
        self._file.write(update, json.dumps(summary), conversation)

    def numbers(self, conversation: int) -> list[int]:
        query = "SELECT id FROM turns WHERE conversation = ? ORDER BY id"
        return self._db.column(query, conversation)

    def record(self, turn: int) -> Any:
        return self._json("SELECT record FROM turns WHERE id = ?", turn)

    def set_names(self, conversation: int, before: int | None = None) -> dict[str, int]:
        """The latest turn that made each set, found without reading any turn."""
        rows = self._db.rows(
            """SELECT name, turn FROM turns JOIN turn_sets ON turn = id
            WHERE conversation = ? AND id < ? ORDER BY id""",
            *(conversation, before or _LAST_TURN),
        )
        return dict(rows)

    def save(self, conversation: int, turn: int | None, record: object, sets: Iterable[str]) -> int:
        if turn is not None:
            query = "SELECT record FROM turns WHERE id = ?"
            journal.turn_earlier(turn, partial(self._db.value, query, turn))
        with self._file.changing():
            insert = "INSERT OR REPLACE INTO turns (id, record, conversation) VALUES (?, ?, ?)"
            turn = self._file.write(insert, turn, json.dumps(record), conversation)
            self._file.write("DELETE FROM turn_sets WHERE turn = ?", turn)
            for name in set(map(well_formed, sets)):
                self._file.write("INSERT INTO turn_sets VALUES (?, ?)", turn, name)
        return turn

    def put_back(self, turn: int, stored: str) -> None:
        if conversation := self._db.value("SELECT conversation FROM turns WHERE id = ?", turn):
            record = json.loads(stored)
            self.save(
                conversation, turn, record, (entry["step"]["name"] for entry in record["sets"])
            )
