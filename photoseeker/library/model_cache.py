"""What models said while questions were answered: verdicts, and the vectors of crops."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from photoseeker.library.database import Damaged, Database, NewerLibrary, Unwritable
from photoseeker.library.migrations import Migration

Result = TypeVar("Result")
MIGRATIONS = (
    Migration(
        "create the cache",
        (
            """CREATE TABLE verdicts (
                model TEXT, statement TEXT, photo_id TEXT, logit REAL,
                PRIMARY KEY (model, statement, photo_id)
            ) WITHOUT ROWID""",
            "CREATE TABLE crops (key TEXT PRIMARY KEY, vectors BLOB NOT NULL)",
        ),
    ),
)


class ModelCache:
    """Never fails: what it cannot read or write is worked out again."""

    def __init__(self, path: Path) -> None:
        self.db = Database(path, MIGRATIONS, is_copy=True)

    def _trying(self, work: Callable[[], Result]) -> Result | None:
        with suppress(Damaged, NewerLibrary, Unwritable, OSError):
            try:
                return work()
            except Damaged:
                self.db.set_aside()
                return work()
        return None

    def verdicts(self, model: str, statement: str) -> dict[str, float]:
        query = "SELECT photo_id, logit FROM verdicts WHERE model = ? AND statement = ?"
        return dict(self._trying(lambda: self.db.rows(query, model, statement)) or ())

    def save_verdict(self, model: str, statement: str, photo_id: str, logit: float) -> None:
        insert = "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?)"
        self._trying(lambda: self.db.run(insert, model, statement, photo_id, logit))

    def crops(self, key: str) -> bytes | None:
        return self._trying(lambda: self.db.value("SELECT vectors FROM crops WHERE key = ?", key))

    def save_crops(self, key: str, vectors: bytes) -> None:
        insert = "INSERT OR REPLACE INTO crops VALUES (?, ?)"
        self._trying(lambda: self.db.run(insert, key, vectors))

    def clear(self) -> None:
        self._trying(lambda: self.db.run("DELETE FROM verdicts"))
        self._trying(lambda: self.db.run("DELETE FROM crops"))
        self._trying(self.db.empty_log)
