"""What an Apple Photos, iPhoto or Aperture library's own database says about its originals.

osxphotos reads more of it, but does not run on Windows. The database is never written, not even
with a lock or a shared-memory file.
"""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import WITHOUT_LOCKS
from photoseeker.photos.facts import Visibility
from photoseeker.photos.identity import signature
from photoseeker.photos.sidecars import Record, file_key

ENDINGS = (".photoslibrary", ".photolibrary", ".aplibrary")
ORIGINALS = ("originals", "masters")
# Newest first, since an upgraded library keeps a stub of the older one.
DATABASES = ("database/Photos.sqlite", "database/photos.db", "Database/apdb/Library.apdb")
# By the table that tells the layout: a file's name, and whether it is hidden and deleted.
QUERIES = {
    "ZASSET": "SELECT ZFILENAME, ZHIDDEN, ZTRASHEDSTATE FROM ZASSET",
    "ZGENERICASSET": "SELECT ZFILENAME, ZHIDDEN, ZTRASHEDSTATE FROM ZGENERICASSET",
    "RKMaster": """SELECT imagePath, max(version.isHidden),
            max(coalesce(master.isInTrash, 0), min(coalesce(version.isInTrash, 0)))
        FROM RKMaster AS master JOIN RKVersion AS version ON masterUuid = master.uuid
        GROUP BY master.uuid""",
}
# A Live Photo's video and the RAW of a pair have their photo's UUID, and a number.
WITH_UUID = re.compile(r"(?:.*/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_\w+)?")
SHOWN = Record(visibility=Visibility.SHOWN)
TRIES = 3


class UnreadableAppleLibrary(PhotoSeekerError):
    """Nothing then tells which of its photos are hidden, so none of them is read."""


def library_around(folder: str) -> Path | None:
    if not any(ending in folder.lower() for ending in ENDINGS):
        return None
    path = Path(folder)
    return next(
        (folder for folder in (path, *path.parents) if folder.suffix.lower() in ENDINGS), None
    )


def _key(name: str) -> str:
    stem = file_key(name).rpartition(".")[0]
    return found[1] if (found := WITH_UUID.fullmatch(stem)) else stem


def _read(database: Path, has_log: bool) -> dict[str, Record]:
    options = WITHOUT_LOCKS if has_log else "immutable=1"
    with closing(sqlite3.connect(f"{database.as_uri()}?{options}", uri=True)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}
        if not (query := next((QUERIES[table] for table in QUERIES if table in tables), None)):
            raise sqlite3.DatabaseError("its layout is not known")
        return {
            _key(str(name)): Record(
                visibility=Visibility.HIDDEN if is_hidden else Visibility.SHOWN,
                is_deleted=bool(is_deleted),
            )
            for name, is_hidden, is_deleted in connection.execute(query)
            if is_hidden or is_deleted
        }


def _read_between_writes(database: Path) -> dict[str, Record]:
    """Without locks, Photos may write meanwhile, and what was read then does not count."""
    log = Path(f"{database}-wal")

    def state() -> list[str]:
        return [signature(path.stat()) for path in (database, log) if path.exists()]

    for _ in range(TRIES):
        before = state()
        records = _read(database, log.exists() and log.stat().st_size > 0)
        if state() == before:
            return records
    raise sqlite3.DatabaseError("Photos is busy with it")


class AppleLibrary:
    """Raises UnreadableAppleLibrary. Originals without a database are plain files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            database = next(filter(Path.is_file, (folder / name for name in DATABASES)), None)
            self._records = _read_between_writes(database) if database else None
        except (sqlite3.Error, OSError) as error:
            raise UnreadableAppleLibrary(
                f"No new photos are read from {folder}: its database, which tells what is "
                f"hidden, cannot be read ({error})."
            ) from None

    def record(self, path: str) -> Record:
        if self._records is None:
            return Record()
        below_originals = os.path.relpath(path, self._folder).split(os.sep)[1:]
        return self._records.get(_key("/".join(below_originals)), SHOWN)
