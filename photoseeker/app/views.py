"""Plain data for the window. Importing this loads nothing heavy."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class PhotoDetails:
    """`original` is None when the drive is away."""

    photo_id: str
    path: str
    original: str | None
    taken: datetime
    lines: tuple[str, ...]


@dataclass(frozen=True)
class EventEntry:
    """`key` is "level:id of its first photo"."""

    key: str
    title: str
    detail: str
    cover: str
    size: int
    has_children: bool


@dataclass(frozen=True)
class Shown:
    """Photos for the grid. `stacks` maps the first shot of each burst to its length."""

    ids: tuple[str, ...]
    stacks: dict[str, int]


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    role: str
    download_bytes: int
    is_installed: bool
    is_recommended: bool


@dataclass(frozen=True)
class MapData:
    """Longitude and latitude. The towns, largest first, are all the map there is."""

    photos: tuple[tuple[float, float], ...]
    towns: tuple[tuple[float, float, str], ...]


@dataclass(frozen=True)
class PersonEntry:
    """`portrait` is a JPEG."""

    key: str
    size: int
    portrait: bytes
    name: str
    birthday: str
    is_me: bool
    is_hidden: bool


@dataclass(frozen=True)
class FaceEntry:
    number: int
    portrait: bytes
