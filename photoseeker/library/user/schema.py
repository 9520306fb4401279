"""The format of the user's file. Append a migration to change it; never edit a released one."""

from photoseeker.library.migrations import Migration
from photoseeker.library.user.ids_migration import give_ids

_COUNTED_2 = {
    "folders": "made",
    "notes": "made",
    "successors": "made",
    "conversations": "said",
    "turns": "said",
}

USER_MIGRATIONS = (
    Migration(
        "create the user's file",
        (
            "CREATE TABLE folders (path BLOB PRIMARY KEY) WITHOUT ROWID",
            """CREATE TABLE notes (
                kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key)
            )""",
            """CREATE TABLE conversations (
                id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, summary TEXT
            )""",
            """CREATE TABLE turns (
                id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL,
                conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE
            )""",
            "CREATE TABLE successors (old_id TEXT PRIMARY KEY, new_id TEXT NOT NULL) WITHOUT ROWID",
        ),
    ),
    Migration(
        "count changes, and list each turn's sets",
        (
            """CREATE TABLE turn_sets (
                turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, name TEXT NOT NULL,
                PRIMARY KEY (turn, name)
            ) WITHOUT ROWID""",
            """INSERT OR IGNORE INTO turn_sets
                SELECT turns.id, json_extract(entry.value, '$.step.name')
                FROM turns, json_each(iif(json_valid(record), record, '{}'), '$.sets') AS entry""",
            "CREATE INDEX turns_by_conversation ON turns (conversation)",
            # A random start, so that two files that were never copies do not pass for such.
            "CREATE TABLE counters (made INTEGER NOT NULL, said INTEGER NOT NULL)",
            "INSERT INTO counters VALUES (abs(random() % 1000000000000), 0)",
            *(
                f"""CREATE TRIGGER {table}_{action} AFTER {action} ON {table}
                    BEGIN UPDATE counters SET {counter} = {counter} + 1; END"""
                for table, counter in _COUNTED_2.items()
                for action in ("INSERT", "UPDATE", "DELETE")
            ),
        ),
    ),
    Migration(
        "know things by ids, and erase from the backups too",
        (
            # Set from an erasure until no backup has what it erased. Earlier releases erased none.
            "ALTER TABLE counters ADD has_traces INTEGER NOT NULL DEFAULT 0",
            "UPDATE counters SET has_traces = said > 0 OR EXISTS (SELECT 1 FROM notes)",
            give_ids,
        ),
    ),
)
