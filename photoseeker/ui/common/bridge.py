"""The worker's messages as callbacks on the window's thread."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from photoseeker.app.client import WorkerClient
from photoseeker.app.messages import Finished, LibraryState, Reply, Working

OnValue = Callable[[Any], object]
OnEnd = Callable[[Finished], object]


class Bridge(QObject):
    working = Signal(Working)
    state_changed = Signal(LibraryState)
    failed = Signal(str)
    _arrived = Signal(object)

    def __init__(self, library: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.client = WorkerClient(library, self._arrived.emit)
        self._waiting: dict[int, tuple[QObject, OnValue | None, OnEnd | None]] = {}
        self._arrived.connect(self._dispatch, Qt.ConnectionType.QueuedConnection)

    def call(
        self,
        owner: QObject,
        action: str,
        *arguments: object,
        then: OnValue | None = None,
        end: OnEnd | None = None,
    ) -> int:
        """Replies are dropped once `owner` is gone. Without `end`, errors go to `failed`."""
        number = self.client.request(action, *arguments)
        self._waiting[number] = owner, then, end
        return number

    def forget(self, number: int) -> None:
        """For a request whose reply would now be stale."""
        self._waiting.pop(number, None)

    def _dispatch(self, message: object) -> None:
        if isinstance(message, Working):
            self.working.emit(message)
        elif isinstance(message, LibraryState):
            self.state_changed.emit(message)
        elif isinstance(message, Reply | Finished) and message.number in self._waiting:
            owner, then, end = self._waiting[message.number]
            if isinstance(message, Finished):
                del self._waiting[message.number]
                if end and isValid(owner):
                    end(message)
                elif message.error:
                    self.failed.emit(message.error)
            elif then and isValid(owner):
                then(message.value)
