"""Plain data for the window. Importing this loads nothing heavy."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

EventLevel = Literal["trip", "home", "day", "stop"]
# Installed by this name, like a model: llama.cpp, in the builds that suit the machine.
ENGINE = "engine"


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
    """A trip, a month's days at home, a day or a stop, known by its first photo."""

    level: EventLevel
    first: str
    title: str
    detail: str
    cover: str
    size: int

    @property
    def key(self) -> tuple[str, str]:
        return self.level, self.first


@dataclass(frozen=True)
class Shown:
    """Photos for the grid. `stacks` maps the first shot of each burst to its length.

    `heading` is the title and the line under it, where those can change with the library.
    """

    ids: tuple[str, ...]
    stacks: dict[str, int]
    heading: tuple[str, str] | None = None


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    role: str
    download_bytes: int
    is_installed: bool
    is_recommended: bool


@dataclass(frozen=True)
class Upgrade:
    """`to` and `current` are the names of search models."""

    sentence: str
    to: str
    current: str


@dataclass(frozen=True)
class Graphics:
    sentence: str
    can_try_again: bool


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


@dataclass(frozen=True)
class Overview:
    """Conversations by number and title, albums with their sizes, and the named things."""

    conversations: tuple[tuple[int, str], ...] = ()
    albums: tuple[tuple[str, int], ...] = ()
    things: tuple[str, ...] = ()


@dataclass(frozen=True)
class TurnKey:
    conversation: int
    turn: int


@dataclass(frozen=True)
class InConversation:
    """Comes before each answer."""

    number: int
