"""Bringing an SQLite file to today's format, and telling whether it has the tables of its own."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass


@dataclass(frozen=True)
class Migration:
    """A file's format version is the number of migrations applied. Released ones never change."""

    name: str
    statements: tuple[str | Callable[[sqlite3.Connection], None], ...]


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, migrations: Sequence[Migration]) -> None:
    if version_of(connection) < len(migrations):
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            # Another program may have been quicker.
            for number in range(version_of(connection), len(migrations)):
                for statement in migrations[number].statements:
                    if isinstance(statement, str):
                        connection.execute(statement)
                    else:
                        statement(connection)
                connection.execute(f"PRAGMA user_version = {number + 1}")


def _definitions(connection: sqlite3.Connection) -> set[str]:
    """Without those that SQLite writes itself, which vary with its version."""
    rows = connection.execute(
        """SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'
        AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')"""
    )
    return {"".join(str(sql).split()) for (sql,) in rows}


def has_its_tables(connection: sqlite3.Connection, migrations: Sequence[Migration]) -> bool:
    """SQLite sees nothing wrong in a garbled column name, or a garbled version."""
    if not migrations:
        return True
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        migrate(model, migrations[: max(0, version_of(connection))])
        return _definitions(model) == _definitions(connection)
