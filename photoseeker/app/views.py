"""Plain data that the window and the worker trade. Importing this loads nothing heavy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from photoseeker.wording import count

Box = tuple[float, float, float, float]  # Left, top, right and bottom.
Polygon = tuple[tuple[float, float], ...]
EventLevel = Literal["year", "trip", "home", "day", "stop"]
ExportKind = Literal["zip", "pdf", "web", "mp4", "copies"]
Zoom = Literal["year", "month", "day"]
Order = Literal["days", "given", "packed", "copies"]
ClutterKind = Literal["copies", "bursts", "blurred", "screenshots", "videos"]
Shelf = Literal["memories", "trips", "people", "subjects", "recurring", "places"]
# Encoded pictures, each with the words beneath it.
Preview = tuple[tuple[bytes, str], ...]
USUAL_SIDE = 2048
# Installed by this name, like a model: llama.cpp, in the builds that suit the machine.
ENGINE = "engine"


@dataclass(frozen=True)
class PhotoDetails:
    """`original` is None when the drive is away. `paths` are all the files that hold it."""

    photo_id: str
    paths: tuple[str, ...]
    original: str | None
    taken: datetime
    lines: tuple[str, ...]
    length: float | None = None  # A video's, in seconds.
    point: tuple[float, float] | None = None  # On the map.
    is_live: bool = False
    caption: str = ""
    tags: tuple[str, ...] = ()
    is_edit: bool = False  # The library has its original too.


@dataclass(frozen=True)
class EventEntry:
    """A year, a trip, a month's days at home, a day or a stop, known by its first photo.

    `merges_with` is the title of the one before, if the two can be made one.
    """

    level: EventLevel
    first: str
    title: str
    detail: str
    cover: str
    size: int
    merges_with: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.level, self.first


class Section(NamedTuple):
    """A heading above the photo at `start`. A `chapter` is a trip's title; `day` is an ordinal.

    Where the date `is_rough`, the title is all that is known of it.
    """

    start: int
    title: str
    detail: str = ""
    chapter: str = ""
    day: int = 0
    is_rough: bool = False


@dataclass(frozen=True)
class Shown:
    """Photos for the grid. `aspects` are their widths over their heights, as 32-bit floats.

    `stacks` has the positions of each burst, by that of its best shot. `heading` is the title and
    the line under it, where those can change with the library.
    """

    ids: tuple[str, ...] = ()
    aspects: bytes = b""
    sections: tuple[Section, ...] = ()
    stacks: dict[int, range] = field(default_factory=dict)
    heading: tuple[str, str] | None = None
    captions: dict[str, str] = field(default_factory=dict)
    lengths: dict[str, float] = field(default_factory=dict)  # Of its videos.


@dataclass(frozen=True)
class Tile:
    """A question on the Explore page. `steps` is its plan, as JSON.

    `key` dismisses it. `day` has the key that dismisses its cover's day, and that day in words.
    """

    shelf: Shelf
    title: str
    detail: str
    cover: str
    question: str
    steps: str
    key: str
    day: tuple[str, str] | None


@dataclass(frozen=True)
class Liked:
    favourites: frozenset[str] = frozenset()
    stars: dict[str, int] = field(default_factory=dict)


class KindOfExport(NamedTuple):
    """One without a `suffix` is a folder. It takes at `most` so many photos; 0 is any number."""

    title: str
    suffix: str = ""
    most: int = 0

    def refusal(self, photos: int) -> str:
        if not 0 < self.most < photos:
            return ""
        return f"That takes up to {count(self.most)}, not {photos:,}. Pick the best of them first."


EXPORT_KINDS: dict[ExportKind, KindOfExport] = {
    "zip": KindOfExport("Zip File", ".zip"),
    "pdf": KindOfExport("PDF Book", ".pdf", 1000),
    "web": KindOfExport("Web Page", "", 5000),
    "mp4": KindOfExport("Slide Show", ".mp4", 1000),
    "copies": KindOfExport("Loose Copies"),
}


@dataclass(frozen=True)
class ExportOptions:
    """`side` is the most pixels on the longer side; 0 keeps the size.

    It and `hides_position` are for a zip and for copies: the other kinds never hold a position.
    """

    kind: ExportKind = "copies"
    title: str = ""
    side: int = 0
    is_numbered: bool = False
    hides_position: bool = True
    names_towns: bool = True
    has_captions: bool = True


@dataclass(frozen=True)
class Outlook:
    """`seconds` are the least and the most for one photo on the processor."""

    download_bytes: int
    seconds: tuple[float, float]
    has_card: bool
    photos: int
    is_all_counted: bool


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    role: str
    download_bytes: int
    is_installed: bool
    is_recommended: bool
    is_older: bool = False  # A search model that a later one has replaced.


@dataclass(frozen=True)
class Upgrade:
    """`to` and `current` are the names of search models."""

    sentence: str
    to: str
    current: str


@dataclass(frozen=True)
class CardOffer:
    """The vision model that suits the graphics card. `key` is what is kept if it is declined."""

    sentence: str
    model: str
    key: str


@dataclass(frozen=True)
class Graphics:
    sentence: str
    can_try_again: bool


@dataclass(frozen=True)
class Cluster:
    x: float
    y: float
    size: int
    cover: str
    place: str
    area: tuple[Polygon, ...]


@dataclass(frozen=True)
class MapData:
    """The largest come first. Each of `routes` has one trip's stops, in the order reached."""

    clusters: tuple[Cluster, ...] = ()
    towns: tuple[tuple[float, float, str], ...] = ()
    routes: tuple[Polygon, ...] = ()


@dataclass(frozen=True)
class PlaceEntry:
    """`key` is a country, or a country, a region and a town."""

    key: tuple[str, ...]
    size: int
    box: Box
    parts: tuple["PlaceEntry", ...] = ()


@dataclass(frozen=True)
class LandmarkOffer:
    """`countries` are the codes that would be sent, if the user says yes to the `question`."""

    countries: tuple[str, ...]
    question: str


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
    faces: int


@dataclass(frozen=True)
class FaceEntry:
    number: int
    portrait: bytes


class Candidate(NamedTuple):
    """A photo in Clean Up, or one file of it. One with a reason is to be kept."""

    photo_id: str
    path: str
    size: int
    width: int
    height: int
    why_kept: str
    is_favourite: bool


class Clutter(NamedTuple):
    title: str
    candidates: tuple[Candidate, ...]


class BinList(NamedTuple):
    """`files` have their signatures. Where they are copies, `heir` is the file that stays."""

    files: dict[str, str]
    favourites: int
    heir: str


class HomeEntry(NamedTuple):
    """`since` is a day of ISO 8601, or empty for the first."""

    since: str
    name: str


class AlbumEntry(NamedTuple):
    id: str
    name: str
    size: int


class ThingEntry(NamedTuple):
    """A named pet, thing or place, or a drawn one."""

    id: str
    name: str


@dataclass(frozen=True)
class Overview:
    """What the sidebar lists. Conversations have a number and a title."""

    conversations: tuple[tuple[int, str], ...] = ()
    albums: tuple[AlbumEntry, ...] = ()
    things: tuple[ThingEntry, ...] = ()
    # Changes with which photos are hidden, and does not tell how many they are.
    hidden_revision: int = 0
    has_dismissals: bool = False
    # Quarter turns clockwise, for the photos whose thumbnails need any.
    turns: dict[str, int] = field(default_factory=dict)

    def album_name(self, key: str) -> str:
        return next((album.name for album in self.albums if album.id == key), "")


@dataclass(frozen=True)
class TurnKey:
    conversation: int
    turn: int


@dataclass(frozen=True)
class InConversation:
    """Comes before each answer."""

    number: int


@dataclass(frozen=True)
class Rearrangement:
    """A change by hand to an ordered list of photos: an album, or an answer's picks.

    `placing` go before the photo `before`, or at the end if that is "".

    With no `before`, those that are new go at the end, and the others move by `shift` places.
    """

    placing: tuple[str, ...] = ()
    removing: tuple[str, ...] = ()
    before: str | None = None
    shift: int = 0
    by_date: bool = False

    @property
    def moves(self) -> bool:
        return bool(self.shift) or self.before is not None

    @property
    def undo_text(self) -> str:
        """Follows "Undo"."""
        if self.by_date:
            return "Sort by Date"
        if self.placing and self.removing:
            return "Swap"
        verb = "Remove" if self.removing else "Move" if self.moves else "Add"
        return f"{verb} {count(len(self.placing or self.removing), 'Photo')}"

    def applied_to(self, ids: Sequence[str], time_of: Callable[[str], float]) -> tuple[str, ...]:
        order, placing = list(dict.fromkeys([*ids, *self.placing])), set(self.placing)
        if self.moves:
            edge = order.index(self.before) if self.before in order else len(order)
            if self.shift:
                edge = min((n for n, key in enumerate(order) if key in placing), default=0)
            at = max(0, sum(key not in placing for key in order[:edge]) + self.shift)
            order = [key for key in order if key not in placing]
            order[at:at] = dict.fromkeys(self.placing)
        removing = set(self.removing)
        order = [key for key in order if key not in removing]
        return tuple(sorted(order, key=time_of) if self.by_date else order)
