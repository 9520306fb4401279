"""The worker: takes the window's requests, and hands them to the scheduler."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from photoseeker.app.application import Application
from photoseeker.app.engine import Engine
from photoseeker.app.log import sentence_for, start_logging
from photoseeker.app.model_choice import Encoders, NotDownloaded, upgrade_for
from photoseeker.app.requests.kinds import SCAN_LANE, Urgency
from photoseeker.app.settings import settings_problem
from photoseeker.app.worker.messages import (
    Cancel,
    Finished,
    LibraryState,
    Numbered,
    Open,
    Pause,
    Reply,
    Working,
)
from photoseeker.app.worker.scanning import Scanner
from photoseeker.app.worker.scheduler import Scheduler, Task
from photoseeker.child import Parent
from photoseeker.cooperation import checkpoint, uninterrupted
from photoseeker.errors import Cancelled, PhotoSeekerError, remedy_for
from photoseeker.library.database import Unwritable
from photoseeker.models.clip.hosted import HostedEncoder

STATE_SECONDS, REFRESH_PATIENCE = 3.0, 8
STILL_DOWNLOADING = "The search model has not arrived yet; dates and places work meanwhile."


class Worker:
    """`send` is called from many threads. `take` never waits for the library."""

    def __init__(self, library: Path, send: Callable[[object], None], encoders: Encoders) -> None:
        self._folder = library
        self._send = send
        self._encoders = encoders
        self._scheduler, self._tasks = Scheduler(), dict[int, Task]()
        self._app: Application | None = None
        self._scanner: Scanner | None = None
        self._is_paused, self._state_at = False, 0.0
        self._scheduler.submit(Task(self._start, Urgency.WRITE))

    def _start(self) -> None:
        try:
            self._opened()
        except Exception as error:  # Each request tries again.
            self._send(Working(None, message=sentence_for(error), is_error=True))

    def _opened(self) -> Application:
        if self._app is None:
            with uninterrupted():
                engine = Engine(self._folder, encoders=self._encoders)
            library = engine.library
            library.notices += filter(None, [settings_problem()])
            if library.user.is_on("text") is None:
                with suppress(Unwritable):
                    library.user.switch("text", engine.settings.reads_text)
            self._scanner = Scanner(engine, self._scheduler, self._send, self._send_state)
            self._app = Application(engine, self._scanner.restart, self._scheduler.cancel_inquiry)
            self._send_state(True)
            if self._is_paused:
                self._scanner.pause(True)
            self._scanner.restart()
        return self._app

    def take(self, message: Numbered | Cancel | Pause) -> None:
        if isinstance(message, Pause):
            self._is_paused = message.is_paused
            if self._scanner:
                self._scanner.pause(message.is_paused)
        elif isinstance(message, Cancel):
            if task := self._tasks.get(message.number):
                self._scheduler.cancel(task)
        else:
            request = message.request
            task = Task(
                lambda: self._serve(message), request.urgency, request.lane, request.is_heavy
            )
            self._tasks[message.number] = task
            self._scheduler.submit(task)
            if request.lane == SCAN_LANE and self._scanner:
                self._scanner.restart()  # Behind it.

    def _serve(self, message: Numbered) -> None:
        number = message.number
        request = message.request
        ending = Finished(message.number)
        try:
            checkpoint()
            app = self._opened()
            app.library.follow()
            request.serve(app, lambda value: self._send(Reply(number, value)))
        except Cancelled:
            ending = Finished(number, was_cancelled=True)
        except NotDownloaded:
            ending = Finished(number, STILL_DOWNLOADING)
        except Exception as error:
            ending = Finished(number, sentence_for(error), remedy=remedy_for(error))
        task = self._tasks.pop(number)
        self._send(ending)
        if request.urgency is Urgency.READ:
            # A new state makes the window read everything again; that must not starve the scan.
            self._state_at += REFRESH_PATIENCE * task.running_time()
        if self._app:
            library = self._app.library
            if library.needs_scan:
                self._app.rescan()
            if request.urgency is not Urgency.READ or library.notices:
                self._send_state(True)

    def _send_state(self, is_urgent: bool) -> None:
        if not self._app or not (is_urgent or time.monotonic() - self._state_at > STATE_SECONDS):
            return
        engine = self._app.engine
        library = self._app.library
        self._state_at = time.monotonic()
        engine.open_vision()
        try:
            files, folders = library.index.files, tuple(map(str, library.user.folders()))
            state = LibraryState(
                *engine.file_counts(),
                folders,
                tuple(sorted(set(files.absences().values()))),
                engine.devices(),
                f"{library.index.state.generation} {files.last_change()}",
                tuple(dict.fromkeys(library.notices)),
                upgrade_for(library),
            )
        except PhotoSeekerError as error:  # The next request or scan meets it too, and repairs.
            logging.getLogger(__name__).warning("Could not count the photos: %s", error)
            return
        library.notices.clear()
        self._send(state)

    def close(self) -> None:
        if self._scanner:
            self._scanner.close()
        for task in list(self._tasks.values()):
            self._scheduler.cancel(task)
        self._scheduler.wait()
        if self._app:
            self._app.engine.close()


def serve() -> None:
    parent = Parent()
    opening: Open = parent.inbox.get()
    start_logging("worker")
    worker = Worker(opening.library, parent.send, Encoders(HostedEncoder))
    while True:
        worker.take(parent.inbox.get())
