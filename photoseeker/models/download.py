"""Model files from Hugging Face: with progress, resume, a checksum and a disk-space check."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from photoseeker.errors import PhotoSeekerError
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress

if TYPE_CHECKING:
    import requests

CHUNK_BYTES = 2**20
TIMEOUTS = (20, 120)
ATTEMPTS = 3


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

    def urls(self) -> list[str]:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        # Some mirrors hold only the main branch; the checksum still pins the content.
        revisions = dict.fromkeys([self.revision, "main"] if self.sha256 else [self.revision])
        return [f"{hub}/{self.repository}/resolve/{r}/{self.name}" for r in revisions]


def megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _partial(folder: Path, file: RemoteFile) -> Path:
    return folder / f"{file.name}.part"


def _bytes_at(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def is_fetched(files: Sequence[RemoteFile], folder: Path) -> bool:
    return all(
        _bytes_at(folder / file.name) == file.size if file.sha256 else _bytes_at(folder / file.name)
        for file in files
    )


def fetch(
    files: Sequence[RemoteFile], folder: Path, title: str, spare_bytes: int = 0
) -> Iterator[Progress]:
    """Touches the network only for files that are not yet in `folder`."""
    if is_fetched(files, folder):
        return
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "download.lock").acquire(timeout=0)
    except Timeout:
        raise DownloadFailed(f"Another PhotoSeeker is already downloading {title}.") from None
    with lock:
        missing = [file for file in files if not is_fetched([file], folder)]
        total = sum(file.size for file in missing)
        have = sum(_bytes_at(_partial(folder, file)) for file in missing)
        needed, free = total - have + spare_bytes, shutil.disk_usage(folder).free
        if needed > free:
            raise DownloadFailed(
                f"There is no room for {title}: it needs {megabytes(needed)} "
                f"and the disk has {megabytes(free)} free."
            )
        meter = Meter("downloading", f"Downloading {title}", total, have)
        yield meter.advance(0)
        for file in missing:
            yield from map(meter.advance, _fetch_file(file, folder, title))


def _fetch_file(file: RemoteFile, folder: Path, title: str) -> Iterator[int]:
    import requests

    partial = _partial(folder, file)
    partial.parent.mkdir(exist_ok=True)
    for attempt in range(ATTEMPTS):
        try:
            with _request(file, _bytes_at(partial), title) as response:
                if response.status_code != 206:
                    yield -_bytes_at(partial)
                with partial.open("ab" if response.status_code == 206 else "wb") as out:
                    for chunk in response.iter_content(CHUNK_BYTES):
                        out.write(chunk)
                        yield len(chunk)
                wanted = file.sha256 or _hub_checksum(response)
            break
        except requests.RequestException:
            if attempt == ATTEMPTS - 1:
                raise DownloadFailed(
                    f"Could not download {title}: check the internet connection and try again."
                ) from None
    with partial.open("rb") as written:
        digest = hashlib.file_digest(written, "sha256").hexdigest()
    if wanted and digest != wanted:
        partial.unlink()
        raise DownloadFailed(f"The download of {title} arrived damaged; please try again.")
    partial.replace(folder / file.name)


def _request(file: RemoteFile, start: int, title: str) -> "requests.Response":
    import requests

    for url in file.urls():
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        response = requests.get(url, headers=headers, stream=True, timeout=TIMEOUTS)
        if response.ok:
            return response
        response.close()
        if response.status_code == 416 and start:
            return _request(file, 0, title)
    raise DownloadFailed(
        f"Could not download {title}: the server answered {response.status_code} "
        f"for {file.repository}."
    )


def _hub_checksum(response: "requests.Response") -> str | None:
    """The hub names a large file's SHA-256 in the reply that redirects to it."""
    first = (response.history or [response])[0]
    tag = (first.headers.get("x-linked-etag") or first.headers.get("etag", "")).strip('W/"')
    return tag if re.fullmatch("[0-9a-f]{64}", tag) else None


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
