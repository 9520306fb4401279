"""What the user made. It refers to photo ids, never to computed events."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from photoseeker.library.database import transaction
from photoseeker.paths import replacing

# Each kind's key and value are described in docs/architecture.md.
NoteKind = Literal["setting", "album", "thing", "event_name", "boundary", "time", "person", "face"]


class UserData:
    def __init__(self, db: sqlite3.Connection, backup: Path) -> None:
        self.db = db
        self._backup = backup
        self._is_backed_up = backup.exists()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with transaction(self.db) as db:
            yield db
        self._is_backed_up = False

    def back_up(self) -> None:
        """Called whenever a piece of work ends, so the copy is at most that piece behind."""
        if not self._is_backed_up:
            with replacing(self._backup) as scratch, closing(sqlite3.connect(scratch)) as copy:
                self.db.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            self._is_backed_up = True

    @property
    def revision(self) -> tuple[int, int]:
        """Changes when this or any other process writes."""
        return self.db.execute("PRAGMA data_version").fetchone()[0], self.db.total_changes

    def folders(self) -> list[Path]:
        rows = self.db.execute("SELECT path FROM folders ORDER BY path")
        return [Path(os.fsdecode(row[0])) for row in rows]

    def add_folder(self, folder: Path) -> None:
        if folder not in self.folders():
            with self._writing() as db:
                db.execute("INSERT OR IGNORE INTO folders VALUES (?)", (os.fsencode(folder),))

    def remove_folder(self, folder: Path) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM folders WHERE path = ?", (os.fsencode(folder),))

    def notes(self, kind: NoteKind) -> dict[str, Any]:
        rows = self.db.execute(
            "SELECT key, value FROM notes WHERE kind = ? ORDER BY rowid", (kind,)
        )
        return {key: json.loads(value) for key, value in rows}

    def save_notes(self, kind: NoteKind, values: Mapping[str, object]) -> None:
        """A value of None removes its note."""
        with self._writing() as db:
            for key, value in values.items():
                db.execute("DELETE FROM notes WHERE kind = ? AND key = ?", (kind, key))
                if value is not None:
                    db.execute("INSERT INTO notes VALUES (?, ?, ?)", (kind, key, json.dumps(value)))

    def setting(self, name: str, default: Any = None) -> Any:
        return self.notes("setting").get(name, default)

    def set_setting(self, name: str, value: object) -> None:
        if self.setting(name) != value:
            self.save_notes("setting", {name: value})

    def successors(self) -> dict[str, str]:
        """Editing a file gives its photo a new id; this leads from the old one."""
        return dict(self.db.execute("SELECT old_id, new_id FROM successors"))

    def record_edits(self, new_ids: Mapping[str, str]) -> None:
        with self._writing() as db:
            for old, new in new_ids.items():
                db.execute("UPDATE successors SET new_id = ? WHERE new_id = ?", (new, old))
                db.execute("INSERT OR REPLACE INTO successors VALUES (?, ?)", (old, new))

    def conversations(self) -> list[tuple[int, str]]:
        """Newest first."""
        return self.db.execute("SELECT id, title FROM conversations ORDER BY id DESC").fetchall()

    def start_conversation(self, title: str) -> int:
        with self._writing() as db:
            title = title.encode(errors="replace").decode()
            cursor = db.execute("INSERT INTO conversations (title) VALUES (?)", (title,))
            return cursor.lastrowid or 0

    def delete_conversation(self, conversation: int) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM conversations WHERE id = ?", (conversation,))

    def summary(self, conversation: int) -> Any:
        query = "SELECT summary FROM conversations WHERE id = ?"
        row = self.db.execute(query, (conversation,)).fetchone()
        return json.loads(row[0]) if row and row[0] else None

    def turns(self, conversation: int) -> dict[int, Any]:
        query = "SELECT id, record FROM turns WHERE conversation = ? ORDER BY id"
        return {
            turn: json.loads(record) for turn, record in self.db.execute(query, (conversation,))
        }

    def save_turn(
        self, conversation: int, record: object, turn: int | None = None, summary: object = None
    ) -> int:
        with self._writing() as db:
            if summary is not None:
                query = "UPDATE conversations SET summary = ? WHERE id = ?"
                db.execute(query, (json.dumps(summary), conversation))
            cursor = db.execute(
                "INSERT OR REPLACE INTO turns (id, record, conversation) VALUES (?, ?, ?)",
                (turn, json.dumps(record), conversation),
            )
            return cursor.lastrowid or 0
