"""Photos whose file was deleted or replaced. They are remembered for a while.

One that comes back is then not embedded again, and an edit is known for one even when the file
was missing or half written in between.
"""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass

from photoseeker.library.database import Database

REMEMBERED_SECONDS = 30 * 86400
_HAS_NO_FILE = "NOT EXISTS (SELECT 1 FROM files WHERE files.photo_id = departures.photo_id)"


@dataclass(frozen=True)
class Former:
    """A photo that was at some path before."""

    photo_id: str
    volume: str
    taken: int
    time_source: int
    camera: str
    miniature: bytes | None = None


class Departures:
    def __init__(self, db: Database) -> None:
        self._db = db

    def by_path(self) -> dict[str, list[Former]]:
        found: dict[str, list[Former]] = {}
        for path, *values in self._db.rows(
            "SELECT path, photo_id, volume, taken, time_source, camera, miniature FROM departures"
        ):
            found.setdefault(os.fsdecode(path), []).append(Former(*values))
        return found

    def was_elsewhere(self, photo_id: str, path: str) -> bool:
        query = "SELECT 1 FROM departures WHERE photo_id = ? AND path != ?"
        return bool(self._db.rows(query, photo_id, os.fsencode(path)))

    def unswept(self) -> list[str]:
        """Photos that no file holds, and whose thumbnail, words and faces are still there."""
        query = f"SELECT DISTINCT photo_id FROM departures WHERE NOT is_swept AND {_HAS_NO_FILE}"
        return self._db.column(query)

    def mark_swept(self, miniatures: Mapping[str, bytes | None]) -> None:
        self._db.run_each(
            "UPDATE departures SET is_swept = 1, miniature = ? WHERE photo_id = ?",
            ((miniature, photo_id) for photo_id, miniature in miniatures.items()),
        )

    def expire(self) -> list[str]:
        """Forgets those that came back, and names those that are now forgotten for good."""
        if not self._db.rows("SELECT 1 FROM departures LIMIT 1"):
            return []
        self._db.run(f"DELETE FROM departures WHERE NOT {_HAS_NO_FILE}")
        before = time.time() - REMEMBERED_SECONDS
        old = self._db.column(
            "SELECT photo_id FROM departures GROUP BY 1 HAVING max(since) < ? AND min(is_swept)",
            before,
        )
        self._db.run_each("DELETE FROM departures WHERE photo_id = ?", zip(old))
        return old
