"""Reading what is left of a damaged table."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from photoseeker.library.database import Damaged, Database

# Rows further on may be reachable even when those at both ends of a stretch are not.
MOST_PROBES = 4096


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
    query, start, misses = f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ?", 0, 0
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
