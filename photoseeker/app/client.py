"""The window's end of the worker: starts it, restarts it, and makes Stop stop."""

import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path

from photoseeker.app.messages import Cancel, Finished, Open, Pause, Request, Scan, Working
from photoseeker.child import Child, Ended

STOP_GRACE_SECONDS = 1.5
MOST_RESTARTS = 3
CRASHED = "The models stopped unexpectedly and were restarted. Please try again."


class WorkerClient:
    """`deliver` is called on a background thread. Any thread may call the methods."""

    def __init__(self, library: Path, deliver: Callable[[object], None]) -> None:
        self._library, self._deliver = library, deliver
        self._numbers = count(1)
        self._lock = threading.RLock()
        self._open: dict[int, Request] = {}
        self._child: Child | None = None
        self._generation = self._crashes = 0
        self._is_paused = self._is_closed = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def start(self) -> Child:
        with self._lock:
            if self._child is None:
                self._generation += 1
                generation = self._generation
                self._child = Child(
                    "photoseeker.app.worker", lambda m: self._receive(generation, m)
                )
                self._child.send(Open(self._library))
                if self._is_paused:
                    self._child.send(Pause(True))
            return self._child

    def _receive(self, generation: int, message: object) -> None:
        if generation != self._generation:
            return
        if isinstance(message, Ended):
            threading.Thread(target=self._after_crash, args=(generation,), daemon=True).start()
            return
        if isinstance(message, Finished):
            self._crashes = 0
            if self._open.pop(message.number, None) is None:
                return
        self._deliver(message)

    def _replace_child(self) -> list[Request]:
        """Returns the requests that the old one left unanswered."""
        with self._lock:
            child, self._child = self._child, None
            self._generation += 1
            unanswered = list(self._open.values())
            self._open.clear()
        if child:
            child.kill()
        return unanswered

    def _after_crash(self, generation: int) -> None:
        if generation != self._generation:
            return
        for request in self._replace_child():
            self._deliver(Finished(request.number, CRASHED))
        self._crashes += 1
        with self._lock:
            if self._crashes <= MOST_RESTARTS and not self._is_closed:
                self.start()
                return
        message = "Indexing keeps crashing and has been stopped; try Check Models in the Help menu."
        self._deliver(Working(None, message=message, is_error=True))

    def request(self, action: str, *arguments: object) -> int:
        request = Request(next(self._numbers), action, arguments)
        self._send_request(request)
        return request.number

    def _send_request(self, request: Request) -> None:
        with self._lock:
            if not self._is_closed:
                self._open[request.number] = request
                self.start().send(request)

    def scan(self, folders: tuple[Path, ...] = ()) -> None:
        self.start().send(Scan(folders))

    def pause(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        self.start().send(Pause(is_paused))

    def cancel(self, number: int) -> None:
        """A worker that is stuck inside native code is killed; indexing then resumes."""
        self.start().send(Cancel(number))
        timer = threading.Timer(STOP_GRACE_SECONDS, self._force_stop, (number,))
        timer.daemon = True
        timer.start()

    def _force_stop(self, number: int) -> None:
        if number not in self._open:
            return
        others = [request for request in self._replace_child() if request.number != number]
        self._deliver(Finished(number, was_cancelled=True))
        with self._lock:
            if not self._is_closed:
                self.start()
        for request in others:
            if request.action == "export_copies":  # Starting over would copy everything twice.
                self._deliver(Finished(request.number, "The export was stopped part of the way."))
            else:
                self._send_request(request)

    def close(self) -> None:
        """Everything is committed as it is made, so there is nothing to wait for."""
        self._is_closed = True
        self._replace_child()
