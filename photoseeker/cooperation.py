"""How work lets more urgent work go first, and notices that it was cancelled.

Under the worker's scheduler one task runs at a time, and others run only inside these calls.
Anywhere else they do nothing.
"""

import queue
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")
POLL_SECONDS = 0.1


class Runner(Protocol):
    def checkpoint(self) -> None: ...
    def unlocked(self) -> AbstractContextManager[None]: ...


_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def running_under(runner: Runner | None) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def uninterrupted() -> AbstractContextManager[None]:
    """Nothing else runs inside this block, whatever it calls."""
    return running_under(None)


def checkpoint() -> None:
    """Raises Cancelled if the work should stop."""
    if runner := _runner.get():
        runner.checkpoint()


@contextmanager
def unlocked() -> Iterator[None]:
    """For waiting on a disk, a server or a child. The block must not touch the library."""
    runner = _runner.get()
    with runner.unlocked() if runner else nullcontext(), running_under(None):
        yield


def take(inbox: "queue.Queue[Item]", seconds: float | None = None) -> Item:
    """The next item. Raises TimeoutError."""
    deadline = None if seconds is None else time.monotonic() + seconds
    while True:
        is_last_try = deadline is not None and time.monotonic() >= deadline
        try:
            with unlocked():
                return inbox.get(timeout=POLL_SECONDS)
        except queue.Empty:
            if is_last_try:
                raise TimeoutError from None
            checkpoint()
