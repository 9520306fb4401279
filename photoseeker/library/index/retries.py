"""When to try again after a failure that may not be the photo's fault."""

import time

PROMPT_TRIES, FIRST_PAUSE_SECONDS, MOST_DOUBLINGS = 3, 86400, 6


def retry_time(tries: int) -> int:
    """The next few scans, then ever more seldom: a file that always hangs is slow to fail."""
    if tries < PROMPT_TRIES:
        return 0
    return int(time.time()) + (FIRST_PAUSE_SECONDS << min(tries - PROMPT_TRIES, MOST_DOUBLINGS))
