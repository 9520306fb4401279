"""The kinds of request, which tell the scheduler when each may run, and how one is undone."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from photoseeker.cooperation import checkpoint, uninterrupted
from photoseeker.errors import Cancelled, PhotoSeekerError
from photoseeker.library.user.journal import Snapshot, recording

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

    def serve(self, app: Application, reply: Callable[[Value], None]) -> None:
        raise NotImplementedError


class _Single(Request[Value]):
    def run(self, app: Application) -> Value:
        raise NotImplementedError

    def serve(self, app: Application, reply: Callable[[Value], None]) -> None:
        reply(app.library.with_repair(lambda: self.run(app)))


class Read(_Single[Value]):
    """Quick, and needs no model. It sees every write that was sent before it."""

    urgency = Urgency.READ


class Write(_Single[Value]):
    """Quick, in the order sent, and never cancelled."""

    urgency = Urgency.WRITE


class Inquiry(Request[Value]):
    """Uses the models while the user waits. `reply` is for news from inside a step."""

    urgency, lane = Urgency.INQUIRY, "inquiry"

    def run(self, app: Application, reply: Callable[[Value], None]) -> Iterator[Value]:
        raise NotImplementedError

    def serve(self, app: Application, reply: Callable[[Value], None]) -> None:
        for value in self.run(app, reply):
            reply(value)
            checkpoint()


class Job(Request[Value]):
    """Long work, which everything else goes ahead of."""

    urgency = Urgency.JOB

    def run(self, app: Application) -> Iterator[Value]:
        raise NotImplementedError

    def serve(self, app: Application, reply: Callable[[Value], None]) -> None:
        work = self.run(app)
        try:
            for value in work:
                reply(value)
                checkpoint()
        finally:
            if isinstance(work, Generator):  # It has cleaned up by the time that its end is told.
                work.close()


@dataclass(frozen=True)
class _Recorded(Request[Any]):
    inner: Request[Any]

    def serve(self, app: Application, reply: Callable[[Any], None]) -> None:
        with recording() as earlier:
            try:
                self.inner.serve(app, reply)
            except (Cancelled, PhotoSeekerError):  # Half a correction could never be undone.
                with uninterrupted(), recording(), suppress(PhotoSeekerError):
                    if earlier:
                        app.library.user.put_back(earlier)
                raise
        with uninterrupted(), suppress(PhotoSeekerError):  # The edit itself is made.
            earlier = app.library.user.undo_log.add(self.inner.undo_text, earlier)
        reply(earlier)


class _RecordedWrite(_Recorded):
    urgency = Urgency.WRITE


class _RecordedInquiry(_Recorded):
    urgency, lane = Inquiry.urgency, Inquiry.lane


def recorded(request: Request[Any]) -> Request[Any]:
    """Its replies are followed by a `Snapshot`."""
    return (_RecordedWrite if isinstance(request, Write) else _RecordedInquiry)(request)


@dataclass(frozen=True)
class PutBack(Write[Snapshot]):
    """Puts back what a request replaced. Replies with what would take this back in turn."""

    earlier: Snapshot

    def run(self, app: Application) -> Snapshot:
        return app.put_back(self.earlier)


@dataclass(frozen=True)
class LatestEdit(Write[Snapshot | None]):
    """From the undo log, which outlasts a restart. As a write, it waits for earlier undoings."""

    def run(self, app: Application) -> Snapshot | None:
        return app.library.user.undo_log.latest()
