"""What a look-up found, as plain data. Importing this loads nothing heavy."""

from dataclasses import dataclass
from typing import Literal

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
class Query:
    """Words for another machine, which leave only once the user has seen them and agreed.

    `subject` is what they are to find out, and stays the same when the user edits the `text`.
    """

    service: str
    subject: str
    text: str
    state: Literal["waiting", "agreed", "declined"] = "waiting"

    def is_same_as(self, other: "Query") -> bool:
        return (self.service, self.subject) == (other.service, other.subject)


@dataclass(frozen=True)
class Lookup:
    """`sent` is every query that left the app, and `queries` those that the user had to decide on.

    `evidence` is the best sentences read. With no model to write one, the `answer` `is_passage`.
    """

    answer: str = ""
    sent: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    evidence: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    regions: tuple[Region, ...] = ()
    sub_questions: tuple[str, ...] = ()
    preview: str = ""  # A small JPEG of the photo that `regions` lie on, in hexadecimal.
    queries: tuple[Query, ...] = ()
    is_passage: bool = False

    @property
    def was_held_back(self) -> bool:
        return any(query.state != "agreed" for query in self.queries)
