"""Repairing the store that is damaged, and no other. The damaged file is always kept."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from photoseeker.library import transfer
from photoseeker.library.database import Damaged, Database, Unwritable
from photoseeker.library.index.files_backup import FilesBackup
from photoseeker.library.index.store import Index
from photoseeker.library.transfer import numbered_rows, readable, rows_from_both_ends
from photoseeker.library.user.backups import Backups, check, counters
from photoseeker.library.user.schema import USER_MIGRATIONS
from photoseeker.library.user.store import UserData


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


def _swap_in(successor: Database, damaged: Database) -> str:
    if not damaged.path.exists():
        damaged.close()
        successor.move_to(damaged.path)
        return ""
    return f" The damaged file is kept as {damaged.set_aside(successor).name}."


def repair_user_file(user: UserData, index: Index) -> str:
    """Returns a sentence about what was done."""
    damaged = user.file.db
    mended = Database(damaged.path.with_name("user.repair.sqlite"), USER_MIGRATIONS, durable=True)
    mended.delete()
    damaged.close()
    with closing(mended):
        had_backup = restore(user.file.backups, mended)
        if not damaged.is_missing:
            with readable(damaged) as path, closing(damaged.alike(path)) as remains:
                add_what_is_left(remains, mended)
        kept = _swap_in(mended, damaged)
    with suppress(Damaged):
        for root in index.state.roots:
            user.add_folder(Path(root))
    if had_backup:
        return f"Your albums and names were restored from a backup.{kept}"
    return f"Your albums and names were damaged and had no good backup; some may be lost.{kept}"


def repair_index(index: Index, files_backup: FilesBackup) -> str:
    """Keeps every row that can be read, so that the next scan has little to compute again."""
    mended = Index(index.db.path.with_name("index.repair.sqlite"))
    mended.db.delete()
    index.db.close()
    with closing(mended.db):
        with readable(index.db) as path, closing((remains := Index(path)).db):
            transfer.copy_files(remains.db, mended)
            transfer.copy_bookkeeping(remains, mended)
            if files_backup.db.path.exists():
                transfer.copy_files(files_backup.db, mended)
                mended.state.model = mended.state.model or files_backup.search_model()
            transfer.copy_computed(remains, mended)
        mended.state.model = mended.state.model or next(iter(mended.vectors.spaces()), None)
        kept = _swap_in(mended.db, index.db)
    return (
        "The index was damaged and has been repaired; what it lost is rebuilt by the next scan. "
        f"Albums, names and conversations are not affected.{kept}"
    )
