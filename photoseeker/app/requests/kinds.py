"""The kinds of request. A request's kind tells the scheduler when it may run."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from photoseeker.cooperation import checkpoint

if TYPE_CHECKING:
    from photoseeker.app.application import Application

Value = TypeVar("Value")
SCAN_LANE, IDLE_LANE = "scan", "idle"


class Urgency(IntEnum):
    """Most urgent first."""

    WRITE = 0
    READ = 1
    INQUIRY = 2
    JOB = 3


class Request(Generic[Value]):
    """Gets replies of the type `Value`, and then ends."""

    urgency: ClassVar[Urgency]
    # Requests of one lane run one after another.
    lane: ClassVar[str] = ""
    # It would slow a question down, so it stands still while there is one.
    is_heavy: ClassVar[bool] = False
    # It is sent again to the next worker if this one crashes first.
    outlives_crash: ClassVar[bool] = False

    @property
    def undo_text(self) -> str:
        """What follows "Undo", if it can be undone."""
        return ""

    def serve(self, app: "Application", reply: Callable[[Value], None]) -> None:
        raise NotImplementedError


class _Single(Request[Value]):
    def run(self, app: "Application") -> Value:
        raise NotImplementedError

    def serve(self, app: "Application", reply: Callable[[Value], None]) -> None:
        reply(app.library.mending(lambda: self.run(app)))


class Read(_Single[Value]):
    """Quick, and needs no model. It sees every write that was sent before it."""

    urgency = Urgency.READ


class Write(_Single[Value]):
    """Quick, in the order sent, and never cancelled."""

    urgency = Urgency.WRITE


class Inquiry(Request[Value]):
    """Uses the models while the user waits. `reply` is for news from inside a step."""

    urgency, lane = Urgency.INQUIRY, "inquiry"

    def run(self, app: "Application", reply: Callable[[Value], None]) -> Iterator[Value]:
        raise NotImplementedError

    def serve(self, app: "Application", reply: Callable[[Value], None]) -> None:
        for value in self.run(app, reply):
            reply(value)
            checkpoint()


class Job(Request[Value]):
    """Long work, which everything else goes ahead of."""

    urgency = Urgency.JOB

    def run(self, app: "Application") -> Iterator[Value]:
        raise NotImplementedError

    def serve(self, app: "Application", reply: Callable[[Value], None]) -> None:
        for value in self.run(app):
            reply(value)
            checkpoint()
