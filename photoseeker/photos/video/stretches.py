"""How a video is divided into tasks. Importing this loads no decoder."""

import math
from dataclasses import dataclass

# Whatever is in view for this many seconds is in a sampled frame.
GAP = 3.0
FRAMES_A_STRETCH = 20
# A video longer than this has its frames spread more thinly.
MOST_STRETCHES = 30


@dataclass(frozen=True)
class Stretch:
    """A video is looked through in stretches, each a task of bounded time and memory."""

    start: float
    end: float
    gap: float

    @property
    def is_sparse(self) -> bool:
        return self.gap > GAP


def stretches(duration: float) -> list[Stretch]:
    gap = max(GAP, duration / (MOST_STRETCHES * FRAMES_A_STRETCH))
    length = gap * FRAMES_A_STRETCH
    number = min(MOST_STRETCHES, max(1, math.ceil(duration / length)))
    return [Stretch(n * length, (n + 1) * length, gap) for n in range(number)]
