"""Keeping what a request replaced, and putting that back."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from photoseeker.app.requests.kinds import Inquiry, Request, Urgency, Write
from photoseeker.cooperation import uninterrupted
from photoseeker.errors import Cancelled, PhotoSeekerError
from photoseeker.library.user.journal import Snapshot, recording

if TYPE_CHECKING:
    from photoseeker.app.application import Application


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
    """Replies with what would take this back in turn."""

    earlier: Snapshot

    def run(self, app: Application) -> Snapshot:
        return app.put_back(self.earlier)
