"""Fetching a model's files, with progress, a pause and a check for room."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from photoseeker.child import ChildDied
from photoseeker.cooperation import aside
from photoseeker.models.hub import DownloadFailed, Hub, RemoteFile, bytes_at, partial_path
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress
from photoseeker.remote import Remote
from photoseeker.wording import megabytes

REPORT_SECONDS, PATIENCE_SECONDS = 0.2, 2.0


def is_fetched(files: Sequence[RemoteFile], folder: Path) -> bool:
    return all(
        bytes_at(folder / file.name) == file.size if file.sha256 else bytes_at(folder / file.name)
        for file in files
    )


def _locked(folder: Path, title: str) -> AbstractContextManager[object]:
    """A download that was just cancelled takes a moment to let go."""
    for _ in range(int(PATIENCE_SECONDS / REPORT_SECONDS)):
        with suppress(Timeout):
            return FileLock(folder / "download.lock", thread_local=False).acquire(timeout=0)
        with aside():
            time.sleep(REPORT_SECONDS)
    raise DownloadFailed(f"PhotoSeeker is already downloading {title}.")


def fetch(
    files: Sequence[RemoteFile], folder: Path, title: str, spare_bytes: int = 0
) -> Iterator[Progress]:
    """Touches the network only for files that are not yet in `folder`."""
    if is_fetched(files, folder):
        return
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder, title):
        missing = [file for file in files if not is_fetched([file], folder)]
        total = sum(file.size for file in missing)
        have = sum(bytes_at(partial_path(folder, file)) for file in missing)
        needed, free = total - have + spare_bytes, shutil.disk_usage(folder).free
        if needed > free:
            raise DownloadFailed(
                f"There is no room for {title}: it needs {megabytes(needed)} "
                f"and the disk has {megabytes(free)} free."
            )
        meter, sizes = Meter("downloading", f"Downloading {title}", total, have), have
        yield meter.advance(0)
        try:
            with closing(Remote(_Download, missing, folder, title)) as download:
                is_over = False
                while not is_over:
                    now, is_over = download.call("progress")
                    yield meter.advance(now - sizes)
                    sizes = now
        except ChildDied:
            raise DownloadFailed(f"The download of {title} stopped; please try again.") from None


class _Download:
    """Lives in a child, since the hub's client cannot be stopped.

    It stands still while nobody asks for its progress, which is how it is paused.
    """

    def __init__(self, files: Sequence[RemoteFile], folder: Path, title: str) -> None:
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        self._files, self._folder, self._asked_at = files, folder, time.monotonic()
        self._transfer = ThreadPoolExecutor(1).submit(self._fetch_all, title)

    def _fetch_all(self, title: str) -> None:
        hub = Hub(title, self._wait_until_wanted)
        for file in self._files:
            hub.fetch(file, self._folder)

    def _wait_until_wanted(self) -> None:
        while time.monotonic() - self._asked_at > PATIENCE_SECONDS:
            time.sleep(REPORT_SECONDS)

    def progress(self) -> tuple[int, bool]:
        """The bytes so far, and whether that is all."""
        self._asked_at, folder = time.monotonic(), self._folder
        if is_over := bool(wait([self._transfer], REPORT_SECONDS).done):
            self._transfer.result()
        sizes = (
            bytes_at(partial_path(folder, f)) or bytes_at(folder / f.name) for f in self._files
        )
        return sum(sizes), is_over


@dataclass(frozen=True)
class Bundle:
    """A small model that is used just as it is downloaded."""

    name: str
    title: str
    files: tuple[RemoteFile, ...]

    @property
    def folder(self) -> Path:
        return models_folder() / self.name

    @property
    def paths(self) -> list[Path]:
        return [self.folder / file.name for file in self.files]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_installed(self) -> bool:
        return is_fetched(self.files, self.folder)

    def install(self) -> Iterator[Progress]:
        return fetch(self.files, self.folder, self.title)
