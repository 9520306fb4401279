"""Failures that have a sentence for the user."""

import errno
import sqlite3

DISK_FULL = "The disk is full. Free some space and try again; everything saved so far is kept."


class PhotoSeekerError(Exception):
    """Its message is one sentence that can be shown as it is."""


class Cancelled(Exception):
    """The user stopped the work."""


def explain(error: BaseException) -> str | None:
    """The sentence for a failure of the input or the machine; None for a bug."""
    if isinstance(error, PhotoSeekerError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Close other programs and try again."
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return DISK_FULL
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            return DISK_FULL
        if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            return "The library cannot be written. Check that its disk is not full or read-only."
        if code == sqlite3.SQLITE_BUSY:
            return "Another program is holding the library. Try again in a moment."
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return "The library is damaged. Run 'photoseeker index --rebuild' to repair it."
    return None
