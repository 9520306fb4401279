"""What is known about one file."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum


class TimeSource(IntEnum):
    """Most trusted first. Libraries store the numbers."""

    SIDECAR = 10
    CORRECTED = 15
    EXIF = 20
    XMP = 30
    DIGITIZED = 40
    MAKER_NOTE = 42
    IPTC = 45
    EXPORT = 50
    NAME = 60
    GPS_CLOCK = 70
    SUPPLIED = 75
    ROUGH_NAME = 76
    FOLDER = 77
    UPLOADED = 78
    MODIFIED = 80
    FILE = 90


# A time from a name or a sidecar belongs to the path, so any photo there would have it.
OWN_TIMES = (
    TimeSource.EXIF,
    TimeSource.XMP,
    TimeSource.DIGITIZED,
    TimeSource.MAKER_NOTE,
    TimeSource.GPS_CLOCK,
)


class Precision(IntEnum):
    """A rougher date stands at noon of its first day. Libraries store the numbers."""

    SECOND = 0
    DAY = 1
    MONTH = 2
    YEAR = 3
    DECADE = 4


class Visibility(IntEnum):
    """What the program that a photo came from did with it. Libraries store the numbers."""

    SHOWN = 0
    ARCHIVED = 1
    HIDDEN = 2


@dataclass(frozen=True)
class Facts:
    photo_id: str
    width: int
    height: int
    taken: datetime
    time_source: TimeSource
    hour_is_known: bool = True
    offset_minutes: int | None = None
    lat: float | None = None
    lon: float | None = None
    camera: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    rating: int = 0
    is_screenshot: bool = False
    warning: str = ""
    # A name, and the centre of its face as fractions of the upright picture.
    named_faces: tuple[tuple[str, float, float], ...] = ()
    precision: Precision = Precision.SECOND
    # A video's length in seconds.
    duration: float | None = None
    people: tuple[str, ...] = ()
    albums: tuple[str, ...] = ()
    # The spot, town, region and country as someone typed them; any may be blank.
    typed_place: tuple[str, ...] = ()
    is_favourite: bool = False
    # None where no export or database has a record of the file.
    visibility: Visibility | None = None
    is_front_camera: bool = False
    is_scan: bool = False
    # A motion photo holds its own video. A Live Photo's is another file.
    holds_motion: bool = False
    # What a program that renames its files had it as.
    original_name: str = ""
    # Quarter turns clockwise that are still needed once it is decoded.
    turns: int = 0

    @property
    def taken_is_guess(self) -> bool:
        return self.time_source >= TimeSource.MODIFIED
