"""Photos' region codes. They stay on disk, and are read only for the photos in play."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from photoseeker.library.database import Database, Unwritable
from photoseeker.library.index.region_codes import is_sound
from photoseeker.library.index.state import State


class RegionTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, space: str, photo_ids: Iterable[str]) -> dict[str, bytes]:
        rows = self._db.rows(
            """SELECT photo_id, code FROM regions
            WHERE model = ? AND photo_id IN (SELECT value FROM json_each(?))""",
            *(space, json.dumps(list(photo_ids))),
        )
        codes = {key: code for key, code in rows if isinstance(code, bytes) and is_sound(code)}
        if len(codes) < len(rows):
            self._drop(space, [key for key, _ in rows if key not in codes])
        return codes

    def _drop(self, space: str, photo_ids: list[str]) -> None:
        """The next scan makes them again. Until then those photos are judged as a whole."""
        delete = "DELETE FROM regions WHERE model = ? AND photo_id = ?"
        with suppress(Unwritable), self._db.transaction():
            self._db.run_each(delete, ((space, photo_id) for photo_id in photo_ids))
            State(self._db).settled = {}

    def newest(self) -> int:
        return self._db.value("SELECT max(number) FROM regions") or 0

    def save(self, space: str, codes: Mapping[str, bytes]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO regions (model, photo_id, code) VALUES (?, ?, ?)",
            ((space, photo_id, code) for photo_id, code in codes.items()),
        )
