"""Failures that have a sentence for the user."""

import errno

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
    return None
