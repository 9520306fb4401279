"""Fetching a model's files from Hugging Face: resumed, retried, and held to a checksum."""

import hashlib
import io
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from photoseeker import __version__
from photoseeker.child import ChildDied
from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.network import http_client, is_about_certificate, seconds_to_wait
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress
from photoseeker.remote import Remote
from photoseeker.wording import megabytes

CHUNK_BYTES, MOST_HOPS, TIMEOUT_SECONDS = 2**20, 5, 60
BUSY, MOST_FRUITLESS_TRIES, LONGEST_WAIT_SECONDS = (408, 429, 500, 502, 503, 504), 5, 300
HEADERS = {"User-Agent": f"PhotoSeeker/{__version__}", "Accept-Encoding": "identity"}
REPORT_SECONDS, PATIENCE_SECONDS = 0.2, 2.0


class DownloadFailed(PhotoSeekerError):
    """What was fetched is kept for the next try."""


class _NotThere(DownloadFailed):
    pass


@dataclass(frozen=True)
class RemoteFile:
    """`sha256` was checked against the hub. One that is only `reported` yields to the hub's."""

    repository: str
    name: str
    size: int
    sha256: str | None = None
    revision: str = "main"
    reported: str | None = None


def partial_path(folder: Path, file: RemoteFile) -> Path:
    return folder / f"{file.name}.part"


def bytes_at(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


class _PacedFile(io.BufferedWriter):
    def __init__(self, path: Path, pace: Callable[[], None]) -> None:
        super().__init__(io.FileIO(path, "ab"))
        self._pace = pace

    def write(self, chunk: Any) -> int:
        self._pace()
        return super().write(chunk)


class Hub:
    """`pace` is called before each write, and may wait."""

    def __init__(self, title: str, pace: Callable[[], None]) -> None:
        import huggingface_hub

        self._title, self._pace = title, pace
        self._client = http_client(follow_redirects=True, headers=HEADERS, timeout=TIMEOUT_SECONDS)
        # The hub's client would sit out any wait, however long, without a word.
        self._client.event_hooks["response"] = [
            lambda reply: reply.status_code in BUSY and reply.raise_for_status()
        ]
        huggingface_hub.set_client_factory(lambda: self._client)
        huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = CHUNK_BYTES

    def _failure(self, problem: str, kind: type[DownloadFailed] = DownloadFailed) -> DownloadFailed:
        return kind(f"Could not download {self._title}: {problem}.")

    def _checksum_and_size(self, file: RemoteFile, url: str) -> tuple[str, int | None]:
        """Behind a mirror or a renamed repository, the hub's own reply is not the first."""
        if file.sha256:
            return file.sha256, file.size
        for _ in range(MOST_HOPS):
            reply = self._client.head(url, follow_redirects=False)
            if reply.is_error:
                reply.raise_for_status()
            # Only the hub's replies count: a store's ETag is some other hash.
            said = reply.headers.get("x-linked-etag") or (
                reply.headers.get("etag", "") if "x-repo-commit" in reply.headers else ""
            )
            if checksum := re.search(r"\b[0-9a-f]{64}\b", said):
                length = "" if reply.is_redirect else reply.headers.get("content-length", "")
                size = reply.headers.get("x-linked-size", length)
                return checksum[0], int(size) if size.isdigit() else None
            if not reply.next_request:
                break
            url = str(reply.next_request.url)
        if not file.reported:
            raise self._failure("the server gives no checksum for it")
        return file.reported, file.size

    def _transfer(self, file: RemoteFile, revision: str, partial: Path) -> str:
        """Returns the checksum that it should have.

        hf_hub_download would throw an interrupted file away, so its lower half is used instead.
        """
        from huggingface_hub import hf_hub_url
        from huggingface_hub.file_download import http_get

        url = hf_hub_url(file.repository, file.name, revision=revision)
        wanted, size = self._checksum_and_size(file, url)
        if size is not None and bytes_at(partial) > size:
            partial.unlink()
        with _PacedFile(partial, self._pace) as out:
            http_get(url, out, resume_size=out.tell(), headers=HEADERS, expected_size=size)
        return wanted

    def _wait_after(self, error: Exception, file: RemoteFile, tries: int) -> float:
        """Raises unless it is a busy server that is worth another try."""
        if (reply := getattr(error, "response", None)) is None:
            if is_about_certificate(error):
                raise self._failure("the server's certificate is not trusted here") from error
            raise self._failure("check the internet connection and try again") from error
        problem = f"the server answered {reply.status_code} for {file.repository}"
        if reply.status_code not in BUSY:
            raise self._failure(problem, _NotThere) from error
        wait = seconds_to_wait(reply.headers.get("retry-after", ""))
        if wait and wait > LONGEST_WAIT_SECONDS:
            raise self._failure(f"the server is busy; try again in {wait / 60:.0f} minutes")
        if tries >= MOST_FRUITLESS_TRIES:
            raise self._failure(problem) from error
        return 2.0**tries if wait is None else wait

    def _persist(self, file: RemoteFile, revision: str, partial: Path) -> str:
        tries = 0
        while True:
            before = bytes_at(partial)
            try:
                return self._transfer(file, revision, partial)
            except Exception as error:
                if isinstance(error, DownloadFailed) or getattr(error, "errno", None):
                    raise
                if bytes_at(partial) > before and not hasattr(error, "response"):
                    continue
                tries = 1 if bytes_at(partial) > before else tries + 1
                time.sleep(self._wait_after(error, file, tries))

    def fetch(self, file: RemoteFile, folder: Path) -> None:
        partial = partial_path(folder, file)
        partial.parent.mkdir(exist_ok=True)
        try:
            wanted = self._persist(file, file.revision, partial)
        except _NotThere:
            if file.revision == "main":
                raise
            # Some mirrors hold only the main branch; the checksum still pins the content.
            wanted = self._persist(file, "main", partial)
        with partial.open("rb") as written:
            digest = hashlib.file_digest(written, "sha256").hexdigest()
        if digest != wanted:
            partial.unlink()
            raise DownloadFailed(
                f"The download of {self._title} arrived damaged; please try again."
            )
        partial.replace(folder / file.name)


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
        with unlocked():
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
        self._files = files
        self._folder = folder
        self._asked_at = time.monotonic()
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
