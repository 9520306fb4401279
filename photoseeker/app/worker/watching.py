"""Noticing that the library's folders changed."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photoseeker.indexing.volumes import mounts
from photoseeker.photos.formats import LISTED_EXTENSIONS, SIDECAR_EXTENSIONS

QUIET_SECONDS, LONGEST_WAIT_SECONDS = 2.0, 30.0
# Network drives send no events, and Linux limits how many folders can be watched.
RESCAN_SECONDS = 600.0
CHANGES = ("created", "deleted", "moved", "modified")
LIBRARY_OUTPUT = ("thumbnails", "backups", "neighbours.")
WATCHED_EXTENSIONS = LISTED_EXTENSIONS | SIDECAR_EXTENSIONS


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
    """Waits for a quiet moment, so that a file still being copied is read only once."""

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
