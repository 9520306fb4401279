"""Repairing the store that is damaged, and no other. The damaged file is always kept."""

from contextlib import closing, suppress
from pathlib import Path

from photoseeker.library.database import Damaged, Database
from photoseeker.library.index import transfer
from photoseeker.library.index.index_store import Index
from photoseeker.library.index.ledger import Ledger
from photoseeker.library.salvage import readable
from photoseeker.library.user import restoration
from photoseeker.library.user.user_schema import USER_MIGRATIONS
from photoseeker.library.user.user_store import UserData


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
        had_backup = restoration.restore(user.file.backups, mended)
        if not damaged.is_missing:
            with readable(damaged) as path, closing(damaged.alike(path)) as remains:
                restoration.add_what_is_left(remains, mended)
        kept = _swap_in(mended, damaged)
    with suppress(Damaged):
        for root in index.state.roots:
            user.add_folder(Path(root))
    if had_backup:
        return f"Your albums and names were restored from a backup.{kept}"
    return f"Your albums and names were damaged and had no good backup; some may be lost.{kept}"


def repair_index(index: Index, ledger: Ledger) -> str:
    """Keeps every row that can be read, so that the next scan has little to compute again."""
    mended = Index(index.db.path.with_name("index.repair.sqlite"))
    mended.db.delete()
    index.db.close()
    with closing(mended.db):
        with readable(index.db) as path, closing((remains := Index(path)).db):
            transfer.copy_files(remains.db, mended)
            transfer.copy_bookkeeping(remains, mended)
            if ledger.db.path.exists():
                transfer.copy_files(ledger.db, mended)
                mended.state.model = mended.state.model or ledger.search_model()
            transfer.copy_computed(remains, mended)
        mended.state.model = mended.state.model or next(iter(mended.vectors.spaces()), None)
        kept = _swap_in(mended.db, index.db)
    return (
        "The index was damaged and has been repaired; what it lost is rebuilt by the next scan. "
        f"Albums, names and conversations are not affected.{kept}"
    )
