"""One versioned SQLite file. Every failure of it says which file failed."""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from photoseeker.cooperation import uninterrupted, unlocked
from photoseeker.errors import DISK_FULL, PhotoSeekerError
from photoseeker.library.migrations import Migration, has_its_tables, migrate, version_of
from photoseeker.paths import PRIVATE_FILE, make_private_folder

BUSY_SECONDS, BATCH, HEADER_BYTES = 20, 4096, 100
PARTS = ("-journal", "-wal", "-shm", "")
# With an exclusive locking mode, this reads a write-ahead log without its shared memory.
WITHOUT_LOCKS = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
NETWORK_FILE_SYSTEMS = frozenset(
    "nfs nfs4 cifs smb3 smbfs afpfs webdav davfs 9p afs ceph glusterfs lustre vboxsf virtiofs "
    "fuse.sshfs fuse.rclone fuse.gvfsd-fuse fuse.glusterfs".split()
)
CANNOT_WRITE = "The library cannot be written. Check that its disk is not full or read-only."
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SIGNS_OF_DAMAGE = ("Could not decode", "unsupported file format", "no such table")
_REFUSALS = (
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
)


class NewerLibrary(PhotoSeekerError):
    """The file is left untouched."""


class Unwritable(PhotoSeekerError):
    """The disk is full or read-only. Reading still works."""


class Damaged(PhotoSeekerError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, and could not be repaired.")
        self.path = path


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _file_identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _is_on_network(path: Path) -> bool:
    if path.drive.startswith("\\\\"):  # Windows resolves a mapped letter to such a name too.
        return True
    mounts = []
    with suppress(OSError):
        mounts = [m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)]
    mount = max(reversed(mounts), key=lambda partition: len(partition.mountpoint), default=None)
    return bool(mount and (mount.fstype in NETWORK_FILE_SYSTEMS or "remote" in mount.opts))


def _choose_journal(connection: sqlite3.Connection, path: Path) -> None:
    """A write-ahead log needs shared memory, which a network share cannot give.

    Two first openings can collide here, where SQLite ignores its busy timeout.
    """
    mode = "DELETE" if _is_on_network(path) else "WAL"
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute(f"PRAGMA journal_mode = {mode}")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


class Database:
    """Opens on first use, for reading only if the disk allows no more. One thread at a time.

    A missing file is made, unless it `once_existed`; then it counts as damaged. So does one that
    `is_copy` and claims a newer format, since its original would have been refused first.
    """

    def __init__(
        self,
        path: Path,
        migrations: Sequence[Migration],
        durable: bool = False,
        is_copy: bool = False,
        once_existed: Callable[[], bool] = lambda: False,
    ) -> None:
        self.path = path
        self._is_copy = is_copy
        self._once_existed = once_existed
        self._migrations, self._durable = migrations, durable
        self._open: sqlite3.Connection | None = None
        self._identity: tuple[int, int] | None = None
        self._is_read_only, self._openings = False, 0

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quoted a garbled schema.
            raise Damaged(self.path) from error
        except sqlite3.Error as error:
            code = _code(error)
            if code in _DAMAGE or str(error).startswith(_SIGNS_OF_DAMAGE):
                raise Damaged(self.path) from error
            if code == sqlite3.SQLITE_FULL or code in _REFUSALS:
                raise Unwritable(CANNOT_WRITE if code in _REFUSALS else DISK_FULL) from error
            if code == sqlite3.SQLITE_BUSY:
                busy = "Another program is holding the library. Try again in a moment."
                raise PhotoSeekerError(busy) from error
            if code == sqlite3.SQLITE_ERROR and not self._has_its_tables():
                raise Damaged(self.path) from error
            raise

    def _has_its_tables(self) -> bool:
        try:
            with closing(self._connect("mode=ro")) as connection:
                return has_its_tables(connection, self._migrations)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            return isinstance(error, sqlite3.Error) and _code(error) in _REFUSALS

    @property
    def is_missing(self) -> bool:
        with suppress(OSError):
            return self.path.stat().st_size < HEADER_BYTES
        return True

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Stored values that make no sense are damage that SQLite cannot see."""
        try:
            yield
        except (ValueError, TypeError, OverflowError) as error:
            raise Damaged(self.path) from error

    def _connect(self, options: str = "") -> sqlite3.Connection:
        target = f"{self.path.absolute().as_uri()}?{options}" if options else self.path
        return sqlite3.connect(
            target,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=bool(options),
        )

    def _version(self, connection: sqlite3.Connection) -> int:
        version = version_of(connection)
        if version < 0 or (version > len(self._migrations) and self._is_copy):
            raise Damaged(self.path)
        if version > len(self._migrations):
            raise NewerLibrary(
                f"The library in {self.path.parent} was saved by a newer PhotoSeeker; "
                "update the app to open it."
            )
        return version

    @contextmanager
    def _trying(self, options: str = "") -> Iterator[sqlite3.Connection]:
        with self._blaming():
            connection = self._connect(options)
            try:
                yield connection
                connection.execute("SELECT count(*) FROM sqlite_schema")
            except BaseException:
                connection.close()
                raise

    def _open_to_write(self) -> sqlite3.Connection:
        if self.is_missing and self._once_existed():
            raise Damaged(self.path)
        with suppress(OSError):
            if not self.path.exists():  # SQLite gives its logs the mode of the file.
                make_private_folder(self.path.parent)
                self.path.touch(PRIVATE_FILE)
        with self._trying() as connection:
            self._version(connection)
            _choose_journal(connection, self.path)
            connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
            # Without recursive triggers, the row that REPLACE deletes fires none.
            for switch in ("foreign_keys", "secure_delete", "recursive_triggers"):
                connection.execute(f"PRAGMA {switch} = ON")
            migrate(connection, self._migrations)
        return connection

    def _open_to_read(self) -> sqlite3.Connection:
        """A file that is missing or in an older format is brought up to date in memory."""
        # A log left by a crash can be read without its shared memory only with locks off.
        attempts = ["mode=ro", WITHOUT_LOCKS, "immutable=1"] if self.path.exists() else []
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        for options in attempts:
            try:
                with self._trying(options) as connection:
                    if options == WITHOUT_LOCKS:
                        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                    if self._version(connection) == len(self._migrations):
                        return connection
                    connection.backup(copy)
                connection.close()
                break
            except Unwritable:
                if options == attempts[-1]:
                    raise PhotoSeekerError(f"{self.path} cannot be read.") from None
        with self._blaming():
            migrate(copy, self._migrations)
            copy.execute("PRAGMA query_only = ON")
        return copy

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._open is None:
            try:
                self._open, self._is_read_only = self._open_to_write(), False
            except Unwritable:
                self._open, self._is_read_only = self._open_to_read(), True
            self._identity, self._openings = _file_identity(self.path), self._openings + 1
        return self._open

    def as_stored(self) -> "Database":
        """The same file in whatever format it has, for when damage stops its migration."""
        with self._blaming(), closing(self._connect()) as connection:
            return Database(self.path, self._migrations[: self._version(connection)])

    def alike(self, path: Path) -> "Database":
        """Another file of this format."""
        return Database(path, self._migrations)

    def follow(self) -> None:
        """Lets go of a file that a repair in another process has replaced."""
        is_idle = self._open and not self._open.in_transaction
        if is_idle and self._identity != _file_identity(self.path):
            self.close()

    @property
    def edition(self) -> tuple[int, int]:
        """Changes whenever another connection has written."""
        version = self.value("PRAGMA data_version")
        return self._openings, version

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._blaming():
            return self._connection.execute(query, values).fetchall()

    def batches(self, query: str, *values: object, size: int = BATCH) -> Iterator[list[Any]]:
        with self._blaming(), closing(self._connection.execute(query, values)) as cursor:
            while rows := cursor.fetchmany(size):
                yield rows

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def run(self, statement: str, *values: object) -> int:
        """Returns the id of the row that it inserted."""
        with self.transaction():
            return self._connection.execute(statement, values).lastrowid or 0

    def run_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(statement, rows)

    @contextmanager
    def _begun(self, begin: str) -> Iterator[None]:
        with self._blaming(), uninterrupted():
            if self._connection.in_transaction:
                yield
                return
            with self._connection as connection:
                connection.execute(begin)
                yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """May be nested."""
        if self._is_read_only:  # Room may have been made since.
            writable = self._open_to_write()
            self.close()
            self._open, self._is_read_only = writable, False
            self._identity, self._openings = _file_identity(self.path), self._openings + 1
        self.follow()
        with self._begun("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state, whatever a writer does meanwhile."""
        with self._begun("BEGIN"):
            yield

    def check(self) -> None:
        """Reads every page, past this connection's cache. Raises Damaged."""
        self.value("PRAGMA user_version")
        other = Database(self.path, self._migrations, is_copy=self._is_copy)
        with unlocked(), closing(other):
            # The thorough one also compares each table with its indexes.
            kind = "integrity" if self._durable else "quick"
            is_whole = other.value(f"PRAGMA {kind}_check(1)") == "ok"
            with other._blaming():
                if not (is_whole and has_its_tables(other._connection, self._migrations)):
                    raise Damaged(self.path)

    def overwrite_with(self, source: "Database") -> None:
        """In one transaction, so that a program which has this file open sees old or new."""
        source.value("SELECT count(*) FROM sqlite_schema")
        with self._blaming():
            source._connection.backup(self._connection)
        self._openings += 1
        self.empty_log()

    def empty_log(self) -> bool:
        """Deleted text lingers in the log until this is done. False if a reader was in the way."""
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def compact(self) -> bool:
        """Writes the file anew, since a row that SQLite once moved can outlive its deletion.

        It has its own connection, so it may run unlocked. False if the log could not be emptied.
        """
        with closing(Database(self.path, self._migrations, self._durable, self._is_copy)) as other:
            other.rows("VACUUM")
            return other.empty_log()

    def set_aside(self, successor: "Database | None" = None) -> Path:
        """Keeps the damaged file under another name, and puts `successor` in its place."""
        self.close()
        kept = self.path.with_name(f"{self.path.stem}.damaged-{time.time_ns()}{self.path.suffix}")
        parts = [suffix for suffix in PARTS if os.path.exists(f"{self.path}{suffix}")]
        try:
            for suffix in reversed(parts):
                os.replace(f"{self.path}{suffix}", f"{kept}{suffix}")
        except PermissionError:  # Windows renames no file that another program has open.
            if successor is None:
                raise
            for suffix in set(parts) - {"-shm"}:
                shutil.copyfile(f"{self.path}{suffix}", f"{kept}{suffix}")
            with self._blaming(), closing(self._connect()) as damaged:
                successor._connection.backup(damaged)
            successor.delete()
            return kept
        if successor:
            successor.move_to(self.path)
        return kept

    def move_to(self, path: Path) -> None:
        self.empty_log()
        self.close()
        for suffix in PARTS[:-1]:
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        self.path.replace(path)

    def delete(self) -> None:
        self.close()
        for suffix in PARTS:
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        if self._open:
            self._open.close()
        self._open, self._is_read_only = None, False
