"""A library folder: its stores, its one writer, and carrying on after damage."""

import re
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout

from photoseeker.cooperation import uninterrupted, unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.library import recovery
from photoseeker.library.database import CANNOT_WRITE, Damaged, Unwritable
from photoseeker.library.index.files_backup import FilesBackup
from photoseeker.library.index.store import Index
from photoseeker.library.model_cache import ModelCache, Qualities
from photoseeker.library.thumbnails import Thumbnails
from photoseeker.library.user import backups
from photoseeker.library.user.store import UserData
from photoseeker.paths import PRIVATE_FILE, make_private, make_private_folder

Item = TypeVar("Item")
Result = TypeVar("Result")
# A larger index takes too long to check before every scan, so it is checked once a day.
ALWAYS_CHECKED_BYTES, CHECK_SECONDS = 8 * 2**20, 86400
REPAIR_WAIT_SECONDS, MOST_REPAIRS = 60, 2
# A larger index takes too long to write anew after every deletion, so that is done once a day.
ALWAYS_COMPACTED_BYTES = 256 * 2**20
OWN_FILES = re.compile(r"thumbnails|backups|(index|user|verdicts|neighbours|writer|repair)\..+")


class LibraryBusy(PhotoSeekerError):
    """Another process is the writer."""


@contextmanager
def _holding(lock: FileLock, seconds: float) -> Iterator[None]:
    """The system drops the lock with the process, so a crash leaves nothing to clean up."""
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise LibraryBusy(
            "Another PhotoSeeker is indexing this library; try again when it has finished."
        ) from None
    except OSError:
        raise Unwritable(CANNOT_WRITE) from None
    try:
        yield
    finally:
        lock.release()


def _protect(folder: Path) -> None:
    """The folder itself may be the user's own, with other things in it that others may read."""
    with suppress(OSError):
        entries = list(folder.iterdir())
        ours = [path for path in entries if OWN_FILES.fullmatch(path.name)]
        for path in ours:
            make_private(path)
        if len(ours) == len(entries):
            make_private(folder, with_contents=False)


class Library:
    """Use it from one thread at a time. `notices` collects sentences about repairs."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise PhotoSeekerError(f"{folder} is a file, not a library folder.")
        self.folder = folder = folder.resolve()
        make_private_folder(folder)
        _protect(folder)
        self.notices: list[str] = []
        self.needs_scan = False
        self.thumbnails = Thumbnails(folder / "thumbnails")
        self.cache = ModelCache(folder / "verdicts.sqlite")
        self.qualities = Qualities(self.thumbnails, self.cache)
        self.index = Index(folder / "index.sqlite")
        self.user = UserData(folder, self.notices.append, self._was_in_use)
        self.files_backup = FilesBackup(folder / "backups" / "files.sqlite")
        self.rebuild_path = folder / "index.rebuild.sqlite"
        self.graph_path = folder / "neighbours.graph"
        self._writer = FileLock(folder / "writer.lock", mode=PRIVATE_FILE, thread_local=False)
        self._repairer = FileLock(folder / "repair.lock", mode=PRIVATE_FILE, thread_local=False)
        try:
            self.with_repair(self._check_user_file)
            with suppress(LibraryBusy):
                self.with_repair(self._open_index)
        except BaseException:
            self._close_files()
            raise

    @staticmethod
    def exists(folder: Path) -> bool:
        return any((folder / name).exists() for name in ("index.sqlite", "user.sqlite"))

    def _was_in_use(self) -> bool:
        with suppress(Damaged):
            return not self.index.db.is_missing and bool(self.index.state.roots)
        return False

    def _check_user_file(self) -> None:
        backups.check(self.user.file.db)

    def _open_index(self) -> None:
        if self.files_backup.is_ahead_of(self.index):
            raise Damaged(self.index.db.path)

    def follow(self) -> None:
        """Call before reading: another process may have repaired a store."""
        self.index.db.follow()
        self.user.file.db.follow()

    def repair(self, error: Damaged) -> None:
        """Raises `error` again if it is not about one of the library's two stores."""
        with uninterrupted():
            if error.path == self.user.file.db.path:
                with _holding(self._repairer, REPAIR_WAIT_SECONDS):
                    self.user.file.db.close()
                    try:
                        self._check_user_file()  # Another process may have been quicker.
                    except Damaged:
                        self.notices.append(recovery.repair_user_file(self.user, self.index))
            elif error.path == self.index.db.path:
                with _holding(self._writer, 0.2):
                    self.notices.append(recovery.repair_index(self.index, self.files_backup))
                self.needs_scan = True
            else:
                raise error

    def with_repair(self, work: Callable[[], Result]) -> Result:
        """Does the work again after repairing what it found damaged."""
        for _ in range(MOST_REPAIRS):
            try:
                return work()
            except Damaged as error:
                self.repair(error)
        return work()

    def each_with_repair(
        self, work: Callable[[], Generator[Item, None, Result]]
    ) -> Generator[Item, None, Result]:
        """As `with_repair`, for work that yields. It starts again from its beginning."""
        for _ in range(MOST_REPAIRS):
            try:
                return (yield from work())
            except Damaged as error:
                self.repair(error)
        return (yield from work())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Only the holder changes which photos the index has. May be nested."""
        with _holding(self._writer, 0.2):
            self.follow()
            self._open_index()
            yield

    def check_index(self) -> None:
        """Raises Damaged."""
        index = self.index
        files_backup = self.files_backup.db
        now = int(time.time())
        is_small = index.db.path.stat().st_size < ALWAYS_CHECKED_BYTES
        if is_small or abs(now - index.state.checked_at) > CHECK_SECONDS:
            index.db.check()
            try:
                files_backup.check()
            except Damaged:
                files_backup.set_aside()
            index.state.checked_at = 0 if is_small else now

    def chosen_model(self) -> str | None:
        """The search model that scans use. A new default never replaces a library's own."""
        is_new = self.index.files.is_empty() and self.index.vectors.is_empty()
        return self.user.search_model or (None if is_new else self.index.state.model)

    def set_aside_files(self, store: str) -> list[Path]:
        """The damaged copies that were kept of the store with that stem."""
        return sorted(self.folder.glob(f"{store}.damaged-*")) + sorted(
            self.folder.glob(f"backups/{store}*.damaged-*")
        )

    def _delete_copies(self) -> None:
        """Those of the index and the caches, which hold nothing that the user made."""
        Index(self.rebuild_path).db.delete()
        for store in ("index", "files", "verdicts"):
            for path in self.set_aside_files(store):
                path.unlink()

    def erase_traces(self) -> None:
        """Of the files that have left the index. The caller is the writer."""
        index, state = self.index, self.index.state
        self.files_backup.update(index)
        if (last_change := index.files.last_change()) != state.blanked_change:
            with index.db.transaction():
                state.has_traces |= index.files.blank_missing_paths(state.blanked_change)
                state.blanked_change = last_change
        if state.has_traces:
            index.words.merge()
            index.drop_unused_addresses()
            self._delete_copies()
            self.cache.compact()
            state.needs_compacting = True
            state.has_traces = not (self.files_backup.compact() and index.db.empty_log())
        is_small, now = index.db.path.stat().st_size < ALWAYS_COMPACTED_BYTES, int(time.time())
        if state.needs_compacting and (is_small or abs(now - state.compacted_at) > CHECK_SECONDS):
            with suppress(Unwritable):  # It needs room for a second copy.
                with unlocked():
                    is_done = index.db.compact()
                state.needs_compacting, state.compacted_at = not is_done, now

    def erase_user_traces(self) -> None:
        """After `Mirrored.note_erasure`. A damaged copy may hold all that is left of something."""
        self.user.back_up()
        if kept := [path.name for path in self.set_aside_files("user") if path.suffix == ".sqlite"]:
            self.notices.append(
                f"What you deleted may remain in damaged files that were set aside in "
                f"{self.folder}: {', '.join(kept)}. Delete them if you do not need them."
            )

    def _close_files(self) -> None:
        for db in (self.cache.db, self.index.db, self.files_backup.db):
            db.close()
        self.user.close()

    def close(self) -> None:
        with suppress(PhotoSeekerError):  # The next opening finds the damage, and says so.
            self.user.back_up()
        self._close_files()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
