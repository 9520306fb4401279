"""Carrying what can be read of a table into a new store, for a rebuild or a repair."""

import json
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.library.database import Damaged, Database
from photoseeker.library.index import vectors as region_codes
from photoseeker.library.index.files import ALL_COLUMNS, MARKS, from_row
from photoseeker.library.index.store import Index
from photoseeker.library.index.vectors import are_unit, from_blobs

# Rows further on may be reachable even when those at both ends of a stretch are not.
MOST_PROBES = 4096
_DEPARTURES = "path, photo_id, volume, taken, time_source, camera"
_TOMBSTONES = "photo_id, path_digest, volume, time_digest, camera, fingerprint, since"
_NONSENSE = (ValueError, TypeError, OverflowError, AttributeError)


def _read(db: Database, query: str, *values: object) -> Iterator[Any]:
    return (rows[0] for rows in db.batches(query, *values, size=1))


def rows_from_both_ends(db: Database, select: str, key: str) -> Iterator[Any]:
    """Up to the first bad page, then backwards down to the last. Rows may come twice."""
    with suppress(Damaged):
        yield from _read(db, f"{select} ORDER BY {key}")
        return
    with suppress(Damaged):
        backwards = ", ".join(f"{column} DESC" for column in key.split(", "))
        yield from _read(db, f"{select} ORDER BY {backwards}")


def numbered_rows(db: Database, table: str, columns: str) -> Iterator[Any]:
    """Steps over each bad page by its rows' numbers."""
    query = f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ?"
    start = 0
    misses = 0
    while misses < MOST_PROBES:
        try:
            for number, *row in _read(db, f"{query} ORDER BY rowid", start):
                start, misses = number + 1, 0
                yield row
            return
        except Damaged:
            # Python reads one row ahead, so the last good one before a bad page needs this.
            with suppress(Damaged):
                for _, *row in db.rows(
                    f"SELECT rowid, {columns} FROM {table} WHERE rowid = ?", start
                ):
                    yield row
            start, misses = start + 1, misses + 1


def is_whole(db: Database, table: str) -> bool:
    try:
        return bool(db.value(f"PRAGMA quick_check({table})") == "ok")
    except Damaged:
        return False


def _copy_tables(source: Database, target: Database) -> None:
    kinds = "SELECT name, wr FROM pragma_table_list WHERE type IN ('table', 'virtual')"
    for table, has_no_rowid in target.rows(f"{kinds} AND name NOT LIKE 'sqlite%' ORDER BY name"):
        columns = target.rows("SELECT name, pk FROM pragma_table_info(?)", table)
        names = ", ".join(name for name, _ in columns)
        key = ", ".join(name for name, place in sorted(columns, key=lambda c: c[1]) if place)
        rows = (
            rows_from_both_ends(source, f"SELECT {names} FROM {table}", key)
            if has_no_rowid
            else numbered_rows(source, table, names)
        )
        marks = ", ".join("?" * len(columns))
        target.run_each(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", rows)


def _opens(db: Database) -> bool:
    with suppress(Damaged), closing(db):
        return db.value("SELECT count(*) FROM sqlite_schema") is not None
    return False


@contextmanager
def readable(damaged: Database) -> Iterator[Path]:
    """A file in today's format with what can be read of the damaged one, which may be itself."""
    if _opens(damaged):
        yield damaged.path
        return
    copy = damaged.alike(damaged.path.with_suffix(".salvage.sqlite"))
    copy.delete()
    try:
        with suppress(Damaged), closing(damaged.as_stored()) as stored:
            if _opens(stored):
                with closing(stored.alike(copy.path)) as older:
                    older.rows("PRAGMA foreign_keys = OFF")
                    _copy_tables(stored, older)
        yield copy.path
    finally:
        copy.delete()


def _sound(rows: Iterable[Any], is_sound: Callable[..., object]) -> Iterator[Any]:
    for row in rows:
        with suppress(*_NONSENSE):
            if is_sound(*row):
                yield row


def copy_files(source: Database, target: Index) -> None:
    """From an index or the files backup. Rows that the target has already stay."""
    rows = rows_from_both_ends(source, f"SELECT {ALL_COLUMNS} FROM files", "path, absence")
    insert = f"INSERT OR IGNORE INTO files ({ALL_COLUMNS}) VALUES ({MARKS})"
    target.db.run_each(insert, _sound(rows, lambda *row: from_row(row)))


def copy_bookkeeping(source: Index, target: Index) -> None:
    """What a scan cannot find out again, and the place names, which are slow to."""
    for name in ("model", "face_model", "roots", "has_traces"):
        with suppress(Damaged):
            setattr(target.state, name, getattr(source.state, name))
    target.db.run_each(
        f"INSERT OR IGNORE INTO departures ({_DEPARTURES}) VALUES (?, ?, ?, ?, ?, ?)",
        _sound(numbered_rows(source.db, "departures", _DEPARTURES), lambda path, *_: path.hex),
    )
    target.db.run_each(
        f"INSERT OR IGNORE INTO tombstones ({_TOMBSTONES}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        numbered_rows(source.db, "tombstones", _TOMBSTONES),
    )
    target.db.run_each(
        "INSERT OR REPLACE INTO known_folders VALUES (?, ?, ?)",
        rows_from_both_ends(source.db, "SELECT * FROM known_folders", "place"),
    )
    target.db.run_each(
        "INSERT OR IGNORE INTO addresses VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        rows_from_both_ends(source.db, "SELECT * FROM addresses", "north, east"),
    )


def clear_files(index: Index) -> None:
    index.db.run("DELETE FROM files")


def _copy_words(source: Index, target: Index, wanted: Container[str]) -> None:
    rows = numbered_rows(source.db, "words_content", "c1, c2")
    for photo_id, lines in _sound(rows, lambda key, lines: key in wanted and json.loads(lines)):
        target.words.save(photo_id, json.loads(lines))


def _copy_faces(source: Index, target: Index, wanted: Container[str]) -> None:
    def is_sound(photo_id: str, box: str, vector: bytes) -> bool:
        is_unit = are_unit(np.frombuffer(vector, "<f4")[None])
        return photo_id in wanted and len(json.loads(box)) == 4 and is_unit

    found: dict[str, list[Any]] = {}
    rows = numbered_rows(source.db, "faces", "photo_id, box, vector")
    for photo_id, box, vector in _sound(rows, is_sound):
        found.setdefault(photo_id, []).append((json.loads(box), np.frombuffer(vector, "<f4")))
    for photo_id, faces in found.items():
        target.faces.save(photo_id, faces)


def _copy_frames(source: Index, target: Index, wanted: Container[str]) -> None:
    """Unless all could be read, the videos that are at hand are looked through again."""
    lost = 0

    def is_sound(_: str, photo_id: str, second: float, vector: bytes, code: bytes | None) -> bool:
        nonlocal lost
        lost += 1
        is_fit = are_unit(from_blobs([vector])) and (code is None or region_codes.is_sound(code))
        lost -= is_fit
        return is_fit and photo_id in wanted and second > 0

    columns = "model, photo_id, second, vector, code"
    insert = f"INSERT OR IGNORE INTO frames ({columns}) VALUES (?, ?, ?, ?, ?)"
    target.db.run_each(insert, _sound(numbered_rows(source.db, "frames", columns), is_sound))
    if not lost and is_whole(source.db, "frames"):
        done = rows_from_both_ends(source.db, "SELECT * FROM stretches", "model, photo_id, number")
        insert = "INSERT OR IGNORE INTO stretches VALUES (?, ?, ?)"
        target.db.run_each(insert, (row for row in done if row[1] in wanted))


def copy_computed(source: Index, target: Index, only_away: bool = False) -> None:
    """Vectors, regions, frames, thumbnails' sizes, words and faces, where the target lacks them."""
    db = target.db
    having = "HAVING min(absence) != 0" if only_away else ""
    photos = set(db.column(f"SELECT photo_id FROM files GROUP BY photo_id {having}"))
    photos |= set() if only_away else set(db.column("SELECT photo_id FROM departures"))
    with db.transaction():
        vectors = numbered_rows(source.db, "vectors", "model, photo_id, vector")
        db.run_each(
            "INSERT OR IGNORE INTO vectors (model, photo_id, vector) VALUES (?, ?, ?)",
            _sound(vectors, lambda _, key, blob: key in photos and are_unit(from_blobs([blob]))),
        )
        regions = numbered_rows(source.db, "regions", "model, photo_id, code")
        db.run_each(
            "INSERT OR IGNORE INTO regions (model, photo_id, code) VALUES (?, ?, ?)",
            _sound(regions, lambda _, key, code: key in photos and region_codes.is_sound(code)),
        )
        _copy_frames(source, target, photos)
        sizes = rows_from_both_ends(source.db, "SELECT * FROM thumbnails", "photo_id")
        insert = "INSERT OR IGNORE INTO thumbnails VALUES (?, ?)"
        db.run_each(insert, (row for row in sizes if row[0] in photos))
        for stage, table, copy in (
            ("text", "words_content", _copy_words),
            ("faces", "faces", _copy_faces),
        ):
            with suppress(Damaged):
                if stage == "faces" and source.state.face_model != target.state.face_model:
                    continue
            done = "SELECT photo_id FROM scanned WHERE stage = ? AND retry_at IS NULL"
            wanted = photos - set(db.column(done, stage))
            copy(source, target, wanted)
            if is_whole(source.db, table):  # Else each photo is looked at again when at hand.
                marks = rows_from_both_ends(source.db, "SELECT * FROM scanned", "stage, photo_id")
                db.run_each(
                    "INSERT OR REPLACE INTO scanned VALUES (?, ?, ?, ?)",
                    (row for row in marks if row[0] == stage and row[1] in wanted),
                )
        target.state.settled = {}
