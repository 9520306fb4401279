"""The window's end of the worker: starts it, and starts another if it crashes or hangs."""

import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from photoseeker.app.requests.kinds import Request, Urgency
from photoseeker.app.requests.library import IsOn
from photoseeker.app.worker.messages import Cancel, Finished, Numbered, Open, Pause, Reply, Working
from photoseeker.child import Child, Ended

# A worker that answers nothing for this long after a Stop is stuck in native code.
HUNG_SECONDS = 30.0
MOST_RESTARTS = 3
CRASHED = "The models stopped unexpectedly and were restarted. Please try again."


class WorkerClient:
    """`deliver` may be called on any thread, and any thread may call the methods."""

    def __init__(self, library: Path, deliver: Callable[[object], None]) -> None:
        self._library, self._deliver = library, deliver
        self._numbers = count(1)
        self._lock = threading.RLock()
        self._open: dict[int, Numbered] = {}
        self._child: Child | None = None
        self._generation = self._crashes = 0
        self._is_paused = self._is_closed = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def start(self) -> None:
        with self._lock:
            if self._child is None and not self._is_closed:
                generation = self._generation = self._generation + 1
                module = "photoseeker.app.worker.serving"
                self._child = Child(module, lambda message: self._receive(generation, message))
                self._child.send(Open(self._library))
                if self._is_paused:
                    self._child.send(Pause(True))

    def _send(self, message: Numbered | Cancel | Pause) -> None:
        with self._lock:
            self.start()
            if self._child:
                if isinstance(message, Numbered):
                    self._open[message.number] = message
                self._child.send(message)

    def _receive(self, generation: int, message: object) -> None:
        if generation != self._generation:
            return
        if isinstance(message, Ended):
            threading.Thread(target=self._after_crash, args=(generation,), daemon=True).start()
            return
        if isinstance(message, Finished):
            self._crashes = 0
            is_wanted = self._open.pop(message.number, None) is not None
        else:
            is_wanted = not isinstance(message, Reply) or message.number in self._open
        if is_wanted:
            self._deliver(message)

    def _end_child(self) -> list[Numbered]:
        """Returns the requests that it left unanswered."""
        with self._lock:
            child, self._child = self._child, None
            self._generation += 1
            unanswered = list(self._open.values())
            self._open.clear()
        if child:
            child.kill()
        return unanswered

    def _replace_child(self, is_repeated: Callable[[Request[Any]], bool]) -> None:
        for message in self._end_child():
            if is_repeated(message.request):
                self._send(message)
            else:
                self._deliver(Finished(message.number, CRASHED))

    def _after_crash(self, generation: int) -> None:
        if generation != self._generation:
            return
        self._crashes += 1
        may_restart = self._crashes <= MOST_RESTARTS
        self._replace_child(lambda request: may_restart and request.outlives_crash)
        if may_restart:
            self.start()
            return
        message = "Indexing keeps crashing and has been stopped; the Help menu can check why."
        self._deliver(Working(None, message=message, is_error=True))

    def _if_hung(self, probe: int) -> None:
        if probe in self._open:
            # An export that started over would copy everything twice.
            self._replace_child(lambda request: request.urgency is not Urgency.JOB)

    def request(self, request: Request[Any]) -> int:
        self._send(message := Numbered(next(self._numbers), request))
        return message.number

    def pause(self, is_paused: bool) -> None:
        self._send(Pause(is_paused))
        self._is_paused = is_paused

    def cancel(self, number: int) -> None:
        """It ends at once for the window, and in the worker at its next checkpoint."""
        if not (message := self._open.pop(number, None)):
            return
        self._send(Cancel(number))
        self._deliver(Finished(number, was_cancelled=True))
        if message.request.urgency is Urgency.INQUIRY:
            timer = threading.Timer(HUNG_SECONDS, self._if_hung, (self.request(IsOn("text")),))
            timer.daemon = True
            timer.start()

    def close(self) -> None:
        """Everything is committed as it is made, so there is nothing to wait for."""
        self._is_closed = True
        self._end_child()
