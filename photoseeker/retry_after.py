"""How long a busy server asks to be left alone."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime


def seconds_to_wait(header: str) -> float | None:
    """Retry-After is a number of seconds, or a date."""
    with suppress(ValueError, TypeError):
        if header.strip().isdigit():
            return int(header)
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
