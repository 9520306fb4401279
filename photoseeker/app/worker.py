"""The process that holds the models. A request goes ahead of indexing, which runs between them."""

import logging
import queue
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from photoseeker.app.actions import Actions
from photoseeker.app.engine import Engine
from photoseeker.app.log import start_logging
from photoseeker.app.messages import (
    Cancel,
    Finished,
    LibraryState,
    Open,
    Pause,
    Reply,
    Request,
    Scan,
    Working,
)
from photoseeker.app.model_choice import NotDownloaded
from photoseeker.app.summaries import index_remarks, index_sentence
from photoseeker.app.watching import Watcher
from photoseeker.child import Parent
from photoseeker.errors import Cancelled, explain
from photoseeker.indexing.indexer import IndexReport, checked_folders
from photoseeker.library.database import is_damage
from photoseeker.library.library import LibraryBusy
from photoseeker.models.hardware import is_on_battery
from photoseeker.progress import Progress

IDLE_SECONDS, REPORT_SECONDS, STATE_SECONDS, BUSY_RETRY_SECONDS = 0.5, 0.15, 3.0, 5.0
STILL_DOWNLOADING = "The search model has not arrived yet; dates and places work meanwhile."
REFRESH_PATIENCE = 8
log = logging.getLogger(__name__)


def _sentence(error: Exception) -> str:
    if message := explain(error):
        return message
    log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong ({type(error).__name__}); the log has the details."


class Worker:
    def __init__(self, parent: Parent, library: Path, cancelled: set[int]) -> None:
        self._parent, self._cancelled = parent, cancelled
        self._serving, self._is_nested = 0, False
        self._deferred: list[object] = []
        self._engine = Engine(library, check_cancelled=self._check_cancelled)
        self._actions = Actions(self._engine, self._reply, self._rescan)
        self._watcher = Watcher(self._engine.library.folder)
        if self._engine.library.user.setting("text") is None:
            self._engine.library.user.set_setting("text", True)
        self._scan_is_wanted = True
        self._job: Generator[Progress, None, IndexReport] | None = None
        self._progress: Progress | None = None
        self._is_paused = self._ignores_battery = False
        self._shown_pause = ""
        self._reported_at = self._state_at = self._retry_at = 0.0

    def _check_cancelled(self) -> None:
        if self._serving in self._cancelled:
            raise Cancelled
        while self._serving and not self._is_nested and not self._parent.inbox.empty():
            message = self._parent.inbox.get()
            if isinstance(message, Request) and message.action in Actions.QUICK:
                self._is_nested = True
                self._serve(message)
                self._is_nested = False
            elif isinstance(message, Cancel) and message.number != self._serving:
                self._parent.send(Finished(message.number, was_cancelled=True))
            else:
                self._deferred.append(message)

    def _reply(self, value: object) -> None:
        self._parent.send(Reply(self._serving, value))

    def _rescan(self) -> None:
        self._queue(Scan())

    def _queue(self, scan: Scan) -> None:
        """A running scan starts over with the new folders, which loses only the batch in hand."""
        library = self._engine.library
        try:
            for folder in checked_folders(library, scan.folders):
                library.user.add_folder(folder)
        except Exception as error:
            self._parent.send(Working(self._progress, message=_sentence(error), is_error=True))
            return
        if self._job:
            self._job.close()
            self._job = self._progress = None
        self._scan_is_wanted = True

    def run(self) -> None:
        self._send_state()
        while True:
            while self._deferred:
                self._handle(self._deferred.pop(0))
            is_busy = (
                (self._job or self._scan_is_wanted)
                and not self._pause()
                and time.monotonic() >= self._retry_at
            )
            try:
                self._handle(self._parent.inbox.get(timeout=0 if is_busy else IDLE_SECONDS))
            except queue.Empty:
                self._between_requests(bool(is_busy))

    def _handle(self, message: object) -> None:
        if isinstance(message, Scan):
            self._queue(message)
        elif isinstance(message, Pause):
            self._ignores_battery |= not message.is_paused and not self._is_paused
            self._is_paused = message.is_paused
        elif isinstance(message, Request):
            started = time.monotonic()
            self._serve(message)
            # A new state makes the window read everything again; that must not starve the job.
            self._state_at += (
                REFRESH_PATIENCE * (time.monotonic() - started) * (message.action in Actions.QUICK)
            )

    def _serve(self, request: Request) -> None:
        outer, self._serving, ending = self._serving, request.number, Finished(request.number)
        try:
            if request.number in self._cancelled:
                raise Cancelled
            result = getattr(self._actions, request.action)(*request.arguments)
            for value in result if isinstance(result, Iterator) else [result]:
                self._reply(value)
                self._check_cancelled()
            self._engine.library.user.back_up()
        except Cancelled:
            ending = Finished(request.number, was_cancelled=True)
        except NotDownloaded:
            ending = Finished(request.number, STILL_DOWNLOADING)
        except Exception as error:
            ending = Finished(request.number, _sentence(error))
            if is_damage(error):
                self._engine.library.mark_damaged()
                self._rescan()
                ending = Finished(request.number, "The index was damaged and is being rebuilt.")
        self._serving = outer
        self._parent.send(ending)
        if request.action not in Actions.QUICK:
            self._send_state()

    def _pause(self) -> str:
        if self._is_paused:
            return "Paused"
        is_heavy = self._progress is not None and self._progress.stage == "embedding"
        minds_battery = self._engine.settings.pause_on_battery and not self._ignores_battery
        return "Paused on battery" if is_heavy and minds_battery and is_on_battery() else ""

    def _between_requests(self, is_busy: bool) -> None:
        pause = self._pause() if self._job or self._scan_is_wanted else ""
        if pause != self._shown_pause:
            self._shown_pause = pause
            self._parent.send(Working(self._progress, pause))
        is_long = self._progress is not None and self._progress.stage == "embedding"
        if is_long and self._watcher.has_changes and self._watcher.scan_is_due():
            self._rescan()
        elif is_busy:
            self._advance()
        elif not self._job:
            self._watcher.watch(self._engine.library.user.folders())
            if self._watcher.scan_is_due():
                self._scan_is_wanted = True

    def _advance(self) -> None:
        try:
            if not self._job:
                self._scan_is_wanted = False
                self._watcher.watch(self._engine.library.user.folders())
                self._job = self._engine.index()
            before, self._progress = self._progress, next(self._job)
        except StopIteration as end:
            self._end_job(
                Working(
                    None,
                    message=" ".join([index_sentence(end.value), *index_remarks(end.value)[:3]]),
                    is_error=bool(end.value.skipped),
                )
            )
        except LibraryBusy as error:
            self._scan_is_wanted, self._retry_at = True, time.monotonic() + BUSY_RETRY_SECONDS
            self._end_job(Working(None, message=str(error)))
        except Exception as error:
            self._end_job(Working(None, message=_sentence(error), is_error=True))
        else:
            now, is_new_stage = time.monotonic(), not before or before.label != self._progress.label
            if is_new_stage or now - self._reported_at > REPORT_SECONDS:
                self._reported_at = now
                self._parent.send(Working(self._progress))
            if is_new_stage or now - self._state_at > STATE_SECONDS:
                self._send_state()

    def _end_job(self, ending: Working) -> None:
        self._job = self._progress = None
        self._send_state()
        self._parent.send(ending)

    def _send_state(self) -> None:
        library, self._state_at = self._engine.library, time.monotonic()
        self._engine.open_vision()
        try:
            photos, failed = library.index.counts()
            offline = tuple(library.index.state("offline", []))
        except Exception as error:  # The next scan repairs it.
            log.warning("Could not count the photos: %s", error)
            photos, failed, offline = 0, 0, ()
        folders = tuple(map(str, library.user.folders()))
        notices = tuple(dict.fromkeys(library.notices))
        library.notices.clear()
        self._parent.send(
            LibraryState(photos, failed, folders, offline, self._engine.devices(), notices)
        )


def serve() -> None:
    cancelled: set[int] = set()
    parent = Parent(lambda m: cancelled.add(m.number) if isinstance(m, Cancel) else None)
    opening: Open = parent.inbox.get()
    start_logging("worker")
    try:
        worker = Worker(parent, opening.library, cancelled)
    except Exception as error:
        parent.send(Working(None, message=_sentence(error), is_error=True))
        while True:
            if isinstance(message := parent.inbox.get(), Request):
                parent.send(Finished(message.number, _sentence(error)))
    worker.run()


if __name__ == "__main__":
    serve()
