"""The typed steps. Each reads named sets and writes the one called `name`.

The first line of each docstring is also what the language model is told about the step.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Level = Literal["stop", "day", "trip"]
DayPart = Literal["morning", "afternoon", "evening", "night"]
Extent = Literal["stop", "day", "trip", "month", "year", "place", "all", DayPart]
Season = Literal["spring", "summer", "autumn", "winter"]


def _set(**options: Any) -> Any:
    """A field that holds the name of a set."""
    return field(metadata={"is_set": True}, **options)


@dataclass(frozen=True)
class Step:
    name: str


@dataclass(frozen=True)
class Search(Step):
    """All photos that show `text` (or any of `alternatives`), `also` and not `without`.

    `unlike` is a look to contrast with; `photos` is a set of examples.
    """

    text: str = ""
    within: str | None = _set(default=None)
    alternatives: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    unlike: str = ""
    photos: str | None = _set(default=None)


@dataclass(frozen=True)
class Anchor(Step):
    """The one moment that shows `clue`. Use it for what dates the answer but is not in it.

    `photo_id` is the user's own choice.
    """

    clue: str
    unlike: str = ""
    within: str | None = _set(default=None)
    photo_id: str = field(default="", metadata={"is_manual": True})


@dataclass(frozen=True)
class DateRange:
    """Inclusive. YYYY-MM-DD, or MM-DD for every year."""

    start: str
    end: str


@dataclass(frozen=True)
class Filter(Step):
    """Photos of `within` (or all) that meet every condition given; dates are YYYY-MM-DD.

    `hours` is [from, until) and may pass midnight. Monday is weekday 0. `words` are written in
    the photo, and all of `people` are in it.
    """

    within: str | None = _set(default=None)
    dates: tuple[DateRange, ...] = ()
    place: str = ""
    near_km: int = 0
    season: Season | None = None
    weekdays: tuple[int, ...] = ()
    hours: tuple[float, ...] = ()
    folder: str = ""
    camera: str = ""
    keyword: str = ""
    min_rating: int = 0
    screenshots: bool | None = None
    words: str = ""
    people: tuple[str, ...] = ()
    nobody_else: bool = False


@dataclass(frozen=True)
class Expand(Step):
    """Widens `source` to its stop, day or trip; `shift` 1 is the next one, -1 the one before.

    `span` covers that many in a row. `side` keeps only what came before or after the source.
    """

    source: str = _set()
    to: Extent = "day"
    shift: int = 0
    span: int = 1
    side: Literal["before", "after"] | None = None


@dataclass(frozen=True)
class Between(Step):
    """Everything taken between sets `a` and `b`; `inclusive` keeps their own days."""

    a: str = _set()
    b: str = _set()
    by: Literal["photo", Level] = "day"
    inclusive: bool = False


@dataclass(frozen=True)
class Pick(Step):
    """The `n`-th photo, stop, day or trip of `source`: 1 is the first, -1 the last."""

    source: str = _set()
    n: int = 1
    by: Literal["photo", Level] = "photo"
    count: int = 1


@dataclass(frozen=True)
class Combine(Step):
    """The union, intersection or difference of sets `a` and `b`."""

    op: Literal["union", "intersection", "difference"]
    a: str = _set()
    b: str = _set()


@dataclass(frozen=True)
class Metadata(Step):
    """`source` again, with when and where it was taken."""

    source: str = _set()


@dataclass(frozen=True)
class View(Step):
    """Shows you up to 20 photos of `source`."""

    source: str = _set()


@dataclass(frozen=True)
class Verify(Step):
    """Photos of `source` for which `statement`, a short description, holds on a closer look."""

    source: str = _set()
    statement: str = ""


@dataclass(frozen=True)
class Same(Step):
    """Other photos of the very object, pet, person or spot that is in `source`.

    `region` is left, top, right and bottom as fractions. `crops` also looks for it small.
    """

    source: str = _set()
    within: str | None = _set(default=None)
    of: Literal["thing", "person"] = "thing"
    region: tuple[float, ...] = field(default=(), metadata={"is_manual": True})
    crops: bool = field(default=True, metadata={"is_manual": True})


@dataclass(frozen=True)
class Match(Step):
    """Photos of `a` and `b` that show one and the same thing on a different stop, day or trip."""

    a: str = _set()
    b: str = _set()
    differing: Literal[Level, "light"] = "trip"


@dataclass(frozen=True)
class Web(Step):
    """Looks up a public event or fact; the set is the photos from its `date` or its `place`."""

    question: str
    use: Literal["date", "place", "fact"] = "date"


@dataclass(frozen=True)
class Identify(Step):
    """Answers `question` about what the first photo of `source` shows.

    With `stays_here` the question is about someone, and nothing is looked up.
    """

    source: str = _set()
    question: str = "What is this?"
    stays_here: bool = field(default=False, metadata={"is_manual": True})


STEP_TYPES: dict[str, type[Step]] = {
    kind.__name__.lower(): kind
    for kind in (
        Search, Anchor, Filter, Expand, Between, Pick, Combine, Metadata, View, Verify, Same, Match,
        Web, Identify,
    )
}  # fmt: skip
