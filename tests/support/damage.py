"""Real harm to real files."""

import ctypes
import os
import random
import resource
import sqlite3
from contextlib import closing

PAGE = 4096


def pages_of(path, table):
    """From 1. The root comes first."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        query = "SELECT pageno FROM dbstat WHERE name = ? ORDER BY path"
        return [page for (page,) in db.execute(query, (table,))]


def garble(path, page, content=None):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(content or random.Random(page).randbytes(PAGE))


def fill_the_disk():
    """For a child: no file can grow."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def obey_permissions():
    """For a child: root loses its right to write anywhere."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0) == 0


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)


def flip_a_bit(path, text, bit):
    """In the last byte of the last place where the file has that text."""
    content = bytearray(path.read_bytes())
    content[content.rindex(text) + len(text) - 1] ^= bit
    path.write_bytes(content)


def holders(owner, *signs):
    """The library's files that have any of those in their name or their bytes."""
    wanted = [sign if isinstance(sign, bytes) else sign.encode() for sign in signs]
    files = filter(os.path.isfile, owner.folder.rglob("*"))
    contents = {path: os.fsencode(path.name) + path.read_bytes() for path in files}
    return sorted(path.name for path, own in contents.items() if any(s in own for s in wanted))
