"""The user's file, with every change repeated in its mirror."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from photoseeker.cooperation import uninterrupted
from photoseeker.library.database import Database
from photoseeker.library.user.backups import Backups, Statement, counters
from photoseeker.library.user.user_schema import USER_MIGRATIONS


class Mirrored:
    """Read through `db`, and write only through `write`."""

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
