"""What models said while questions were answered: verdicts, and the vectors of crops."""

import sqlite3
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from photoseeker.library.database import NewerLibrary, connect, is_damage
from photoseeker.library.schema import CACHE_MIGRATIONS

Result = TypeVar("Result")


class Verdicts:
    """Only a cache: a damaged or unknown file is thrown away."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _db(self) -> sqlite3.Connection:
        return connect(self._path, CACHE_MIGRATIONS, durable=False)

    def _using(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            return work(self._db)
        except (sqlite3.DatabaseError, NewerLibrary) as error:
            if not (is_damage(error) or isinstance(error, NewerLibrary)):
                raise
            self.close()
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
            return work(self._db)

    def known(self, model: str, statement: str) -> dict[str, float]:
        query = "SELECT photo_id, logit FROM verdicts WHERE model = ? AND statement = ?"
        return self._using(lambda db: dict(db.execute(query, (model, statement))))

    def save(self, model: str, statement: str, photo_id: str, logit: float) -> None:
        query = "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?)"
        self._using(lambda db: db.execute(query, (model, statement, photo_id, logit)))

    def crops(self, key: str) -> bytes | None:
        query = "SELECT vectors FROM crops WHERE key = ?"
        row = self._using(lambda db: db.execute(query, (key,)).fetchone())
        return row[0] if row else None

    def save_crops(self, key: str, vectors: bytes) -> None:
        query = "INSERT OR REPLACE INTO crops VALUES (?, ?)"
        self._using(lambda db: db.execute(query, (key, vectors)))

    def close(self) -> None:
        if db := self.__dict__.pop("_db", None):
            db.close()
