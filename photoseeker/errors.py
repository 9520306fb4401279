"""Failures that have a sentence for the user."""

import errno
from dataclasses import dataclass
from typing import Literal

DISK_FULL = "The disk is full. Free some space and try again; everything saved so far is kept."
COMMANDS = {
    "add_folder": "index FOLDER",
    "install": "models install {}",
    "reinstall": "models install {} --again",
    "read_words": "index --text",
    "faces": "index --faces",
    "upgrade": "index --model {}",
    "web": "web",
    "landmarks": "landmarks",
}


@dataclass(frozen=True)
class Remedy:
    """What would put a problem right: a button in the window, and a command in the terminal."""

    action: Literal[
        "add_folder", "install", "reinstall", "read_words", "faces", "upgrade", "web", "landmarks",
        "draw_place",
    ]  # fmt: skip
    model: str = ""
    place: str = ""

    @property
    def advice(self) -> str:
        if self.action == "draw_place":
            return "You can draw it on the map, under Places in the window."
        return f"Run 'photoseeker {COMMANDS[self.action].format(self.model)}'."


class PhotoSeekerError(Exception):
    """Its message is one sentence that can be shown as it is."""

    def __init__(self, message: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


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


def remedy_for(error: BaseException) -> Remedy | None:
    return error.remedy if isinstance(error, PhotoSeekerError) else None


def for_terminal(error: BaseException) -> str | None:
    remedy = remedy_for(error)
    return f"{error} {remedy.advice}" if remedy else explain(error)
