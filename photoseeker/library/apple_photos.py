"""What an Apple Photos, iPhoto or Aperture library's own database says about its originals.

osxphotos reads more of it, but does not run on Windows. The database is never written, not even
with a lock or a shared-memory file.
"""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import DAY
from photoseeker.library.database import WITHOUT_LOCKS
from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.date_parsing import Stamp, stamp_from_epoch
from photoseeker.photos.facts import Visibility
from photoseeker.photos.identity import signature
from photoseeker.photos.sidecars import Record, file_key

ENDINGS = (".photoslibrary", ".photolibrary", ".aplibrary")
ORIGINALS = ("originals", "masters")
# Newest first, since an upgraded library keeps a stub of the older one.
DATABASES = ("database/Photos.sqlite", "database/photos.db", "Database/apdb/Library.apdb")
ASSET_TABLES = ("ZASSET", "ZGENERICASSET")
# Before macOS 10.15: a file's name, and whether it is hidden and deleted.
OLD_LAYOUT = """SELECT imagePath, max(version.isHidden),
        max(coalesce(master.isInTrash, 0), min(coalesce(version.isInTrash, 0)))
    FROM RKMaster AS master JOIN RKVersion AS version ON masterUuid = master.uuid
    GROUP BY master.uuid"""
FROM_1970_TO_2001, NOWHERE, USERS_ALBUM = 978_307_200, -180, 2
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


def _state(is_hidden: object, is_deleted: object) -> Record:
    visibility = Visibility.HIDDEN if is_hidden else Visibility.SHOWN
    return Record(visibility=visibility, is_left_out=bool(is_deleted))


def _taken(seconds: object, offset: object) -> Stamp | None:
    """Photos keeps the moment, and how far that place's clocks were from UTC."""
    if not isinstance(seconds, int | float):
        return None
    if not isinstance(offset, int) or abs(offset) >= DAY:
        return stamp_from_epoch(FROM_1970_TO_2001 + seconds)
    local = stamp_from_epoch(FROM_1970_TO_2001 + seconds + offset)
    return local and Stamp(local.time, offset // 60)


class _Assets:
    """Reads the layout of macOS 10.15 and later. Each version renames or renumbers some of it."""

    def __init__(self, connection: sqlite3.Connection, tables: Collection[str]) -> None:
        self._connection = connection
        self._tables = tables

    def _rows(self, table: str, *columns: str) -> list[Any]:
        """Tables and columns are patterns. A column that is not there is None in every row."""
        rows: list[Any] = []
        for name in (name for name in self._tables if re.fullmatch(table, name)):
            known = [row[1] for row in self._connection.execute(f"PRAGMA table_info({name})")]
            chosen = (next((k for k in known if re.fullmatch(c, k)), "NULL") for c in columns)
            rows += self._connection.execute(f"SELECT {', '.join(chosen)} FROM {name}")
        return rows

    def _names(self, links: list[Any], names: Mapping[int, object]) -> dict[int, tuple[str, ...]]:
        """`links` are pairs of a photo's key and a name's."""
        found = defaultdict(list)
        for owner, key in links:
            if names.get(key):
                found[owner].append(str(names[key]))
        return {owner: tuple(sorted(texts)) for owner, texts in found.items()}

    def _albums(self) -> dict[int, tuple[str, ...]]:
        albums = self._rows("ZGENERICALBUM", "Z_PK", "ZTITLE", "ZKIND", "ZTRASHEDSTATE")
        titles = {
            key: title for key, title, kind, gone in albums if kind == USERS_ALBUM and not gone
        }
        return self._names(self._rows(r"Z_\d+ASSETS", r"Z_\d+ASSETS", r"Z_\d+ALBUMS"), titles)

    def _people(self) -> dict[int, tuple[str, ...]]:
        people = self._rows("ZPERSON", "Z_PK", "ZFULLNAME", "ZDISPLAYNAME")
        faces = self._rows("ZDETECTEDFACE", "ZASSET(FORFACE)?", "ZPERSON(FORFACE)?")
        return self._names(faces, {key: full or short for key, full, short in people})

    def _attributes(self) -> dict[int, tuple[object, Record]]:
        """By asset: its offset from UTC, and its words."""
        links = self._rows(r"Z_\d+KEYWORDS", r"Z_\d+ASSETATTRIBUTES", r"Z_\d+KEYWORDS")
        keywords = self._names(links, dict(self._rows("ZKEYWORD", "Z_PK", "ZTITLE")))
        captions = dict(self._rows("ZASSETDESCRIPTION", "ZASSETATTRIBUTES", "ZLONGDESCRIPTION"))
        columns = "Z_PK", "ZASSET", "ZTIMEZONEOFFSET", "ZTITLE", "ZORIGINALFILENAME"
        found = {}
        for key, asset, offset, title, name in self._rows("ZADDITIONALASSETATTRIBUTES", *columns):
            words = Record(
                captions=tuple(str(text) for text in (title, captions.get(key)) if text),
                keywords=keywords.get(key, ()),
                original_name=str(name or ""),
            )
            found[asset] = offset, words
        return found

    def records(self, table: str) -> Iterator[tuple[str, Record]]:
        # Without these, nothing tells what is hidden.
        self._connection.execute(f"SELECT ZFILENAME, ZHIDDEN, ZTRASHEDSTATE FROM {table} LIMIT 1")
        albums, people, attributes = self._albums(), self._people(), self._attributes()
        columns = "Z_PK ZFILENAME ZFAVORITE ZDATECREATED ZLATITUDE ZLONGITUDE ZHIDDEN ZTRASHEDSTATE"
        for key, name, is_favourite, seconds, lat, lon, *state in self._rows(
            table, *columns.split()
        ):
            offset, words = attributes.get(key, (None, Record()))
            record = replace(
                words,
                taken=_taken(seconds, offset),
                overrules=True,
                point=None if lat == NOWHERE else valid_point(degrees(lat), degrees(lon)),
                people=people.get(key, ()),
                albums=albums.get(key, ()),
                is_favourite=bool(is_favourite),
            )
            yield name, record | _state(*state)


def _read(database: Path, has_log: bool) -> dict[str, Record]:
    options = WITHOUT_LOCKS if has_log else "immutable=1"
    with closing(sqlite3.connect(f"{database.as_uri()}?{options}", uri=True)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.text_factory = lambda text: text.decode(errors="replace")
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}
        if assets := next((table for table in ASSET_TABLES if table in tables), None):
            records = _Assets(connection, tables).records(assets)
        elif "RKMaster" in tables:
            records = ((name, _state(*state)) for name, *state in connection.execute(OLD_LAYOUT))
        else:
            raise sqlite3.DatabaseError("its layout is not known")
        return {_key(str(name)): record for name, record in records}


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
