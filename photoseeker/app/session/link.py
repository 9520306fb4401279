"""Sends requests, and gives each reply to whoever is waiting for it."""

from collections.abc import Callable
from typing import Any, Protocol

from photoseeker.app.requests.kinds import Request, Value
from photoseeker.app.worker.messages import Finished, Reply

OnEnd = Callable[[Finished], object]


class Transport(Protocol):
    def request(self, request: Request[Any]) -> int: ...
    def cancel(self, number: int) -> None: ...
    def pause(self, is_paused: bool) -> None: ...


class Link:
    """An error that nobody is waiting for goes to `failed`."""

    def __init__(self, transport: Transport, failed: OnEnd) -> None:
        self.transport, self._failed = transport, failed
        self._waiting: dict[int, tuple[Callable[[Any], object] | None, OnEnd | None]] = {}

    def send(
        self,
        request: Request[Value],
        then: Callable[[Value], object] | None = None,
        end: OnEnd | None = None,
    ) -> int:
        number = self.transport.request(request)
        self._waiting[number] = then, end
        return number

    def drop(self, number: int) -> None:
        """For a request whose reply would now be stale."""
        if self._waiting.pop(number, None):
            self.transport.cancel(number)

    def receive(self, message: Reply | Finished) -> None:
        if message.number not in self._waiting:
            return
        then, end = self._waiting[message.number]
        if isinstance(message, Reply):
            if then:
                then(message.value)
            return
        del self._waiting[message.number]
        (end or self.report)(message)

    def report(self, ending: Finished) -> None:
        if ending.error:
            self._failed(ending)
