"""Model files from Hugging Face: with progress, resume, a checksum and a disk-space check."""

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
from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress
from photoseeker.remote import Remote

CHUNK_BYTES, REPORT_SECONDS, PATIENCE_SECONDS = 2**20, 0.2, 2.0


class DownloadFailed(PhotoSeekerError):
    """What was fetched is kept for the next try."""


@dataclass(frozen=True)
class RemoteFile:
    """Without `sha256`, the size is approximate and the hub's own checksum is used."""

    repository: str
    name: str
    size: int
    sha256: str | None = None
    revision: str = "main"


def megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _partial(folder: Path, file: RemoteFile) -> Path:
    return folder / f"{file.name}.part"


def _bytes_at(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def is_fetched(files: Sequence[RemoteFile], folder: Path) -> bool:
    return all(
        _bytes_at(folder / file.name) == file.size if file.sha256 else _bytes_at(folder / file.name)
        for file in files
    )


def _locked(folder: Path, title: str) -> AbstractContextManager[object]:
    """A download that was just cancelled takes a moment to let go."""
    for _ in range(int(PATIENCE_SECONDS / REPORT_SECONDS)):
        with suppress(Timeout):
            return FileLock(folder / "download.lock", thread_local=False).acquire(timeout=0)
        with aside():
            time.sleep(REPORT_SECONDS)
    raise DownloadFailed(f"Another PhotoSeeker is already downloading {title}.")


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
        have = sum(_bytes_at(_partial(folder, file)) for file in missing)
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
        for file in self._files:
            _fetch_file(file, self._folder, title, self._wait_until_wanted)

    def _wait_until_wanted(self) -> None:
        while time.monotonic() - self._asked_at > PATIENCE_SECONDS:
            time.sleep(REPORT_SECONDS)

    def progress(self) -> tuple[int, bool]:
        """The bytes so far, and whether that is all."""
        self._asked_at, folder = time.monotonic(), self._folder
        if is_over := bool(wait([self._transfer], REPORT_SECONDS).done):
            self._transfer.result()
        sizes = (_bytes_at(_partial(folder, f)) or _bytes_at(folder / f.name) for f in self._files)
        return sum(sizes), is_over


class _PacedFile(io.BufferedWriter):
    def __init__(self, path: Path, pace: Callable[[], None]) -> None:
        super().__init__(io.FileIO(path, "ab"))
        self._pace = pace

    def write(self, chunk: Any) -> int:
        self._pace()
        return super().write(chunk)


def _transfer(
    file: RemoteFile, revision: str, partial: Path, pace: Callable[[], None]
) -> str | None:
    """Returns the checksum that it should have.

    hf_hub_download would throw an interrupted file away, so its lower half is used instead.
    """
    import huggingface_hub
    from huggingface_hub.file_download import http_get

    huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = CHUNK_BYTES
    url = huggingface_hub.hf_hub_url(file.repository, file.name, revision=revision)
    headers = {"User-Agent": f"PhotoSeeker/{__version__}", "Accept-Encoding": "identity"}
    wanted, size = file.sha256, file.size if file.sha256 else None
    if not wanted:
        about = huggingface_hub.get_hf_file_metadata(url, token=False)
        size = about.size
        wanted = about.etag if re.fullmatch("[0-9a-f]{64}", about.etag or "") else None
    if size is not None and _bytes_at(partial) > size:
        partial.unlink()
    with _PacedFile(partial, pace) as out:
        http_get(url, out, resume_size=out.tell(), headers=headers, expected_size=size)
    return wanted


def _fetch_file(file: RemoteFile, folder: Path, title: str, pace: Callable[[], None]) -> None:
    from huggingface_hub.errors import HfHubHTTPError

    partial = _partial(folder, file)
    partial.parent.mkdir(exist_ok=True)
    # Some mirrors hold only the main branch; the checksum still pins the content.
    for revision in dict.fromkeys([file.revision, "main"] if file.sha256 else [file.revision]):
        try:
            wanted = _transfer(file, revision, partial, pace)
            break
        except HfHubHTTPError as error:
            problem = f"the server answered {error.response.status_code} for {file.repository}"
        except Exception as error:  # Which HTTP library's errors these are is the hub's affair.
            if getattr(error, "errno", None):
                raise
            problem = "check the internet connection and try again"
            raise DownloadFailed(f"Could not download {title}: {problem}.") from error
    else:
        raise DownloadFailed(f"Could not download {title}: {problem}.")
    with partial.open("rb") as written:
        digest = hashlib.file_digest(written, "sha256").hexdigest()
    if wanted and digest != wanted:
        partial.unlink()
        raise DownloadFailed(f"The download of {title} arrived damaged; please try again.")
    partial.replace(folder / file.name)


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
