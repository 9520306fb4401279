"""Where PhotoSeeker keeps things, and how it writes them safely."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

REPLACE_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0)


def home() -> Path:
    """Settings, models and the default library. PHOTOSEEKER_HOME moves all three."""
    chosen = os.environ.get("PHOTOSEEKER_HOME")
    return Path(chosen) if chosen else user_data_path("PhotoSeeker", appauthor=False)


def default_library() -> Path:
    return home() / "library"


def models_folder() -> Path:
    chosen = os.environ.get("PHOTOSEEKER_MODELS")
    return Path(chosen) if chosen else home() / "models"


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while either is open, as a viewer or a virus scanner has it for a moment."""
    for wait in REPLACE_WAITS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(wait)
    return os.replace(source, target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path that becomes `target` only when the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        scratch.unlink(missing_ok=True)
        yield scratch
        _replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)
