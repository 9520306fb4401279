"""A library folder: its files, its one writer, and recovery from damage."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import connect, is_damage, is_intact, set_aside
from photoseeker.library.index import Index
from photoseeker.library.schema import INDEX_MIGRATIONS, USER_MIGRATIONS
from photoseeker.library.thumbnails import Thumbnails
from photoseeker.library.user import UserData
from photoseeker.library.verdicts import Verdicts

# A larger index takes too long to check before every scan; its damage shows when it is read.
ALWAYS_CHECKED_BYTES = 8 * 2**20
ASKED = "asked for"


class LibraryBusy(PhotoSeekerError):
    """Another process is the writer."""


class Library:
    """Use it from one thread at a time. `notices` collects sentences about repairs."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise PhotoSeekerError(f"{folder} is a file, not a library folder.")
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.notices: list[str] = []
        self.thumbnails = Thumbnails(self.folder / "thumbnails")
        self.verdicts = Verdicts(self.folder / "verdicts.sqlite")
        self._index_path = self.folder / "index.sqlite"
        self._damage_marker = self.folder / "index.needs-rebuild"
        self._lock = FileLock(self.folder / "writer.lock", thread_local=False)
        self.user = self._open_user_data()
        try:
            self.index = Index(connect(self._index_path, INDEX_MIGRATIONS, durable=False))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            with self._locked():
                self._start_new_index()

    @staticmethod
    def exists(folder: Path) -> bool:
        return any((folder / name).exists() for name in ("index.sqlite", "user.sqlite"))

    def _open_user_data(self) -> UserData:
        path, backup = self.folder / "user.sqlite", self.folder / "backups" / "user.sqlite"
        is_lost = backup.exists() and not (path.exists() and path.stat().st_size)
        if not is_lost and (db := self._intact_user_file(path)):
            return UserData(db, backup)
        kept = f" The damaged file is kept as {set_aside(path).name}." if path.exists() else ""
        if backup.exists():
            shutil.copyfile(backup, path)
            if db := self._intact_user_file(path):
                self.notices.append(f"Your albums and names were restored from a backup.{kept}")
                return UserData(db, backup)
            path.unlink()
            set_aside(backup)
        self.notices.append(f"Your albums and names were damaged and had no good backup.{kept}")
        return UserData(connect(path, USER_MIGRATIONS, durable=True), backup)

    @staticmethod
    def _intact_user_file(path: Path) -> sqlite3.Connection | None:
        try:
            db = connect(path, USER_MIGRATIONS, durable=True)
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                return None
            raise
        if is_intact(db):
            return db
        db.close()
        return None

    def _start_new_index(self) -> None:
        """The old one is not kept: it can be computed again, and may hold faces."""
        was_asked_for = self._damage_marker.exists() and self._damage_marker.read_text() == ASKED
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self._index_path}{suffix}").unlink(missing_ok=True)
        self._damage_marker.unlink(missing_ok=True)
        self.index = Index(connect(self._index_path, INDEX_MIGRATIONS, durable=False))
        if not was_asked_for:
            self.notices.append(
                "The index was damaged and is rebuilt by the next scan of your folders; "
                "albums, names and conversations are kept."
            )

    def mark_damaged(self, was_asked_for: bool = False) -> None:
        """The next writer rebuilds the index."""
        self._damage_marker.write_text(ASKED * was_asked_for)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._lock.acquire(timeout=0.2)
        except Timeout:
            raise LibraryBusy(
                "Another PhotoSeeker is indexing this library; try again when it has finished."
            ) from None
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The system drops the lock with the process, so a crash leaves nothing to clean up."""
        with self._locked():
            is_small = self._index_path.stat().st_size < ALWAYS_CHECKED_BYTES
            if self._damage_marker.exists() or (is_small and not is_intact(self.index.db)):
                self.index.db.close()
                self._start_new_index()
            yield

    def close(self) -> None:
        with suppress(OSError, sqlite3.Error):  # A full disk must not hide the first error.
            self.user.back_up()
        self.verdicts.close()
        self.index.db.close()
        self.user.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and is_damage(error):
            self.mark_damaged()
        self.close()
