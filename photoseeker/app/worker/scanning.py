"""Keeping the library up to date in the background: watching its folders, and scanning them."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photoseeker.app.engine import Engine
from photoseeker.app.log import sentence_for
from photoseeker.app.requests.kinds import SCAN_LANE, Urgency
from photoseeker.app.worker.messages import Working
from photoseeker.app.worker.scheduler import Scheduler, Task
from photoseeker.cooperation import checkpoint, unlocked
from photoseeker.errors import Cancelled, remedy_for
from photoseeker.indexing.scan import IndexReport, index_remarks, index_sentence
from photoseeker.indexing.volumes import mounts
from photoseeker.library.library import LibraryBusy
from photoseeker.models.hardware import is_on_battery
from photoseeker.photos.formats import LISTED_EXTENSIONS, SIDECAR_EXTENSIONS
from photoseeker.progress import Progress

QUIET_SECONDS, LONGEST_WAIT_SECONDS = 2.0, 30.0
# Network drives send no events, and Linux limits how many folders can be watched.
RESCAN_SECONDS = 600.0
CHANGES = ("created", "deleted", "moved", "modified")
LIBRARY_OUTPUT = ("thumbnails", "backups", "neighbours.")
WATCHED_EXTENSIONS = LISTED_EXTENSIONS | SIDECAR_EXTENSIONS
TICK_SECONDS, REPORT_SECONDS, BUSY_RETRY_SECONDS = 0.5, 0.15, 5.0


def _identity(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = folder.stat()
        return status.st_dev, status.st_ino
    return None


def _observer() -> BaseObserver:
    """By default Windows reports a file that was only read, so a scan would restart itself."""
    if sys.platform != "win32":
        return Observer()
    from watchdog.observers import winapi

    reading = winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
    return Observer(notify_filter=winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~reading)


class Watcher(FileSystemEventHandler):
    """Noticing that the library's folders changed.

    Waits for a quiet moment, so that a file still being copied is read only once.
    """

    def __init__(self, library: Path) -> None:
        self._ignored = tuple(os.path.join(library, name) for name in LIBRARY_OUTPUT)
        self._mounts, self._lock = mounts(), threading.Lock()
        # Windows reports a folder that is moved out as a file that is deleted.
        self.known_folders: set[str] = set()
        self._observer: BaseObserver | None = None
        self._roots: dict[Path, tuple[int, int] | None] = {}
        self._first_change: float | None = None
        self._last_change = self._last_scan = time.monotonic()

    def on_any_event(self, event: FileSystemEvent) -> None:
        """Called on watchdog's thread."""
        if event.event_type not in CHANGES:
            return
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            is_folder = event.is_directory or path in self.known_folders
            is_watched = os.path.splitext(path)[1].lower() in WATCHED_EXTENSIONS
            matters = event.event_type != "modified" if is_folder else is_watched
            if matters and not path.startswith(self._ignored):
                self._note_change()

    def _note_change(self) -> None:
        self._last_change = time.monotonic()
        self._first_change = self._first_change or self._last_change

    def watch(self, folders: Sequence[Path]) -> None:
        """Also notices a drive coming or going, so call it regularly, from any thread."""
        with self._lock:
            self._watch(folders)

    def _watch(self, folders: Sequence[Path]) -> None:
        roots, mounted = {folder: _identity(folder) for folder in folders}, mounts()
        was_remounted, self._mounts = mounted != self._mounts, mounted
        if roots == self._roots and not was_remounted:
            return
        if was_remounted or any(
            self._roots.get(folder, identity) != identity for folder, identity in roots.items()
        ):
            self._note_change()
        self.close()
        self._observer = _observer()
        self._observer.start()
        for folder in (folder for folder, identity in roots.items() if identity):
            with suppress(OSError):
                self._observer.schedule(self, str(folder), recursive=True)
        self._roots = roots

    @property
    def has_changes(self) -> bool:
        return self._first_change is not None

    def scan_is_due(self) -> bool:
        now, first = time.monotonic(), self._first_change
        has_settled = first and (
            now - self._last_change > QUIET_SECONDS or now - first > LONGEST_WAIT_SECONDS
        )
        if has_settled or now - self._last_scan > RESCAN_SECONDS:
            self._first_change, self._last_scan = None, now
            return True
        return False

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._observer = None


class Scanner:
    """The scan that keeps the library up to date in the background.

    `send_state` is called with whether the window must hear now, or only if it is due to.

    Any thread may call the public methods.
    """

    def __init__(
        self,
        engine: Engine,
        scheduler: Scheduler,
        send: Callable[[Working], None],
        send_state: Callable[[bool], None],
    ) -> None:
        self._engine, self._scheduler = engine, scheduler
        self._send, self._send_state = send, send_state
        self._watcher, self._folders = Watcher(engine.library.folder), list[Path]()
        self._lock = threading.RLock()
        self._task: Task | None = None
        self._progress: Progress | None = None
        self._is_paused = self._ignores_battery = False
        self._pause, self._retry_at = "", 0.0
        self._is_closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def restart(self) -> None:
        """A scan under way loses only the batch in hand."""
        with self._lock:
            if self._task:
                self._scheduler.cancel(self._task)
            task = Task(lambda: self._scan(task), Urgency.JOB, SCAN_LANE, is_heavy=True)
            self._task = task
            self._progress = None
            self._retry_at = 0.0
            self._update_pause()
            self._scheduler.submit(task)

    def pause(self, is_paused: bool) -> None:
        """Resuming what the user did not pause means: go on, on battery too."""
        with self._lock:
            self._ignores_battery |= not is_paused and not self._is_paused
            self._is_paused = is_paused
            self._update_pause()

    @property
    def _is_long(self) -> bool:
        return self._progress is not None and self._progress.stage == "embedding"

    def _update_pause(self) -> None:
        with self._lock:
            minds_battery = self._engine.settings.pause_on_battery and not self._ignores_battery
            on_battery = self._is_long and minds_battery and is_on_battery()
            pause = ""
            if self._task and (self._is_paused or on_battery):
                pause = "Paused" if self._is_paused else "Paused on battery"
            if self._task:
                self._scheduler.hold(self._task, bool(pause))
            if pause != self._pause:
                self._pause = pause
                self._send(Working(self._progress, pause))

    def _watch(self) -> None:
        """On a thread of its own, since a share that has gone can keep it waiting."""
        while not self._is_closed.wait(TICK_SECONDS):
            self._watcher.watch(self._folders)
            self._update_pause()
            may_restart = not self._task or (self._is_long and self._watcher.has_changes)
            is_retry = self._retry_at and time.monotonic() > self._retry_at
            if is_retry or (may_restart and self._watcher.scan_is_due()):
                self.restart()
        self._watcher.close()

    def _run(self) -> IndexReport:
        engine, reported_at = self._engine, 0.0
        self._folders = engine.library.with_repair(engine.library.user.folders)
        with unlocked():  # First, so that no change falls between the listing and the watching.
            self._watcher.watch(self._folders)
        scan = replace(engine.new_scan(), folders=self._watcher.known_folders)
        with closing(engine.index(scan=scan)) as work:
            while True:
                try:
                    progress = next(work)
                except StopIteration as end:
                    report: IndexReport = end.value
                    return report
                is_new_stage = not self._progress or self._progress.label != progress.label
                self._progress = progress
                if is_new_stage:
                    self._update_pause()
                if is_new_stage or time.monotonic() - reported_at > REPORT_SECONDS:
                    reported_at = time.monotonic()
                    self._send(Working(progress, self._pause))
                self._send_state(is_new_stage)
                checkpoint()

    def _scan(self, task: Task) -> None:
        checkpoint()
        try:
            report = self._run()
            self._folders = self._engine.library.user.folders()
            message = " ".join([index_sentence(report), *index_remarks(report)[:3]])
            ending = Working(None, message=message, is_error=bool(report.skipped))
        except Cancelled:
            raise
        except LibraryBusy as error:
            self._retry_at = time.monotonic() + BUSY_RETRY_SECONDS
            ending = Working(None, message=str(error))
        except Exception as error:
            ending = Working(None, "", sentence_for(error), is_error=True, remedy=remedy_for(error))
        with self._lock:
            if self._task is not task:
                return
            self._task = self._progress = None
            self._pause = ""
        self._send_state(True)
        self._send(ending)

    def close(self) -> None:
        self._is_closed.set()
        with self._lock:
            if self._task:
                self._scheduler.cancel(self._task)
