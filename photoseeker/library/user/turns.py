"""Saved conversations. A turn is JSON here; the agent knows what it means."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from photoseeker.library.user import journal
from photoseeker.library.user.mirrored import Mirrored

_LAST_TURN = 2**62


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


class Turns:
    def __init__(self, file: Mirrored) -> None:
        self._file, self._db = file, file.db

    def conversations(self) -> list[tuple[int, str]]:
        """Each one's number and title, newest first."""
        return self._db.rows("SELECT id, title FROM conversations ORDER BY id DESC")

    def has_conversation(self, conversation: int) -> bool:
        return bool(self._db.rows("SELECT 1 FROM conversations WHERE id = ?", conversation))

    def start_conversation(self, title: str) -> int:
        return self._file.write("INSERT INTO conversations (title) VALUES (?)", _storable(title))

    def retitle(self, conversation: int, title: str) -> None:
        update = "UPDATE conversations SET title = ? WHERE id = ?"
        self._file.write(update, _storable(title), conversation)

    def delete_conversation(self, conversation: int) -> None:
        self._file.write("DELETE FROM conversations WHERE id = ?", conversation)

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
            for name in set(map(_storable, sets)):
                self._file.write("INSERT INTO turn_sets VALUES (?, ?)", turn, name)
        return turn

    def put_back(self, turn: int, stored: str) -> None:
        if conversation := self._db.value("SELECT conversation FROM turns WHERE id = ?", turn):
            record = json.loads(stored)
            self.save(conversation, turn, record, (own["step"]["name"] for own in record["sets"]))
