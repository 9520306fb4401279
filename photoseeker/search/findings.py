"""What a step found out, as data. facts/sentences.py turns it into words."""

from dataclasses import dataclass
from typing import Literal

from photoseeker.events.clock import Rows
from photoseeker.library.user.records import Profile

What = Literal[
    "dates", "places", "photos", "times", "days", "trips", "months", "years", "hours", "duration",
    "ago", "countries", "regions", "towns", "people", "cameras", "whether", "weekdays", "kinds",
    "summary",
]  # fmt: skip
Extreme = Literal["most", "least"]
# The unit that each of those counts by.
UNITS = {"times": "stop", "days": "day", "trips": "trip", "months": "month", "years": "year"}


@dataclass(frozen=True, eq=False)
class Aggregate:
    """`what` of the photos in `rows`, which ascend; with `extreme`, the one with most or least.

    Something that only looks like the subject was left out on `fainter_days` other days, and
    `less_sure` photos were not counted.
    """

    what: What
    rows: Rows
    extreme: Extreme | None = None
    fainter_days: int = 0
    less_sure: int = 0


@dataclass(frozen=True, eq=False)
class Breakdown:
    """The photos in `rows`, counted for `each` day, month, year or trip."""

    rows: Rows
    each: str


@dataclass(frozen=True)
class Kinds:
    """The sorts of something that were seen, commonest first, and in how many photos each.

    In `unclear` more photos, the sort could not be told.
    """

    counts: tuple[tuple[str, int], ...]
    unclear: int = 0


@dataclass(frozen=True)
class Subjects:
    """What is photographed most, and in how many photos each."""

    counts: tuple[tuple[str, int], ...]


@dataclass(frozen=True, eq=False)
class Summary:
    """A trip, a day or a year: its photos, and what they show most."""

    rows: Rows
    subjects: tuple[str, ...]


@dataclass(frozen=True)
class HeadCount:
    """Who is in a number of `photos`, and in how many each. The most photographed come first."""

    counts: tuple[tuple[Profile, int], ...]
    photos: int
    extreme: Extreme | None = None


@dataclass(frozen=True)
class Identity:
    """Whom a clue picks out. There are several if it fits them equally."""

    people: tuple[Profile, ...]


@dataclass(frozen=True, eq=False)
class Occasion:
    title: str
    rows: Rows


@dataclass(frozen=True)
class Comparison:
    """The first visits to two things. `was_repeated` says that one of them had more."""

    by: Literal["gap", "order"]
    earlier: Occasion
    later: Occasion
    was_repeated: bool


@dataclass(frozen=True)
class Contest:
    """Two sets, of which the larger is asked for."""

    a: Occasion
    b: Occasion


@dataclass(frozen=True)
class Sighting:
    """One photo's answer. It `is_sure` if two ways of looking agree, or one is strong."""

    answer: str
    is_sure: bool


@dataclass(frozen=True)
class Sightings:
    """What was seen in each photo, best photo first."""

    each: tuple[Sighting, ...]
    has_one_answer: bool


@dataclass(frozen=True)
class Quotation:
    """Words that were read in a photo, with the `figure` asked for and any others of its sort."""

    words: str
    figure: str = ""
    other_figures: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unanswered:
    """Why there is no answer. `words` were read instead of those that were sought."""

    reason: Literal[
        "undated", "one_photo", "outside_library", "faces_off", "no_face_seen", "needs_model",
        "not_seen", "not_read", "no_kinds", "no_subjects",
    ]  # fmt: skip
    words: str = ""


Finding = (
    Aggregate | Breakdown | Kinds | Subjects | Summary | HeadCount | Identity | Comparison | Contest
    | Sightings | Quotation | Unanswered
)  # fmt: skip
