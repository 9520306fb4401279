"""A rotating log for each long-lived process. Questions and file names are not written to it."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from photoseeker.paths import home


def start_logging(name: str) -> None:
    with suppress(OSError):
        (folder := home() / "logs").mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            folder / f"{name}.log", maxBytes=2**20, backupCount=2, encoding="utf-8"
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logging.getLogger("photoseeker").addHandler(handler)
