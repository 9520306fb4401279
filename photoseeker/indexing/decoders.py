"""Helper processes that open the files, so that a crash or a hang costs only one photo."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import Any, Self, TypeVar

import psutil

from photoseeker.child import Child, ChildDied, Parent
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.formats import LeftOut, UnreadablePhoto
from photoseeker.photos.identity import FileChanged

Result = TypeVar("Result")
Task = tuple[Any, ...]
DECODE_SECONDS = 90
START_SECONDS = 120


class Cause(Enum):
    CONTENT = auto()
    # The system refused: permissions, or a drive that has just left.
    SYSTEM = auto()
    # It crashed, hung or was killed, which may or may not be this file's doing.
    DECODER = auto()
    # The file is no longer the one that was meant.
    CHANGE = auto()
    # Nothing is wrong with it, but it is not to be indexed.
    LEFT_OUT = auto()


@dataclass(frozen=True)
class Failure:
    reason: str
    cause: Cause


class _Decoder:
    def __init__(self) -> None:
        self.child = Child(__name__)
        self.waiting: deque[tuple[Callable[..., Any], Task]] = deque()
        self.has_started = False


class Decoders:
    """The processes start when first needed, and end with each `with` block."""

    def __init__(self, count: int = 0, seconds: float = DECODE_SECONDS) -> None:
        self._count = count or min(8, os.cpu_count() or 2)
        self._seconds = seconds
        self._decoders: dict[int, _Decoder] = {}

    def fewer(self, count: int) -> Self:
        return type(self)(count, self._seconds)

    def map(
        self, function: Callable[..., Result], tasks: Iterable[Task], ahead: int = 16
    ) -> Iterator[Result | Failure]:
        """Results in order, with a bounded number of tasks worked ahead."""
        numbered, order = enumerate(tasks), deque[int]()
        while True:
            for number, task in islice(numbered, max(ahead, 2 * self._count) - len(order)):
                order.append(number % self._count)
                self._send(order[-1], function, task)
            if not order:
                return
            yield self._receive(order.popleft())

    def _send(self, number: int, function: Callable[..., Any], task: Task) -> None:
        if number not in self._decoders:
            self._decoders[number] = _Decoder()
        self._decoders[number].waiting.append((function, task))
        self._decoders[number].child.send((function, task))

    def _receive(self, number: int) -> Any:
        decoder = self._decoders[number]
        try:
            decoder.has_started = decoder.has_started or decoder.child.receive(START_SECONDS)
            result = decoder.child.receive(self._seconds)
        except (ChildDied, TimeoutError) as error:
            self._decoders.pop(number).child.kill()
            if not decoder.has_started:
                raise PhotoSeekerError("The helper that reads photos could not start.") from None
            for function, task in list(decoder.waiting)[1:]:
                self._send(number, function, task)
            hung = f"the decoder gave no result within {self._seconds:g} seconds"
            crashed = "the decoder crashed on this file"
            return Failure(hung if isinstance(error, TimeoutError) else crashed, Cause.DECODER)
        decoder.waiting.popleft()
        if isinstance(result, Exception):
            raise result
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        while self._decoders:
            self._decoders.popitem()[1].child.kill()


def _cause_of(error: Exception) -> Cause:
    origin = error.__cause__ or error
    if isinstance(error, FileChanged):
        return Cause.CHANGE
    if isinstance(error, LeftOut):
        return Cause.LEFT_OUT
    if isinstance(origin, MemoryError):
        return Cause.DECODER
    return Cause.CONTENT if getattr(origin, "errno", None) is None else Cause.SYSTEM


def perform(function: Callable[..., Result], task: Task) -> Result | Failure | PhotoSeekerError:
    try:
        return function(*task)
    except UnreadablePhoto as error:
        return Failure(str(error), _cause_of(error))
    except PhotoSeekerError as error:  # A model, not the photo.
        return error
    except Exception as error:
        return Failure(f"cannot be read ({type(error).__name__}: {error})", _cause_of(error))


def serve() -> None:
    parent = Parent()
    parent.send(True)
    # The model's threads wait for each other, so one that is pushed aside stalls them all.
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    while True:
        parent.send(perform(*parent.inbox.get()))
