"""What a planner gives back."""

from dataclasses import dataclass

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.command import Command
from photoseeker.search.plan import AnswerType, Plan
from photoseeker.search.steps import Identify, Web

NOTHING_NAMED = (
    "I did not understand what to look for; name something in the photos, a date or a place."
)


class NotUnderstood(PhotoSeekerError):
    """The built-in planner has no plan, and says why."""


@dataclass(frozen=True)
class Order:
    """A command, and which photos of its draft's answer it is for.

    One that `points_back` has no plan, and means those on show. `positions` count from 1, or from
    -1 at the end. `how_many` is 1 for "it", 3 for "those three", and 0 where it is not said.
    """

    command: Command
    points_back: bool = False
    positions: tuple[int, ...] = ()
    how_many: int = 0


@dataclass(frozen=True)
class Draft:
    """One reading. `cost` is how unlikely it is; `unused` are the words that it leaves out.

    One that is no search has only a `reply`, or an `order` to carry out.
    """

    plan: Plan
    answer_type: AnswerType = "photos"
    cost: float = 0.0
    unused: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    is_unsure: bool = False
    # Shown even beside a reading that is sure, as an album with the same name is.
    is_offered: bool = False
    is_foreign: bool = False
    counted: str = "photo"
    reply: str = ""
    order: Order | None = None
    unknown_places: tuple[str, ...] = ()
    could_look_up: bool = False

    @property
    def is_search(self) -> bool:
        return not (self.reply or self.order)

    @property
    def sends_query(self) -> bool:
        return any(isinstance(step, Web | Identify) for step in self.plan.steps)
