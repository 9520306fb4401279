"""What a look-up found, as plain data. Importing this loads nothing heavy."""

from dataclasses import dataclass

from photoseeker.errors import PhotoSeekerError


class LookupFailed(PhotoSeekerError):
    """A server gave no usable reply; the plan goes on without."""


@dataclass(frozen=True)
class Source:
    title: str
    url: str
    snippet: str = ""
    credit: str = ""


@dataclass(frozen=True)
class Region:
    """`box` is left, top, right and bottom as fractions."""

    box: tuple[float, ...]
    description: str


@dataclass(frozen=True)
class Lookup:
    """`sent` is every query that left the app. `evidence` is the best sentences read."""

    answer: str = ""
    sent: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    evidence: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    regions: tuple[Region, ...] = ()
    sub_questions: tuple[str, ...] = ()
    preview: str = ""  # A small JPEG of the photo that `regions` lie on, in hexadecimal.
