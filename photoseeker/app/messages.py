"""What the window and the worker say to each other."""

from dataclasses import dataclass
from pathlib import Path

from photoseeker.progress import Progress


@dataclass(frozen=True)
class Open:
    library: Path


@dataclass(frozen=True)
class Request:
    """Gets `Reply`s with its number, then one `Finished`."""

    number: int
    action: str
    arguments: tuple[object, ...] = ()


@dataclass(frozen=True)
class Cancel:
    number: int


@dataclass(frozen=True)
class Reply:
    number: int
    value: object


@dataclass(frozen=True)
class Finished:
    number: int
    error: str = ""
    was_cancelled: bool = False


@dataclass(frozen=True)
class Scan:
    """Background work: add `folders`, or refresh everything."""

    folders: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Pause:
    is_paused: bool


@dataclass(frozen=True)
class Working:
    """`progress` is None when indexing is over. `pause` says why it waits, if it does."""

    progress: Progress | None
    pause: str = ""
    message: str = ""
    is_error: bool = False


@dataclass(frozen=True)
class LibraryState:
    photos: int
    failed: int
    folders: tuple[str, ...]
    offline: tuple[str, ...]
    devices: str
    notices: tuple[str, ...] = ()
