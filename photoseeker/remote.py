"""An object that lives in a child process, so that its crash or its imports stop nobody else.

Calls are served one at a time. One that its caller gives up is told to stop, and the object stays.
"""

import queue
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from photoseeker.child import Child, ChildDied, Ended, Parent
from photoseeker.cooperation import running_under, take, unlocked
from photoseeker.errors import Cancelled

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Call:
    number: int
    method: str
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class _GivenUp:
    number: int


@dataclass(frozen=True)
class _Result:
    """A method that returns an iterator sends each item, and then a last result."""

    number: int
    value: Any = None
    is_last: bool = True


class Remote:
    """`make(*arguments)` runs in the child. If it fails, every call raises its error."""

    def __init__(self, make: Callable[..., object], *arguments: object) -> None:
        self._numbers, self._has_ended = count(), False
        self._waiting: dict[int, queue.Queue[_Result | Ended]] = {}
        self._child = Child(__name__, self._deliver)
        self._child.send((make, arguments))

    @property
    def pid(self) -> int:
        return self._child.pid

    def _deliver(self, message: _Result | Ended) -> None:
        if isinstance(message, Ended):
            self._has_ended = True
        for number, inbox in list(self._waiting.items()):
            if isinstance(message, Ended) or message.number == number:
                inbox.put(message)

    def _results(self, method: str, arguments: tuple[object, ...]) -> Iterator[_Result]:
        number, is_over = next(self._numbers), False
        inbox = self._waiting[number] = queue.Queue()
        try:
            if self._has_ended:
                raise ChildDied
            with unlocked():
                self._child.send(_Call(number, method, arguments))
            while not is_over:
                if isinstance(result := take(inbox), Ended):
                    raise ChildDied
                is_over = result.is_last
                if isinstance(result.value, Exception):
                    raise result.value
                yield result
        finally:
            del self._waiting[number]
            if not is_over:
                self._child.send(_GivenUp(number))

    def call(self, method: str, *arguments: object) -> Any:
        """Raises ChildDied, or what the method raised."""
        (result,) = self._results(method, arguments)
        return result.value

    def attribute(self, name: str) -> Any:
        return self.call("__getattribute__", name)

    def stream(self, method: str, *arguments: object) -> Iterator[Any]:
        return (result.value for result in self._results(method, arguments) if not result.is_last)

    def last_words(self) -> str:
        """Closes it, and gives what it last printed."""
        return self._child.last_words()

    def close(self) -> None:
        self._child.kill()


def in_child(work: Callable[..., Iterator[Item]], *arguments: object) -> Iterator[Item]:
    """Runs a generator in a process of its own, which ends when this one does."""
    with closing(Remote(work, *arguments)) as remote:
        yield from remote.stream("__iter__")


@dataclass(frozen=True)
class _CallRunner:
    number: int
    given_up: set[int]

    def checkpoint(self) -> None:
        if self.number in self.given_up:
            raise Cancelled

    def unlocked(self) -> AbstractContextManager[None]:
        return nullcontext()


def _portable(error: Exception) -> Exception:
    """Unpickling a library's own error would import that library into the parent."""
    if type(error).__module__.partition(".")[0] in ("photoseeker", "builtins"):
        return error
    traceback.print_exception(error)
    return RuntimeError(repr(error))


def serve() -> None:
    given_up: set[int] = set()
    parent = Parent(lambda m: given_up.add(m.number) if isinstance(m, _GivenUp) else None)
    make, arguments = parent.inbox.get()
    try:
        target = make(*arguments)
    except Exception as error:
        target = error
    while True:
        if isinstance(call := parent.inbox.get(), _GivenUp):
            given_up.discard(call.number)
            continue
        try:
            if isinstance(target, Exception):
                raise target
            with running_under(runner := _CallRunner(call.number, given_up)):
                runner.checkpoint()
                value = getattr(target, call.method)(*call.arguments)
                for item in value if isinstance(value, Iterator) else ():
                    parent.send(_Result(call.number, item, is_last=False))
                    runner.checkpoint()
            parent.send(_Result(call.number, None if isinstance(value, Iterator) else value))
        except Exception as error:
            parent.send(_Result(call.number, _portable(error)))
