"""Joins the session to Qt: the worker's messages arrive on the window's thread, as signals."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from photoseeker.app.requests.kinds import Request, Value
from photoseeker.app.session.chat import Chat, Turn
from photoseeker.app.session.explore_state import ExploreState
from photoseeker.app.session.gallery import Gallery, Selection
from photoseeker.app.session.link import OnEnd
from photoseeker.app.session.session import Notice, Session
from photoseeker.app.session.sidebar_state import SidebarState
from photoseeker.app.session.undo_history import Edit, Forgotten
from photoseeker.app.worker.client import WorkerClient
from photoseeker.app.worker.messages import Finished, LibraryState, Working
from photoseeker.library.user.journal import Snapshot


class Bridge(QObject):
    working = Signal(Working)
    state_changed = Signal(LibraryState)
    noticed = Signal(Notice)
    gallery_changed = Signal(Gallery)
    sidebar_changed = Signal(SidebarState)
    explore_changed = Signal(ExploreState)
    chat_changed = Signal(Chat)
    turn_changed = Signal(Turn)
    selection_changed = Signal(Selection)
    altered = Signal(Snapshot)
    edited = Signal(Edit)
    forgotten = Signal(Forgotten)
    _arrived = Signal(object)

    def __init__(self, library: Path, parent: QObject) -> None:
        super().__init__(parent)
        signals = {
            Working: self.working,
            LibraryState: self.state_changed,
            Notice: self.noticed,
            Gallery: self.gallery_changed,
            SidebarState: self.sidebar_changed,
            ExploreState: self.explore_changed,
            Chat: self.chat_changed,
            Turn: self.turn_changed,
            Selection: self.selection_changed,
            Snapshot: self.altered,
            Edit: self.edited,
            Forgotten: self.forgotten,
        }
        self.client = WorkerClient(library, self._arrived.emit)
        self.session = Session(self.client, lambda part: signals[type(part)].emit(part))
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def _receive(self, message: object) -> None:
        self.session.receive(message)

    def call(
        self,
        owner: QObject,
        request: Request[Value],
        then: Callable[[Value], object] | None = None,
        end: OnEnd | None = None,
    ) -> int:
        """For a dialog's own needs."""
        return self.session.link.send(
            request, lambda v: then and isValid(owner) and then(v), self.ending(owner, end)
        )

    def ending(self, owner: QObject, end: OnEnd | None) -> OnEnd:
        """Once `owner` is gone, only an error is still shown."""

        def on_end(ending: Finished) -> None:
            if end and isValid(owner):
                end(ending)
            else:
                self.session.link.report(ending)

        return on_end
