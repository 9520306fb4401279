"""A question as it was understood, before it becomes steps."""

from dataclasses import dataclass, field, replace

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

    @property
    def with_subject(self) -> "Look":
        """Where there is no subject for `also` to be about, the first of those is one."""
        return self if self.options else replace(self, options=self.also[:1], also=self.also[1:])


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
class Drop:
    """A part of the thread that is to go: its kind of phrase, its words and its conditions."""

    kind: str
    text: str
    conditions: tuple[Demand, ...] = ()


@dataclass(frozen=True)
class Meaning:
    """What one turn says. The fields from `asks` to `language` are the reader's labels.

    With `has_or`, one of the people or written phrases is enough. A command gives its `values` to
    the photos at its `positions`.
    """

    look: Look = Look()
    conditions: tuple[Demand, ...] = ()
    # A photo is left out if it meets all the conditions of one of these.
    excluded: tuple[tuple[Demand, ...], ...] = ()
    clues: tuple[Clue, ...] = ()
    has_or: bool = False
    count: int = 0
    values: tuple[str, ...] = ()
    positions: tuple[int, ...] = ()
    how_many: int = 0
    dropped: tuple[Drop, ...] = ()
    fewer: tuple[str, ...] = ()
    leaves_out_last: bool = False
    # The two things whose order, sizes or distance in time is asked for.
    compared: tuple[Clue, ...] = ()
    question: str = field(default="", compare=False)
    asks: str = "photos"
    about: str = "none"
    extreme: str = "none"
    intent: str = "search"
    does: str = "nothing"
    order: str = "none"
    pick: str = "none"
    by: str = "photo"
    each: str = "none"
    recurs: str = "none"
    language: str = field(default="en", compare=False)
    notes: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    unknown_places: tuple[str, ...] = ()
    # "Photos" is so usual a word that it leaves videos out, and counts for nothing else.
    wants_stills: bool = False
    # It names a public event, which outside knowledge could date if it were on.
    could_look_up: bool = False
    # It points back, and there is nothing there.
    is_dangling: bool = False
    error: PhotoSeekerError | None = field(default=None, compare=False)

    @property
    def names_nothing(self) -> bool:
        parts = self.conditions, self.excluded, self.clues, self.compared
        return self.look == Look() and not any(parts)

    @property
    def picks(self) -> bool:
        """Whether it wants only some of what it finds."""
        is_of_each = self.each != "none" and self.asks == "photos"
        return bool(self.count) or is_of_each or (self.order, self.pick) != ("none", "none")

    @property
    def pointer(self) -> Clue | None:
        return next((clue for clue in self.clues if clue.points_back), None)

    @property
    def rules_out(self) -> bool:
        by_clue = any(c.unlike or c.link in ("except", "never", "between") for c in self.clues)
        in_chat = self.dropped or self.fewer or self.leaves_out_last
        return bool(self.look.without or self.look.unlike or self.excluded or by_clue or in_chat)
