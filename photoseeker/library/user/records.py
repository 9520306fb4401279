"""What the user's notes hold, and how a note in an older shape is read."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import TypeAdapter

from photoseeker.events.clock import Level
from photoseeker.events.timeline import Action
from photoseeker.library.user.reference import Reference

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")
Upgrade = Callable[[Any], dict[str, Any]]


@dataclass(frozen=True)
class RecordSchema(Generic[Record]):
    """To change a record, append a function from the last version's JSON to the new one's.

    JSON that names no version is version 1.
    """

    kind: str
    record: type[Record]
    upgrades: tuple[Upgrade, ...] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.upgrades)

    @cached_property
    def _adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self.record)

    def upgraded(self, stored: Any) -> Any:
        version = stored.get("version", 1) if isinstance(stored, Mapping) else 1
        if version not in range(1, self.version + 1):
            raise ValueError(f"version {version} of a {self.kind} is unknown")
        try:
            for upgrade in self.upgrades[version - 1 :]:
                stored = upgrade(stored)
        except (TypeError, AttributeError) as error:
            raise ValueError(f"this is no {self.kind}") from error
        return stored

    def validated(self, current: Any) -> Record:
        return self._adapter.validate_python(current)

    def read(self, stored: Any) -> Record:
        """Raises ValueError."""
        return self.validated(self.upgraded(stored))

    def write(self, record: Record) -> dict[str, Any]:
        return {"version": self.version} | asdict(record)


@dataclass(frozen=True)
class Choice:
    value: bool | str


@dataclass(frozen=True)
class Album:
    """One with `steps` stays up to date, and `ids` is what they last gave.

    `edits` are photos added or removed by hand, and one that `is_by_hand` keeps its order.
    One that `has_exports_title` loses its `name` when that export leaves the library, and is not
    listed until it comes back.
    """

    ids: tuple[str, ...]
    steps: tuple[dict[str, Any], ...] = ()
    marks: dict[str, bool] = field(default_factory=dict)
    edits: dict[str, bool] = field(default_factory=dict)
    is_by_hand: bool = False
    name: str = ""
    references: tuple[Reference, ...] = ()
    has_exports_title: bool = False


@dataclass(frozen=True)
class ImportedAlbum:
    """An export's album became the one with the id `album`, and these photos were put in it."""

    album: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Area:
    """A place that the user drew: outlines of latitudes and longitudes."""

    name: str
    outlines: tuple[tuple[tuple[float, float], ...], ...]


@dataclass(frozen=True)
class Liking:
    """None leaves it to what the file says."""

    stars: int | None = None
    is_favourite: bool | None = None


@dataclass(frozen=True)
class Hiding:
    """A photo was hidden, or shown again; if it `overrules_source`, against its export's word.

    Where an export hid it and not the user, `source` is the digest of the path that it had there.
    """

    is_hidden: bool
    overrules_source: bool = False
    source: str = ""


@dataclass(frozen=True)
class Dismissal:
    """A memory, a day or a person that Explore is not to put forward. Its key says which."""

    is_dismissed: bool = True


@dataclass(frozen=True)
class FormerName:
    """What a person or a drawn place was called in format 2, whose lessons were keyed by words."""

    name: str


@dataclass(frozen=True)
class Lesson:
    """The photos that the user marked right or wrong for one subject."""

    marks: dict[str, bool]


@dataclass(frozen=True)
class ChosenAnchor:
    photo_id: str
    region: tuple[float, ...] = ()


@dataclass(frozen=True)
class Thing:
    photo_id: str
    region: tuple[float, ...] = ()
    is_place: bool = False
    name: str = ""


def split_key(key: str) -> tuple[Level, str]:
    """An event is known by its level and one of its photos, as "level:photo id"."""
    level, _, photo_id = key.partition(":")
    return "stop" if level == "stop" else "day" if level == "day" else "trip", photo_id


@dataclass(frozen=True)
class EventName:
    name: str


@dataclass(frozen=True)
class Boundary:
    action: Action


@dataclass(frozen=True)
class CorrectedTime:
    seconds: int
    precision: int = 0  # A `Precision`.


@dataclass(frozen=True)
class Location:
    """A place that the user gave. A region or a country has no point."""

    lat: float | None = None
    lon: float | None = None
    spot: str = ""
    town: str = ""
    region: str = ""
    country: str = ""

    @property
    def typed(self) -> tuple[str, ...]:
        return self.spot, self.town, self.region, self.country

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.spot or self.town or self.region, self.country]))

    @property
    def in_full(self) -> str:
        return ", ".join(filter(None, self.typed))


@dataclass(frozen=True)
class Details:
    """What the user said of one photo. None leaves it to the file. `turns` are clockwise."""

    caption: str | None = None
    tags: tuple[str, ...] = ()
    removed_tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    place: Location | None = None
    turns: int = 0


@dataclass(frozen=True)
class Home:
    """Where the user lived from the day that is its key, as YYYY-MM-DD, until the next one."""

    lat: float
    lon: float
    name: str


@dataclass(frozen=True)
class Profile:
    """What the user said about a person. `birthday` is YYYY-MM-DD or empty."""

    name: str = ""
    birthday: str = ""
    is_me: bool = False
    is_hidden: bool = False


@dataclass(frozen=True)
class FacePin:
    """`person` is a person's key, or empty for nobody."""

    person: str


@dataclass(frozen=True)
class Drive:
    """One of the library's folders was on this volume, while that was mounted at `mount`."""

    volume: str
    mount: str
    folder: str


def _album_2(old: Any) -> dict[str, Any]:
    return dict(old) | {"marks_spread": bool(old.get("marks"))}


def _album_3(old: Any) -> dict[str, Any]:
    """Where marks also reached look-alikes, the photos that they brought in stay, as if by hand."""
    album = dict(old)
    if album.pop("marks_spread", False) and album.get("steps"):
        album["edits"] = dict.fromkeys(album.get("ids", ()), True) | album.get("edits", {})
    return album


CHOICES = RecordSchema("setting", Choice, (lambda value: {"value": value},))
ALBUMS = RecordSchema("album", Album, (_album_2, _album_3))
IMPORTED_ALBUMS = RecordSchema("imported_album", ImportedAlbum)
AREAS = RecordSchema("area", Area)
LIKINGS = RecordSchema("liking", Liking)
HIDINGS = RecordSchema("hiding", Hiding)
DISMISSALS = RecordSchema("dismissal", Dismissal)
LESSONS = RecordSchema("lesson", Lesson)
ANCHORS = RecordSchema("anchor", ChosenAnchor)
THINGS = RecordSchema("thing", Thing)
EVENT_NAMES = RecordSchema("event_name", EventName, (lambda name: {"name": name},))
BOUNDARIES = RecordSchema(
    "boundary", Boundary, (lambda begins: {"action": "split" if begins else "join_if_first"},)
)
TIMES = RecordSchema("time", CorrectedTime, (lambda seconds: {"seconds": seconds},))
DETAILS = RecordSchema("details", Details)
HOMES = RecordSchema("home", Home)
PROFILES = RecordSchema("person", Profile)
FACE_PINS = RecordSchema("face", FacePin, (lambda person: {"person": person},))
NAME_PINS = RecordSchema("name_in_files", FacePin)
MERGES = RecordSchema("merged_person", FacePin)
FORMER_PEOPLE = RecordSchema("former_person", FormerName)
FORMER_AREAS = RecordSchema("former_area", FormerName)
DRIVES = RecordSchema("drive", Drive)
