"""Where PhotoSeeker keeps things, and how it writes them safely."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

REPLACE_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0)
PRIVATE_FILE, PRIVATE_FOLDER, OTHERS = 0o600, 0o700, stat.S_IRWXG | stat.S_IRWXO


def home() -> Path:
    """Settings, models and the default library. PHOTOSEEKER_HOME moves all three."""
    chosen = os.environ.get("PHOTOSEEKER_HOME")
    return Path(chosen) if chosen else user_data_path("PhotoSeeker", appauthor=False)


def default_library() -> Path:
    return home() / "library"


def models_folder() -> Path:
    chosen = os.environ.get("PHOTOSEEKER_MODELS")
    return Path(chosen) if chosen else home() / "models"


def make_private(path: Path, with_contents: bool = True) -> None:
    """Takes away what others may do with it. A folder that is private already is not entered."""
    with suppress(OSError):  # It is missing, or its disk is read-only or knows no owners.
        mode = path.stat().st_mode
        if mode & OTHERS:
            for part in path.iterdir() if with_contents and stat.S_ISDIR(mode) else ():
                if not part.is_symlink():
                    make_private(part)
            path.chmod(stat.S_IMODE(mode) & ~OTHERS)


def make_private_folder(folder: Path) -> None:
    """Also the folders above it that are missing."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_private_folder(folder.parent)
        folder.mkdir(PRIVATE_FOLDER, exist_ok=True)


def protect_home() -> None:
    """Earlier releases left these open. The models may be shared, and tell nothing of the user."""
    for pattern in ("settings*.json", "nominatim.json", "window.ini", "logs", "launch.log"):
        for path in home().glob(pattern):
            make_private(path)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while either is open, as a viewer or a virus scanner has it for a moment."""
    for wait in REPLACE_WAITS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(wait)
    return os.replace(source, target)


@contextmanager
def replacing(target: Path, is_private: bool = False) -> Iterator[Path]:
    """A scratch path that becomes `target` only when the block ends well."""
    if is_private:
        make_private_folder(target.parent)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        scratch.unlink(missing_ok=True)
        if is_private:
            scratch.touch(PRIVATE_FILE)
        yield scratch
        _replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)
