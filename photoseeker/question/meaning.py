"""A question as it was understood, before it becomes steps."""

from dataclasses import dataclass, field

from photoseeker.errors import PhotoSeekerError
from photoseeker.search.conditions.condition import Condition

DAY_PARTS = ("morning", "afternoon", "evening", "night")


@dataclass(frozen=True)
class InSet:
    """An album, a named event, or a set of the conversation."""

    name: str


@dataclass(frozen=True)
class Named:
    """A pet, thing or spot that the user named, from its example."""

    name: str
    region: tuple[float, ...] = ()
    is_place: bool = False


@dataclass(frozen=True)
class PublicEvent:
    question: str


# What a question asks of a photo apart from its looks. Only a `Condition` fits in a filter.
Demand = Condition | InSet | Named | PublicEvent


@dataclass(frozen=True)
class Look:
    """What the wanted photos show: any of `options`, all of `also`, and none of `without`."""

    options: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    unlike: str = ""


@dataclass(frozen=True)
class Clue:
    """`link` and `unit` are the reader's labels. One that `points_back` means the last answer."""

    text: str = ""
    conditions: tuple[Demand, ...] = ()
    link: str = "same"
    unit: str = "day"
    amount: float | None = None
    is_rough: bool = False
    unlike: str = ""
    points_back: bool = False
    also: str = ""  # A second clue to the same person or thing.


@dataclass(frozen=True)
class Meaning:
    """With `has_or`, one of the people or written phrases is enough. `album` is one to make."""

    look: Look = Look()
    conditions: tuple[Demand, ...] = ()
    # A photo is left out if it meets all the conditions of one of these.
    excluded: tuple[tuple[Demand, ...], ...] = ()
    clues: tuple[Clue, ...] = ()
    has_or: bool = False
    count: int = 0
    album: str = ""
    says_those: bool = False
    # The two things whose order, or the time between which, is asked for.
    compared: tuple[Clue, ...] = ()
    question: str = field(default="", compare=False)
    asks: str = "photos"
    about: str = "none"
    extreme: str = "none"
    intent: str = "search"
    order: str = "none"
    handful: str = ""  # "best" or "random", of the event that `order` picks.
    by: str = "photo"
    recurs: str = "none"
    language: str = field(default="en", compare=False)
    notes: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    unknown_places: tuple[str, ...] = ()
    # "Photos" is so usual a word that it leaves videos out, and counts for nothing else.
    wants_stills: bool = False
    # It points back, and there is nothing there.
    is_dangling: bool = False
    error: PhotoSeekerError | None = field(default=None, compare=False)

    @property
    def names_nothing(self) -> bool:
        parts = self.conditions, self.excluded, self.clues, self.compared
        return self.look == Look() and not any(parts)

    @property
    def rules_out(self) -> bool:
        by_clue = any(c.unlike or c.link in ("except", "never", "between") for c in self.clues)
        return bool(self.look.without or self.look.unlike or self.excluded or by_clue)
