"""The latest edits, kept in the user's file so that they can be undone after a restart."""

import json
import time
from dataclasses import replace

from photoseeker.library.user.backups import UNDO, Mirrored
from photoseeker.library.user.journal import Change, Snapshot

MOST_KEPT = 50


class UndoLog:
    """Each is a note whose key sorts by time. An erasure empties it, since it may hold anything."""

    def __init__(self, file: Mirrored) -> None:
        self._file = file

    def _keys(self) -> list[str]:
        return self._file.db.column("SELECT key FROM notes WHERE kind = ? ORDER BY key", UNDO)

    def add(self, words: str, edit: Snapshot) -> Snapshot:
        """Returns the edit with its `words` and its `key`."""
        if not edit:
            return edit
        keys = self._keys()
        key = f"{max([time.time_ns(), *(int(last) + 1 for last in keys[-1:])]):020}"
        value = json.dumps({"words": words, "notes": edit.notes, "turns": edit.turns})
        with self._file.changing():
            self._file.write("INSERT INTO notes VALUES (?, ?, ?)", UNDO, key, value)
            for old in keys[: 1 - MOST_KEPT]:
                self.remove(old)
        return replace(edit, words=words, key=key)

    def remove(self, key: str) -> None:
        self._file.write("DELETE FROM notes WHERE kind = ? AND key = ?", UNDO, key)

    def latest(self) -> Snapshot | None:
        db, query = self._file.db, "SELECT value FROM notes WHERE kind = ? AND key = ?"
        for key in self._keys()[-1:]:
            with db.decoding():
                stored = json.loads(db.value(query, UNDO, key))
                notes = {
                    kind: {name: Change(*sides) for name, sides in changes.items()}
                    for kind, changes in stored["notes"].items()
                }
                turns = {int(turn): record for turn, record in stored["turns"].items()}
                return Snapshot(notes, turns, stored["words"], key)
        return None
