"""A rotating log for each kind of process. It also gets what the process's children print."""

import logging
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from photoseeker.errors import explain
from photoseeker.paths import PRIVATE_FILE, home, make_private_folder, protect_home


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).touch(PRIVATE_FILE)
        return super()._open()


def start_logging(name: str) -> None:
    with suppress(OSError):
        protect_home()
        make_private_folder(folder := home() / "logs")
        handler = _PrivateLog(
            folder / f"{name}.log",
            maxBytes=2**20,
            backupCount=2,
            encoding="utf-8",
            errors="backslashreplace",
            delay=True,
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logging.raiseExceptions = False  # A log that cannot be written is no news for the user.
        logging.getLogger("photoseeker").addHandler(handler)


def sentence_for(error: BaseException) -> str:
    """For the user. A bug is also logged."""
    if message := explain(error):
        return message
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return f"Something went wrong ({type(error).__name__}); the log in {home() / 'logs'} has more."
