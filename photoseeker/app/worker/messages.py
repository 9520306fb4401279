"""What the window and the worker say to each other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photoseeker.app.requests.kinds import Request
from photoseeker.app.views import Upgrade
from photoseeker.errors import Remedy
from photoseeker.progress import Progress


@dataclass(frozen=True)
class Open:
    library: Path


@dataclass(frozen=True)
class Numbered:
    """Gets `Reply`s with its number, then one `Finished`."""

    number: int
    request: Request[Any]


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
    remedy: Remedy | None = None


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
    remedy: Remedy | None = None


@dataclass(frozen=True)
class LibraryState:
    """`revision` changes with the photos. `offline` are the folders that photos are away from."""

    photos: int = 0
    failed: int = 0
    folders: tuple[str, ...] = ()
    offline: tuple[str, ...] = ()
    devices: str = ""
    revision: str = ""
    notices: tuple[str, ...] = ()
    upgrade: Upgrade | None = None
