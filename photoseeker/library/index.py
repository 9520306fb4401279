"""The index: everything that can be computed again from the photos."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.database import transaction
from photoseeker.photos.facts import Facts, TimeSource

EPOCH = datetime(1970, 1, 1)
FACT_COLUMNS = tuple(field.name for field in fields(Facts))
# A photo that leaves and comes back within this time is not embedded again.
ORPHAN_SECONDS = 30 * 86400
PER_PHOTO_TABLES = ("thumbnails", "scanned", "words", "faces")


def to_seconds(time: datetime) -> int:
    """Wall-clock time as a number. No zone is involved."""
    return int((time - EPOCH).total_seconds())


def from_seconds(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=int(seconds))


@dataclass(frozen=True)
class FileRecord:
    """`signature` changes with the file or its sidecars; an empty one means "try again"."""

    path: str
    signature: str
    facts: Facts | None = None
    error: str | None = None


def _to_row(record: FileRecord) -> tuple[Any, ...]:
    values: dict[str, Any] = dict.fromkeys(FACT_COLUMNS)
    if facts := record.facts:
        values |= vars(facts)
        values |= {"taken": to_seconds(facts.taken), "keywords": json.dumps(facts.keywords)}
        values["named_faces"] = json.dumps(facts.named_faces)
    error = record.error and record.error.encode(errors="replace").decode()
    return (os.fsencode(record.path), record.signature, error, *values.values())


def _from_row(row: Sequence[Any]) -> FileRecord:
    values = dict(zip(FACT_COLUMNS, row[3:], strict=True))
    facts = None
    if values["photo_id"]:
        values["taken"] = from_seconds(values["taken"])
        values["time_source"] = TimeSource(values["time_source"])
        values["keywords"] = tuple(json.loads(values["keywords"]))
        values["named_faces"] = tuple(map(tuple, json.loads(values["named_faces"])))
        for flag in ("hour_is_known", "is_screenshot"):
            values[flag] = bool(values[flag])
        facts = Facts(**values)
    return FileRecord(os.fsdecode(row[0]), row[1], facts, row[2])


class Index:
    _COLUMNS = ", ".join(("path", "signature", "error", *FACT_COLUMNS))

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def state(self, key: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def set_state(self, key: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))

    def touch(self, events_are_stale: bool) -> None:
        """Tells readers that their copy of the catalog is out of date."""
        self.set_state("revision", time.time_ns())
        self.set_state("events_are_stale", events_are_stale)

    def signatures(self) -> dict[bytes, str]:
        return dict(self.db.execute("SELECT path, signature FROM files"))

    def files(self, failed_only: bool = False) -> Iterator[FileRecord]:
        where = "WHERE error IS NOT NULL" if failed_only else ""
        query = f"SELECT {self._COLUMNS} FROM files {where} ORDER BY path"
        return map(_from_row, self.db.execute(query))

    def files_of(self, photo_id: str) -> list[FileRecord]:
        query = f"SELECT {self._COLUMNS} FROM files WHERE photo_id = ? ORDER BY time_source, path"
        return list(map(_from_row, self.db.execute(query, (photo_id,))))

    def photo_at(self, path: str) -> str | None:
        query = "SELECT photo_id FROM files WHERE path = ?"
        row = self.db.execute(query, (os.fsencode(path),)).fetchone()
        return row[0] if row else None

    def counts(self) -> tuple[int, int]:
        """Readable files, and failed ones."""
        total, failed = self.db.execute("SELECT count(*), count(error) FROM files").fetchone()
        return total - failed, failed

    def has_vectors(self) -> bool:
        return self.db.execute("SELECT 1 FROM vectors LIMIT 1").fetchone() is not None

    def save_files(self, records: Iterable[FileRecord]) -> None:
        marks = ", ".join("?" * (3 + len(FACT_COLUMNS)))
        with transaction(self.db):
            self.db.executemany(
                f"INSERT OR REPLACE INTO files ({self._COLUMNS}) VALUES ({marks})",
                map(_to_row, records),
            )
            self.touch(events_are_stale=True)

    def remove_files(self, paths: Iterable[bytes]) -> None:
        with transaction(self.db):
            self.db.executemany("DELETE FROM files WHERE path = ?", ((path,) for path in paths))
            self.touch(events_are_stale=True)

    def is_settled(self, work: str) -> bool:
        """Whether that work had nothing left to do, and no file has changed since."""
        return bool(self.state(f"settled {work}", 0) == self.state("revision"))

    def settle(self, work: str) -> None:
        self.set_state(f"settled {work}", self.state("revision"))

    def thumbnail_sizes(self, after: str = "", most: int = -1) -> dict[str, int]:
        query = "SELECT photo_id, bytes FROM thumbnails WHERE photo_id > ? ORDER BY 1 LIMIT ?"
        return dict(self.db.execute(query, (after, most)))

    def forget_thumbnails(self, photo_ids: Iterable[str]) -> None:
        with transaction(self.db):
            query = "DELETE FROM thumbnails WHERE photo_id = ?"
            self.db.executemany(query, ((photo_id,) for photo_id in photo_ids))
            self.touch(self.state("events_are_stale", False))

    def unfinished(self, model: str) -> list[tuple[str, bool, bool]]:
        """Newest first: (photo id, needs a thumbnail, needs a vector)."""
        return self.db.execute(
            """SELECT photo_id, no_thumbnail, no_vector FROM (
                SELECT photo_id, taken,
                photo_id NOT IN (SELECT photo_id FROM thumbnails) AS no_thumbnail,
                NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND photo_id = files.photo_id)
                    AS no_vector
                FROM files WHERE error IS NULL
            ) WHERE no_thumbnail OR no_vector
            GROUP BY photo_id ORDER BY max(taken) DESC, photo_id""",
            (model,),
        ).fetchall()

    def save_pictures(
        self, model: str, thumbnails: Mapping[str, int], vectors: Mapping[str, NDArray[np.float32]]
    ) -> None:
        with transaction(self.db):
            self.db.executemany(
                "INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", thumbnails.items()
            )
            self.db.executemany(
                "INSERT OR REPLACE INTO vectors (model, photo_id, vector) VALUES (?, ?, ?)",
                ((model, key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()),
            )

    def vectors_of(self, model: str, photo_ids: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        query = "SELECT photo_id, vector FROM vectors WHERE model = ? AND photo_id = ?"
        rows = (row for key in photo_ids for row in self.db.execute(query, (model, key)))
        return {key: np.frombuffer(vector, "<f2").astype(np.float32) for key, vector in rows}

    def unscanned(self, stage: str) -> list[str]:
        """The photos that a pass ("text" or "faces") has yet to see, newest first."""
        query = """SELECT photo_id FROM files WHERE error IS NULL AND NOT EXISTS (
                SELECT 1 FROM scanned WHERE stage = ? AND photo_id = files.photo_id
            ) GROUP BY photo_id ORDER BY max(taken) DESC, photo_id"""
        return (
            [] if self.is_settled(stage) else [row[0] for row in self.db.execute(query, (stage,))]
        )

    def scanned_count(self, stage: str) -> int:
        query = "SELECT count(*) FROM scanned WHERE stage = ?"
        return int(self.db.execute(query, (stage,)).fetchone()[0])

    def mark_scanned(self, stage: str, photo_ids: Iterable[str]) -> None:
        query = "INSERT OR IGNORE INTO scanned VALUES (?, ?)"
        self.db.executemany(query, ((stage, photo_id) for photo_id in photo_ids))

    def forget_faces(self) -> None:
        with transaction(self.db) as db:
            db.execute("DELETE FROM faces")
            db.execute("DELETE FROM scanned WHERE stage = 'faces'")
            self.set_state("face_model", None)
            self.touch(self.state("events_are_stale", False))

    def adopt_model(self, model: str) -> None:
        """From now on this model's vectors answer, and no other's are kept."""
        with transaction(self.db):
            self.set_state("model", model)
            self.db.execute("DELETE FROM vectors WHERE model != ?", (model,))

    def save_moments(self, rows: Iterable[Sequence[Any]]) -> None:
        with transaction(self.db):
            self.db.execute("DELETE FROM moments")
            self.db.executemany(f"INSERT INTO moments VALUES ({', '.join('?' * 12)})", rows)
            self.touch(events_are_stale=False)

    def collect_orphans(self) -> list[str]:
        """Drops what was computed for photos that no file holds any more, and names them."""
        gone = "photo_id NOT IN (SELECT photo_id FROM files WHERE photo_id IS NOT NULL)"
        now = int(time.time())
        with transaction(self.db) as db:
            ids = [row[0] for row in db.execute(f"SELECT photo_id FROM thumbnails WHERE {gone}")]
            for table in PER_PHOTO_TABLES:
                db.execute(f"DELETE FROM {table} WHERE {gone}")
            db.execute(f"DELETE FROM orphans WHERE NOT {gone}")
            db.executemany("INSERT OR IGNORE INTO orphans VALUES (?, ?)", ((i, now) for i in ids))
            expired = "SELECT photo_id FROM orphans WHERE since < ?"
            if db.execute(expired, (now - ORPHAN_SECONDS,)).fetchone():
                db.execute(
                    f"DELETE FROM vectors WHERE photo_id IN ({expired})", (now - ORPHAN_SECONDS,)
                )
                db.execute("DELETE FROM orphans WHERE since < ?", (now - ORPHAN_SECONDS,))
        return ids
