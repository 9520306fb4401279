"""Opening a versioned SQLite file."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from photoseeker.errors import PhotoSeekerError

BUSY_SECONDS = 20


class NewerLibrary(PhotoSeekerError):
    """The file is left untouched."""


@dataclass(frozen=True)
class Migration:
    """A file's format version is the number of migrations applied. Released ones never change."""

    name: str
    statements: tuple[str, ...]


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_intact(db: sqlite3.Connection) -> bool:
    try:
        return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield db


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Several reads that see one state, whatever a writer does meanwhile."""
    db.execute("BEGIN")
    with db:
        yield db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _use_wal(db: sqlite3.Connection) -> None:
    """Two first openings can collide here, where SQLite ignores its busy timeout."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def connect(path: Path, migrations: Sequence[Migration], durable: bool) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if _version(db) > len(migrations):
            raise NewerLibrary(
                f"The library in {path.parent} was saved by a newer PhotoSeeker; "
                "update the app to open it."
            )
        _use_wal(db)
        db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        if _version(db) < len(migrations):
            with transaction(db):
                for migration in migrations[_version(db) :]:
                    for statement in migration.statements:
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(migrations)}")
        db.execute("SELECT count(*) FROM sqlite_schema")
    except BaseException:
        db.close()
        raise
    return db


def set_aside(path: Path) -> Path:
    """Moves a damaged database out of the way, deleting nothing."""
    kept = path.with_name(f"{path.stem}.damaged-{time.time_ns()}{path.suffix}")
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{suffix}")).exists():
            part.replace(f"{kept}{suffix}")
    return kept
