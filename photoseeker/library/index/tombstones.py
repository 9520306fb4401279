"""Photos whose file was deleted or replaced.

A departure lasts until its scan erases the photo. A tombstone then stays for a while, so that a
file which an editor deletes and writes anew is still known for an edit. It holds no path, time or
picture: only digests of the first two, and a 64-bit fingerprint of the last.
"""

import os
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from photoseeker.library.database import Database
from photoseeker.photos.facts import OWN_TIMES
from photoseeker.photos.identity import digest

REMEMBERED_SECONDS = 30 * 86400
_HAS_NO_FILE = "NOT EXISTS (SELECT 1 FROM files WHERE files.photo_id = {}.photo_id)"


@dataclass(frozen=True)
class Former:
    """A photo that was at some path before. It has a `fingerprint` once its thumbnail is gone."""

    photo_id: str
    volume: str
    time_digest: str
    camera: str
    fingerprint: int | None = None


def time_digest(taken: int, time_source: int) -> str:
    """Empty for a time that belongs to the path, which any photo there would have."""
    return digest(taken) if time_source in OWN_TIMES else ""


class Tombstones:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _unerased(self) -> list[tuple[str, Former]]:
        query = "SELECT path, photo_id, volume, taken, time_source, camera FROM departures"
        with self._db.decoding():
            return [
                (digest(os.fsdecode(path)), Former(key, volume, time_digest(taken, source), camera))
                for path, key, volume, taken, source, camera in self._db.rows(query)
            ]

    def by_path_digest(self) -> dict[str, list[Former]]:
        found = defaultdict(list)
        for place, *values in self._db.rows(
            "SELECT path_digest, photo_id, volume, time_digest, camera, fingerprint FROM tombstones"
        ):
            found[place].append(Former(*values))
        for place, former in self._unerased():
            found[place].append(former)
        return dict(found)

    def was_elsewhere(self, photo_id: str, path: str) -> bool:
        query = """SELECT 1 FROM departures WHERE photo_id = ?1 AND path != ?2
            UNION ALL SELECT 1 FROM tombstones WHERE photo_id = ?1 AND path_digest != ?3"""
        return bool(self._db.rows(query, photo_id, os.fsencode(path), digest(path)))

    def gone_photos(self) -> list[str]:
        """Those that no file holds any more."""
        has_no_file = _HAS_NO_FILE.format("departures")
        return self._db.column(f"SELECT DISTINCT photo_id FROM departures WHERE {has_no_file}")

    def gone_paths(self) -> dict[str, str]:
        """Each with where its photo is now, if anywhere."""
        query = """SELECT path, (SELECT min(path) FROM files WHERE photo_id = departures.photo_id)
            FROM departures WHERE path NOT IN (SELECT path FROM files)"""
        return {os.fsdecode(old): os.fsdecode(new or b"") for old, new in self._db.rows(query)}

    def keep_fingerprints(self, fingerprints: Mapping[str, int | None]) -> None:
        self._db.run_each(
            "INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?, ?, ?, strftime('%s'))",
            [
                (old.photo_id, place, old.volume, old.time_digest, old.camera, fingerprints[key])
                for place, old in self._unerased()
                if (key := old.photo_id) in fingerprints
            ],
        )

    def clear(self) -> None:
        """Also the tombstones that are old, or whose photo has come back."""
        stale = f"FROM tombstones WHERE since < ? OR NOT {_HAS_NO_FILE.format('tombstones')}"
        before = time.time() - REMEMBERED_SECONDS
        if self._db.rows("SELECT 1 FROM departures LIMIT 1"):
            self._db.run("DELETE FROM departures")
        if self._db.rows(f"SELECT 1 {stale} LIMIT 1", before):
            self._db.run(f"DELETE {stale}", before)
