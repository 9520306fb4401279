"""The copies of the user's file: a mirror that follows every change, and older generations."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path

from photoseeker.cooperation import uninterrupted
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Damaged, Database
from photoseeker.library.user.schema import USER_MIGRATIONS

Counters = tuple[int, int]
Statement = tuple[str, tuple[object, ...]]
LATEST_KEPT, DAYS_KEPT = 3, 4
# Conversations alone earn a new generation only this often.
TALK_SECONDS = 3600
UNDO = "undo"  # The kind of note that holds an edit.


def counters(db: Database) -> Counters:
    """They count the changes to what the user made, and to what was said."""
    with db.decoding():
        ((made, said),) = db.rows("SELECT made, said FROM counters")
    return made, said


def check(db: Database) -> None:
    """SQLite does not look inside values, so their text and their JSON are checked as well."""
    db.check()
    counters(db)
    for query in (
        "SELECT json_valid(value), kind, key, value FROM notes",
        "SELECT json_valid(record), record FROM turns",
        "SELECT json_valid(coalesce(summary, 0)), title, summary FROM conversations",
        "SELECT 1, old_id, new_id FROM successors",
        "SELECT 1, name FROM turn_sets",
    ):
        if not all(row[0] for rows in db.batches(query, size=64) for row in rows):
            raise Damaged(db.path)


def _backup_at(path: Path) -> Database:
    return Database(path, USER_MIGRATIONS, durable=True, is_copy=True)


def _taken_at(generation: Path) -> float:
    return int(generation.stem.partition("-")[2]) / 1e9


class Backups:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.mirror = _backup_at(folder / "user.sqlite")

    def _generations(self) -> list[Path]:
        """Newest first."""
        found = (p for p in self._folder.glob("user-*.sqlite") if p.stem[5:].isdigit())
        return sorted(found, key=_taken_at, reverse=True)

    def newest_first(self) -> list[Database]:
        self.mirror.close()
        every = map(_backup_at, [self.mirror.path, *self._generations()])
        return [backup for backup in every if not backup.is_missing]

    @contextmanager
    def _minding_mirror(self) -> Iterator[None]:
        try:
            self.mirror.follow()
            yield
        except Damaged as error:
            if error.path != self.mirror.path:
                raise
            self.mirror.set_aside()

    def repeat(self, main: Database, before: Counters, statements: Sequence[Statement]) -> None:
        """Statements, not pages, are repeated: damage cannot spread, and size does not matter.

        The change itself is saved already, so nothing here may fail it.
        """
        with suppress(PhotoSeekerError, OSError):
            with self._minding_mirror(), self.mirror.transaction():
                if counters(self.mirror) == before:
                    for statement, values in statements:
                        self.mirror.run(statement, *values)
                    return
            self.catch_up(main)

    def catch_up(self, main: Database) -> None:
        """Raises Damaged if `main` is, and then leaves the mirror as it was."""
        with self._minding_mirror():
            if counters(self.mirror) == counters(main):
                return
        check(main)
        with self._minding_mirror():
            self.mirror.overwrite_with(main)
            check(self.mirror)

    def _is_due(self, main: Database) -> bool:
        for newest in self._generations()[:1]:
            with suppress(Damaged), closing(_backup_at(newest)) as db:
                (made, said), (made_then, said_then) = counters(main), counters(db)
                is_old = abs(time.time() - _taken_at(newest)) > TALK_SECONDS
                return made != made_then or (said != said_then and is_old)
        return True

    def add_generation(self, main: Database) -> None:
        """If anything has changed. It counts, and pushes an older one out, only once checked."""
        if not self._is_due(main):
            return
        with self._minding_mirror():
            check(self.mirror)
        self.catch_up(main)
        copy = _backup_at(self._folder / f".{time.time_ns()}.sqlite")
        try:
            check(main)
            copy.overwrite_with(main)
            check(copy)
            latest = max([time.time(), *(_taken_at(p) + 1e-3 for p in self._generations())])
            copy.move_to(self._folder / f"user-{int(latest * 1e9)}.sqlite")
        except Damaged as error:
            raise Damaged(main.path) from error
        finally:
            copy.delete()
        generations = self._generations()
        days = groupby(generations, lambda path: _taken_at(path) // 86400)
        firsts = [list(of_day)[-1] for _, of_day in days][:DAYS_KEPT]
        for path in set(generations[LATEST_KEPT:]) - set(firsts):
            _backup_at(path).delete()

    def erase_traces(self, main: Database) -> bool:
        """Leaves only copies of the file as it now is. False if a reader was in the way."""
        check(main)
        self.catch_up(main)
        is_done = main.compact()
        with self._minding_mirror():
            is_done &= self.mirror.compact()
        self.catch_up(main)
        for path in (*self._generations(), *self._folder.glob(".*.sqlite")):
            _backup_at(path).delete()
        return is_done


class Mirrored:
    """The user's file, with every change repeated in its mirror.

    Read through `db`, and write only through `write`.
    """

    def __init__(self, folder: Path, was_in_use: Callable[[], bool]) -> None:
        self.backups = backups = Backups(folder / "backups")
        self.db = Database(
            folder / "user.sqlite",
            USER_MIGRATIONS,
            durable=True,
            once_existed=lambda: bool(backups.newest_first()) or was_in_use(),
        )
        self._statements: list[Statement] | None = None
        self._failures = 0

    @property
    def edition(self) -> object:
        """Changes when what was read earlier may be wrong for a reason other than `write`."""
        self.db.follow()
        return self.db.edition, self._failures

    @contextmanager
    def changing(self) -> Iterator[None]:
        """All or nothing. May be nested."""
        if self._statements is not None:
            yield
            return
        self._statements = statements = list[Statement]()
        try:
            with self.db.transaction():
                before = counters(self.db)
                yield
        except BaseException:
            self._failures += 1
            raise
        finally:
            self._statements = None
        with uninterrupted():
            self.backups.repeat(self.db, before, statements)

    def note_erasure(self) -> None:
        """Call within the change that deletes something which no backup may keep."""
        self.write("DELETE FROM notes WHERE kind = ?", UNDO)
        self.write("UPDATE counters SET has_traces = 1, made = made + 1")

    def back_up(self) -> None:
        """Also finishes an erasure, even one that a crash cut short."""
        self.backups.catch_up(self.db)
        if self.db.value("SELECT has_traces FROM counters") and self.backups.erase_traces(self.db):
            self.write("UPDATE counters SET has_traces = 0, made = made + 1")
        self.backups.add_generation(self.db)

    def write(self, statement: str, *values: object) -> int:
        """Returns the id of the row that it inserted."""
        with self.changing():
            assert self._statements is not None
            self._statements.append((statement, values))
            return self.db.run(statement, *values)
