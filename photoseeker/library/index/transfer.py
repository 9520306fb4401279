"""Carrying rows from one index into a new one, for a rebuild or a repair."""

import json
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from photoseeker.library.database import Damaged, Database
from photoseeker.library.index import region_codes
from photoseeker.library.index.files import ALL_COLUMNS, MARKS, from_row
from photoseeker.library.index.index_store import Index
from photoseeker.library.index.vectors import are_unit, from_blobs
from photoseeker.library.salvage import is_whole, numbered_rows, rows_from_both_ends

_DEPARTURES = "path, photo_id, volume, taken, time_source, camera"
_TOMBSTONES = "photo_id, path_digest, volume, time_digest, camera, fingerprint, since"
_NONSENSE = (ValueError, TypeError, OverflowError, AttributeError)


def _sound(rows: Iterable[Any], is_sound: Callable[..., object]) -> Iterator[Any]:
    for row in rows:
        with suppress(*_NONSENSE):
            if is_sound(*row):
                yield row


def copy_files(source: Database, target: Index) -> None:
    """From an index or the ledger. Rows that the target has already stay."""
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
