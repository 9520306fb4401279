"""The changes that can be undone. The window keeps them in order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from photoseeker.app.requests.kinds import (
    Inquiry,
    LatestEdit,
    PutBack,
    Request,
    Value,
    Write,
    recorded,
)
from photoseeker.app.session.link import Link, OnEnd
from photoseeker.app.worker.messages import Finished
from photoseeker.library.user.journal import Snapshot


@dataclass(eq=False)
class Edit:
    """`after` is known once it has been undone."""

    words: str
    before: Snapshot
    after: Snapshot | None = None


@dataclass(frozen=True)
class Forgotten:
    """The window's own list of edits no longer holds. The library's may still have some."""


class History:
    """`changed` is given each new `Edit`. `altered` is given what any change replaced."""

    def __init__(
        self, link: Link, changed: Callable[[object], None], altered: Callable[[Snapshot], None]
    ) -> None:
        self._link = link
        self._changed = changed
        self._altered = altered
        self._under_way = list[int]()
        self._made = dict[int, Edit]()
        self.edits = 0
        self.latest = ""  # The key of the edit that a command has just made, until the next change.
        self._waiting: list[Callable[[], object]] = []

    @property
    def is_settled(self) -> bool:
        return not self._under_way

    def _send(
        self, request: Request[Any], then: Callable[[Any], object] | None, end: OnEnd | None
    ) -> int:
        def finish(ending: Finished) -> None:
            self._under_way.remove(ending.number)
            self._announce()
            (end or self._link.report)(ending)
            while self._waiting and self.is_settled:
                self._waiting.pop(0)()

        if not isinstance(request, Inquiry):  # Those that are edits come wrapped.
            self.latest = ""
        self._under_way.append(number := self._link.send(request, then, finish))
        return number

    def _announce(self) -> None:
        """In the order that the user made them, though a quick one may have finished first."""
        for number in sorted(self._made):
            if number <= min(self._under_way, default=number):
                self._changed(self._made.pop(number))

    def send(
        self,
        request: Request[Value],
        then: Callable[[Value], object] | None = None,
        end: OnEnd | None = None,
        holds_undo: bool = False,
    ) -> int:
        """As `Link.send`. One that `holds_undo` is no edit, but would write over an undo."""
        if not request.undo_text:
            return (self._send if holds_undo else self._link.send)(request, then, end)
        held: list[Any] = []

        def take(value: Any) -> None:
            """A write's reply waits for its edit, which whoever hears of it may offer to undo."""
            if not isinstance(value, Snapshot):
                held.append(value)
            elif value:
                self.edits += 1
                self._made[number] = Edit(request.undo_text, value)
                self._announce()
                self._altered(Snapshot(value.notes))  # An answer comes by itself.
            if then and held and (isinstance(value, Snapshot) or not isinstance(request, Write)):
                then(held.pop())

        number = self._send(recorded(request), take, end)
        return number

    def follow(self, edit: Snapshot, is_undone: bool) -> None:
        """A command in the chat has made that edit, or has taken it back."""
        self.latest = "" if is_undone else edit.key
        self._changed(Forgotten() if is_undone else Edit(edit.words, edit))
        self._altered(edit)

    def undo_stored(self, tell: Callable[[str], object]) -> None:
        """The latest edit that the window does not hold, such as one from before a restart."""

        def take(edit: Snapshot | None) -> None:
            tell(edit.words if edit else "")
            if edit:
                self.forget()
                self._send(PutBack(edit), self._altered, None)

        self._send(LatestEdit(), take, None)

    def when_settled(self, action: Callable[[], object]) -> None:
        """Undo, pressed right after a change, must wait for it and not take the one before."""
        if self.is_settled:
            action()
        else:
            self._waiting.append(action)

    def undo(self, edit: Edit) -> None:
        def take(replaced: Snapshot) -> None:
            edit.after = replaced
            self._altered(replaced)

        self._send(PutBack(edit.before), take, None)

    def redo(self, edit: Edit) -> None:
        def take(replaced: Snapshot) -> None:
            edit.before = replace(edit.before, key=replaced.key)
            self._altered(replaced)

        if edit.after:
            self._send(PutBack(edit.after), take, None)

    def forget(self) -> None:
        self.when_settled(lambda: self._changed(Forgotten()))
