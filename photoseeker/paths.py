"""Where PhotoSeeker keeps things, and how it writes them safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Settings, models and the default library. PHOTOSEEKER_HOME moves all three."""
    chosen = os.environ.get("PHOTOSEEKER_HOME")
    return Path(chosen) if chosen else user_data_path("PhotoSeeker", appauthor=False)


def default_library() -> Path:
    return home() / "library"


def models_folder() -> Path:
    chosen = os.environ.get("PHOTOSEEKER_MODELS")
    return Path(chosen) if chosen else home() / "models"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path that becomes `target` only when the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        scratch.unlink(missing_ok=True)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
