"""Decides which task runs.

Each task has a thread, so that it can wait anywhere, however deep in a plan. Only one runs at a
time, so nothing that they share needs a lock. See `photoseeker.cooperation` for their side.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from photoseeker.app.requests.kinds import Urgency
from photoseeker.cooperation import running_under
from photoseeker.errors import Cancelled


@dataclass(eq=False)
class Task:
    """`work` always runs, so that it can report; one cancelled early stops at a checkpoint."""

    work: Callable[[], None]
    urgency: Urgency
    lane: str = ""
    is_heavy: bool = False
    is_cancelled: bool = False
    is_held: bool = False
    _seconds: float = field(default=0.0, init=False)
    _is_ready: bool = field(default=True, init=False)
    _ran_at: float = field(default=0.0, init=False)

    def running_time(self) -> float:
        """How long it has had the turn. For the task itself to call."""
        return self._seconds + time.monotonic() - self._ran_at


class Scheduler:
    """Any thread may call its public methods."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tasks: list[Task] = []
        self._running: Task | None = None

    def submit(self, task: Task) -> None:
        with self._changed:
            self._tasks.append(task)
        threading.Thread(target=self._run, args=(task,), daemon=True).start()

    def cancel(self, task: Task) -> None:
        """From now on it holds up nothing, even if it is still waiting on a server."""
        with self._changed:
            task.is_cancelled = task.urgency is not Urgency.WRITE
            self._changed.notify_all()

    def cancel_inquiry(self) -> None:
        """Only the one that has begun; those behind it have read nothing yet."""
        with self._changed:
            for task in self._tasks:
                if task.urgency is Urgency.INQUIRY and task._ran_at:
                    self.cancel(task)

    def hold(self, task: Task, is_held: bool) -> None:
        with self._changed:
            task.is_held = is_held
            self._changed.notify_all()

    def wait(self) -> None:
        """Until every task has ended."""
        with self._changed:
            self._changed.wait_for(lambda: not self._tasks)

    def _may_run(self, task: Task) -> bool:
        if task.is_cancelled:
            return True
        live = [other for other in self._tasks if not other.is_cancelled]
        earlier = live[: live.index(task)]
        return not (
            task.is_held
            or (task.is_heavy and any(other.urgency is Urgency.INQUIRY for other in live))
            or any(o.urgency is Urgency.WRITE or (o.lane and o.lane == task.lane) for o in earlier)
        )

    def _next(self) -> Task | None:
        """Among equals, the one that has waited longest."""
        ready = (task for task in self._tasks if task._is_ready and self._may_run(task))
        return min(ready, key=lambda t: (not t.is_cancelled, t.urgency, t._ran_at), default=None)

    def _take_turn(self, task: Task) -> None:
        with self._changed:
            task._is_ready = True
            self._changed.wait_for(lambda: self._running is None and self._next() is task)
            self._running, task._ran_at = task, time.monotonic()

    def _end_turn(self, task: Task, is_ready: bool) -> None:
        with self._changed:
            self._running, task._is_ready = None, is_ready
            task._seconds += time.monotonic() - task._ran_at
            self._changed.notify_all()

    def _run(self, task: Task) -> None:
        self._take_turn(task)
        try:
            with running_under(_Turns(self, task)), suppress(Cancelled):
                task.work()
        finally:
            with self._changed:
                self._tasks.remove(task)
                self._end_turn(task, is_ready=False)


@dataclass(frozen=True)
class _Turns:
    scheduler: Scheduler
    task: Task

    def _resume(self) -> None:
        self.scheduler._take_turn(self.task)
        if self.task.is_cancelled:
            raise Cancelled

    def checkpoint(self) -> None:
        self.scheduler._end_turn(self.task, is_ready=True)
        self._resume()

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        self.checkpoint()  # Work that was cancelled must not begin anything new.
        self.scheduler._end_turn(self.task, is_ready=False)
        try:
            yield
        finally:
            self._resume()
