"""A second copy of the files table, since nothing can read an unplugged drive's dates again."""

from contextlib import suppress
from pathlib import Path

from photoseeker.library.database import Damaged, Database, Unwritable
from photoseeker.library.index.files import ALL_COLUMNS, MARKS
from photoseeker.library.index.schema import LEDGER_MIGRATIONS
from photoseeker.library.index.state import State
from photoseeker.library.index.store import Index

_SELECT = f"SELECT {ALL_COLUMNS} FROM files"
_INSERT = f"INSERT OR REPLACE INTO files ({ALL_COLUMNS}) VALUES ({MARKS})"


class FilesBackup:
    def __init__(self, path: Path) -> None:
        self.db = Database(path, LEDGER_MIGRATIONS, is_copy=True)
        self._state = State(self.db)

    def is_ahead_of(self, index: Index) -> bool:
        """Whether the index is an empty one that took the place of the one recorded here."""
        if index.files.last_change() or not index.files.is_empty() or not self.db.path.exists():
            return False
        with suppress(Damaged):
            is_other = self._state.generation != index.state.generation
            return is_other and bool(self.db.rows("SELECT 1 FROM files LIMIT 1"))
        return False

    def search_model(self) -> str | None:
        with suppress(Damaged):
            return self._state.model
        return None

    def update(self, index: Index) -> None:
        try:
            self._update(index)
        except Damaged as error:
            if error.path != self.db.path:
                raise
            self.db.set_aside()
            self._update(index)

    def compact(self) -> bool:
        """Whether nothing that was deleted is left in it."""
        try:
            return self.db.compact()
        except Damaged:
            self.db.delete()  # The next update copies everything.
            return True
        except Unwritable:
            return False

    def _update(self, index: Index) -> None:
        state = self._state
        generation = index.state.generation
        last = index.files.last_change()
        is_known, state.model = state.generation == generation, index.state.model
        if (changes := index.files.changes_after(state.copied_change) if is_known else None) == []:
            return
        with self.db.transaction():
            if changes is None:
                self.db.run("DELETE FROM files")
                for rows in index.db.batches(f"{_SELECT} WHERE photo_id IS NOT NULL"):
                    self.db.run_each(_INSERT, rows)
            else:
                self.db.run_each("DELETE FROM files WHERE path = ?", {(p,) for _, p in changes})
                # A file that moved is found by its photo, and one that shares a path by that.
                for photo_id, path in set(changes):
                    found = f"{_SELECT} WHERE photo_id = ? OR (path = ? AND photo_id IS NOT NULL)"
                    self.db.run_each(_INSERT, index.db.rows(found, photo_id, path))
            state.generation, state.copied_change = generation, last
