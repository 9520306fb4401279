"""The index's single values."""

import json
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from photoseeker.library.database import Database

Value = TypeVar("Value")


class _Stored(Generic[Value]):
    def __init__(self, default: Value) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name

    def __get__(self, state: "State", owner: type) -> Value:
        stored = state.db.value("SELECT value FROM state WHERE key = ?", self._key)
        with state.db.decoding():
            value: Any = self._default if stored is None else json.loads(stored)
        return value  # type: ignore[no-any-return]

    def __set__(self, state: "State", value: Value) -> None:
        if value != self.__get__(state, State):
            state.db.run("INSERT OR REPLACE INTO state VALUES (?, ?)", self._key, json.dumps(value))


class State:
    # Differs in an index that was rebuilt or repaired, whose rows are numbered afresh.
    generation = _Stored("")
    # The search model whose vectors answer.
    model = _Stored[str | None](None)
    face_model = _Stored[str | None](None)
    face_revision = _Stored(0)
    # New files that a scan has found and not yet read.
    unread = _Stored(0)
    # The library's folders at the last scan, in case the user's file is lost.
    roots = _Stored[Sequence[str]](())
    # For each pass, the change after which it had nothing left to do.
    settled = _Stored[dict[str, int]]({})
    thumbnails_checked = _Stored("")
    checked_at = _Stored(0)
    # How often photos were erased, since that numbers the vectors' slots afresh.
    erasures = _Stored(0)
    # The log of changes has no path of a missing file up to this change.
    blanked_change = _Stored(0)
    # Something was deleted, and may linger in a log, a copy or unused bytes.
    has_traces = _Stored(False)
    needs_compacting = _Stored(False)
    compacted_at = _Stored(0)
    # In the files backup: the index's last change that it holds.
    copied_change = _Stored(-1)

    def __init__(self, db: Database) -> None:
        self.db = db
