"""Making a sound user's file from a backup and from what is left of the damaged one."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from photoseeker.library.database import Damaged, Database, Unwritable
from photoseeker.library.salvage import numbered_rows, rows_from_both_ends
from photoseeker.library.user.backups import Backups, check, counters


def _with_json(rows: Iterator[Any], position: int) -> Iterator[Any]:
    for row in rows:
        with suppress(ValueError, TypeError):
            json.loads(row[position] or "null")
            yield row


def restore(backups: Backups, target: Database) -> bool:
    """From the newest backup that passes its check. Those that fail it are set aside."""
    for backup in backups.newest_first():
        with closing(backup):
            try:
                check(backup)
                target.overwrite_with(backup)
                return True
            except Damaged:
                with suppress(OSError):
                    backup.set_aside()
    return False


def add_what_is_left(damaged: Database, target: Database) -> None:
    """Unless the backup was up to date, whatever can still be read is newer than it."""
    with suppress(Damaged, Unwritable):
        if counters(damaged) == counters(target):
            return
    notes = _with_json(numbered_rows(damaged, "notes", "kind, key, value"), 2)
    talks = _with_json(numbered_rows(damaged, "conversations", "id, title, summary"), 2)
    turns = _with_json(numbered_rows(damaged, "turns", "id, record, conversation"), 1)
    folders = rows_from_both_ends(damaged, "SELECT path FROM folders", "path")
    edits = rows_from_both_ends(damaged, "SELECT old_id, new_id FROM successors", "old_id")
    with target.transaction():
        target.run_each("INSERT OR IGNORE INTO folders VALUES (?)", folders)
        target.run_each("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", notes)
        target.run_each("INSERT OR REPLACE INTO successors VALUES (?, ?)", edits)
        target.run_each("INSERT OR IGNORE INTO conversations VALUES (?, ?, ?)", talks)
        for turn, record, conversation in turns:
            target.run("INSERT OR IGNORE INTO conversations VALUES (?, '…', NULL)", conversation)
            target.run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", turn, record, conversation)
        target.run(
            """INSERT OR IGNORE INTO turn_sets
            SELECT turns.id, json_extract(entry.value, '$.step.name')
            FROM turns, json_each(record, '$.sets') AS entry"""
        )
