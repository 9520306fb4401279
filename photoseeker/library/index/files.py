"""The files that hold photos: those at hand, and those on a drive that is away."""

import json
import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from photoseeker.events.clock import from_seconds, to_seconds
from photoseeker.library.database import Database
from photoseeker.photos.facts import Facts, Precision, TimeSource, Visibility
from photoseeker.text import well_formed

FACT_COLUMNS = tuple(field.name for field in fields(Facts))
COLUMNS = (
    "path",
    "absence",
    "away_from",
    "volume",
    "signature",
    "error",
    "tries",
    "retry_at",
    "is_current",
)
FLAGS = tuple(field.name for field in fields(Facts) if field.type is bool)
LISTS = ("keywords", "people", "albums", "typed_place")
ALL_COLUMNS = ", ".join((*COLUMNS, *FACT_COLUMNS))
MARKS = ", ".join("?" * len((*COLUMNS, *FACT_COLUMNS)))
AT_HAND = 0
CHANGES_KEPT = 30_000


@dataclass(frozen=True)
class FileRecord:
    """`signature` changes with the file or its sidecars.

    One with both `facts` and an `error` was once readable, and its photo stays. One with neither
    is left out on purpose. Files that went away together share an `absence`, and `away_from` is the
    folder that they went from. One that an earlier release read is not `is_current`.
    """

    path: str
    signature: str
    facts: Facts | None = None
    error: str | None = None
    volume: str = ""
    tries: int = 0
    retry_at: int | None = None
    absence: int = AT_HAND
    away_from: str = ""
    is_current: bool = True


@dataclass(frozen=True)
class FileKey:
    """What a scan needs to tell whether a file is still there."""

    path: str
    absence: int
    volume: str
    signature: str
    photo_id: str | None


def _to_row(record: FileRecord) -> tuple[Any, ...]:
    values: dict[str, Any] = dict.fromkeys(FACT_COLUMNS)
    if facts := record.facts:
        values |= vars(facts)
        values |= {name: json.dumps(values[name]) for name in (*LISTS, "named_faces")}
        values["taken"] = to_seconds(facts.taken)
    where = os.fsencode(record.path), record.absence, os.fsencode(record.away_from) or None
    error = record.error and well_formed(record.error)
    health = error, record.tries, record.retry_at, record.is_current
    return (*where, record.volume, record.signature, *health, *values.values())


def from_row(row: Sequence[Any]) -> FileRecord:
    path, absence, away_from, volume, signature, error, tries, retry_at, is_current = row[
        : len(COLUMNS)
    ]
    values, facts = dict(zip(FACT_COLUMNS, row[len(COLUMNS) :], strict=True)), None
    if values["photo_id"]:
        values["taken"] = from_seconds(values["taken"])
        values["time_source"] = TimeSource(values["time_source"])
        values["precision"] = Precision(values["precision"])
        values |= {name: tuple(json.loads(values[name])) for name in LISTS}
        values["named_faces"] = tuple(map(tuple, json.loads(values["named_faces"])))
        if values["visibility"] is not None:
            values["visibility"] = Visibility(values["visibility"])
        values |= {flag: bool(values[flag]) for flag in FLAGS}
        facts = Facts(**values)
    path, away_from = os.fsdecode(path), os.fsdecode(away_from or b"")
    return FileRecord(
        path, signature, facts, error, volume, tries, retry_at, absence, away_from, bool(is_current)
    )


def under(folder: str) -> tuple[bytes, bytes]:
    """Every path in the folder sorts between these."""
    start = os.fsencode(os.path.join(folder, ""))
    return start, start[:-1] + bytes([start[-1] + 1])


class Files:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _records(self, condition: str, *values: object) -> list[FileRecord]:
        rows = self._db.rows(f"SELECT {ALL_COLUMNS} FROM files WHERE {condition}", *values)
        with self._db.decoding():
            return list(map(from_row, rows))

    def _keys(self, condition: str, *values: object) -> list[FileKey]:
        query = f"SELECT path, absence, volume, signature, photo_id FROM files WHERE {condition}"
        with self._db.decoding():
            return [
                FileKey(os.fsdecode(path), *rest) for path, *rest in self._db.rows(query, *values)
            ]

    def everything(self) -> list[FileRecord]:
        """Where two share a path, the one at hand comes last."""
        return self._records(
            "photo_id IS NOT NULL OR error IS NOT NULL ORDER BY path, absence DESC"
        )

    def failed(self) -> list[FileRecord]:
        return sorted(self._records("error IS NOT NULL"), key=lambda record: record.path)

    def of_photo(self, photo_id: str) -> list[FileRecord]:
        return self._records("photo_id = ? ORDER BY absence, time_source, path", photo_id)

    def at(self, path: str) -> list[FileRecord]:
        return self._records("path = ? ORDER BY absence", os.fsencode(path))

    def _count(self, condition: str) -> int:
        return int(self._db.value(f"SELECT count(*) FROM files WHERE {condition}"))

    def counts(self) -> tuple[int, int]:
        """Readable photo files, and failed files of any kind."""
        readable = "photo_id IS NOT NULL"
        others = self._count(f"error IS NOT NULL AND +{readable}") + self.video_count()
        return self._count(readable) - others, self._count("error IS NOT NULL")

    def video_count(self) -> int:
        return self._count("duration IS NOT NULL AND +error IS NULL")

    def count_holding(self, photo_ids: Iterable[str]) -> tuple[int, int]:
        """How many readable photo files, and videos, hold one of those."""
        query = """SELECT count(*) - count(duration), count(duration) FROM files
            WHERE photo_id IN (SELECT value FROM json_each(?)) AND +error IS NULL"""
        ((photos, videos),) = self._db.rows(query, json.dumps(list(photo_ids)))
        return photos, videos

    def hidden(self) -> dict[str, str]:
        """The photos that their source hides, each with a path at which it does."""
        query = f"SELECT photo_id, path FROM files WHERE visibility = {Visibility.HIDDEN:d}"
        return {key: os.fsdecode(path) for key, path in self._db.rows(query)}

    def has_hidden(self) -> bool:
        query = f"SELECT 1 FROM files WHERE visibility = {Visibility.HIDDEN:d} LIMIT 1"
        return bool(self._db.rows(query))

    def said_to_be_shown(self, photo_id: str) -> list[str]:
        """The paths at which its source has a record of it, and does not hide it."""
        query = f"SELECT path FROM files WHERE photo_id = ? AND visibility < {Visibility.HIDDEN:d}"
        return list(map(os.fsdecode, self._db.column(query, photo_id)))

    def left_out(self) -> list[str]:
        """The paths of the sound files that are no photos, such as a Live Photo's motion."""
        query = "SELECT path FROM files WHERE photo_id IS NULL AND error IS NULL AND absence = 0"
        return list(map(os.fsdecode, self._db.column(query)))

    def is_empty(self) -> bool:
        return not self._db.rows("SELECT 1 FROM files LIMIT 1")

    def marks(self) -> dict[str, str]:
        """The volume and signature of each file at hand, in the form of a listing's."""
        query = "SELECT path, volume || ' ' || signature FROM files WHERE absence = 0"
        with self._db.decoding():
            return {os.fsdecode(path): mark for path, mark in self._db.rows(query)}

    def keys_at(self, paths: Iterable[str]) -> list[FileKey]:
        condition = "path = ? AND absence = 0"
        return [key for path in paths for key in self._keys(condition, os.fsencode(path))]

    def keys_in(self, absence: int) -> list[FileKey]:
        return self._keys("absence = ? AND absence != 0", absence)

    def keys_under(self, folder: str) -> list[FileKey]:
        return self._keys("path > ? AND path < ?", *under(folder))

    def at_hand(self, photo_id: str | None, other_id: str | None) -> list[FileKey]:
        return self._keys("photo_id IN (?, ?) AND +absence = 0", photo_id, other_id)

    def keys_on(self, volume: str, folder: str, most: int) -> list[FileKey]:
        """Those in the folder first."""
        condition = "volume = ? ORDER BY path > ? AND path < ? DESC, random() LIMIT ?"
        return self._keys(condition, volume, *under(folder), most)

    def photos_at(self, taken: int) -> int:
        query = "SELECT count(DISTINCT +photo_id) FROM files WHERE taken = ?"
        return int(self._db.value(query, taken))

    def photo_ids(self) -> set[str]:
        return set(self._db.column("SELECT photo_id FROM files WHERE photo_id IS NOT NULL"))

    def absences(self) -> dict[int, str]:
        """The folder that each went away from."""
        query = "SELECT DISTINCT absence, away_from FROM files WHERE absence != 0"
        return {absence: os.fsdecode(folder) for absence, folder in self._db.rows(query)}

    def due_for_retry(self) -> list[str]:
        query = "SELECT path FROM files WHERE error IS NOT NULL AND retry_at <= ? AND +absence = 0"
        return list(map(os.fsdecode, self._db.column(query, time.time())))

    def read_by_earlier_release(self) -> list[str]:
        query = "SELECT path FROM files WHERE NOT is_current AND absence = 0"
        return list(map(os.fsdecode, self._db.column(query)))

    def _lists(self, column: str, order: str) -> list[tuple[str, str]]:
        query = f"SELECT photo_id, {column} FROM files WHERE {column} != '[]' ORDER BY {order}"
        with self._db.decoding():
            return [
                (key, name) for key, names in self._db.rows(query) for name in json.loads(names)
            ]

    def people(self) -> list[tuple[str, str]]:
        """Each photo with each name that its file gives."""
        return self._lists("people", "photo_id")

    def albums(self) -> list[tuple[str, str]]:
        """Each photo with each album that an export has it in, oldest first."""
        return self._lists("albums", "taken")

    def named_faces(self) -> list[tuple[str, str, float, float]]:
        """Photo, name and the face's centre, from the files' own face regions."""
        rows = self._db.rows("SELECT photo_id, named_faces FROM files WHERE named_faces != '[]'")
        with self._db.decoding():
            return [(key, name, x, y) for key, named in rows for name, x, y in json.loads(named)]

    def _note_departures(self, keys: Iterable[tuple[bytes, int, str | None]]) -> None:
        """Of the files there, unless their photo is the one given."""
        self._db.run_each(
            """INSERT OR REPLACE INTO departures
            SELECT path, photo_id, volume, taken, time_source, camera FROM files
            WHERE path = ? AND absence = ? AND photo_id IS NOT NULL AND photo_id IS NOT ?""",
            keys,
        )

    def save(self, records: Sequence[FileRecord]) -> None:
        with self._db.transaction():
            self._note_departures(
                (os.fsencode(r.path), r.absence, r.facts.photo_id if r.facts else None)
                for r in records
            )
            insert = f"INSERT OR REPLACE INTO files ({ALL_COLUMNS}) VALUES ({MARKS})"
            self._db.run_each(insert, map(_to_row, records))

    def remove(self, files: Sequence[FileKey]) -> None:
        keys = [(os.fsencode(file.path), file.absence) for file in files]
        with self._db.transaction():
            self._note_departures((*key, None) for key in keys)
            self._db.run_each("DELETE FROM files WHERE path = ? AND absence = ?", keys)

    def _update(self, assignment: str, files: Iterable[FileKey], *values: object) -> None:
        self._db.run_each(
            f"UPDATE OR IGNORE files SET {assignment} WHERE path = ? AND absence = ?",
            ((*values, os.fsencode(file.path), file.absence) for file in files),
        )

    def send_away(self, files: Iterable[FileKey], absence: int, folder: str) -> None:
        self._update("absence = ?, away_from = ?", files, absence, os.fsencode(folder))

    def bring_back(self, files: Iterable[FileKey]) -> None:
        """One whose path another file has taken stays away."""
        self._update("absence = 0, away_from = NULL", files)

    def set_volume(self, files: Iterable[FileKey], volume: str) -> None:
        self._update("volume = ?", files, volume)

    def doubt(self, path: str) -> None:
        """The file was found to hold something else, so the next scan reads it again."""
        update = "UPDATE files SET signature = '' WHERE path = ? AND absence = 0"
        self._db.run(update, os.fsencode(path))

    def move(self, volume: str, old: str, new: str, absence: int) -> None:
        """The volume's files under `old` are from now on looked for under `new`."""
        (start, end), (moved, _) = under(old), under(new)
        self._db.run(
            """UPDATE OR REPLACE files SET path = CAST(? || substr(path, ?) AS BLOB),
                absence = iif(absence, absence, ?), away_from = ?
            WHERE volume = ? AND path > ? AND path < ?""",
            *(moved, len(start) + 1, absence, os.fsencode(new), volume, start, end),
        )

    def last_change(self) -> int:
        return self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0

    def changes_after(self, number: int) -> list[tuple[str | None, bytes]] | None:
        """The photo and path of each; None when the log no longer reaches back that far."""
        missed = self.last_change() - number
        if not 0 <= missed <= CHANGES_KEPT:
            return None
        rows = self._db.rows("SELECT photo_id, path FROM changes WHERE number > ?", number)
        return rows if len(rows) == missed else None

    def blank_missing_paths(self, after: int) -> bool:
        """In the log of changes, which the backup must have followed. Whether there were any."""
        missing = """SELECT path FROM changes WHERE number > ? AND path != x''
            AND NOT EXISTS (SELECT 1 FROM files WHERE files.path = changes.path)"""
        if found := self._db.rows(f"{missing} LIMIT 1", after):
            self._db.run(f"UPDATE changes SET path = x'' WHERE path IN ({missing})", after)
        return bool(found)

    def trim_changes(self) -> None:
        if (before := self.last_change() - CHANGES_KEPT) > 0:
            self._db.run("DELETE FROM changes WHERE number <= ?", before)
