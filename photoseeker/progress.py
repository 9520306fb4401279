"""How long work reports on itself. It is cancelled by closing its generator."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

Stage = Literal["scanning", "reading", "embedding", "downloading", "preparing"]
RATE_WINDOW_SECONDS = 30
# The label of the pass after which every photo can be searched.
LOOKING = "Looking at photos"


@dataclass(frozen=True)
class Progress:
    stage: Stage
    label: str
    done: int = 0
    total: int = 0
    per_second: float = 0.0

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.per_second if self.per_second > 0 else None


class Meter:
    """Counts one stage's work. The rate is a recent one, so a pause soon drops out of it."""

    def __init__(self, stage: Stage, label: str, total: int, done: int = 0) -> None:
        self._stage = stage
        self._label = label
        self._total = total
        self._done = done
        self._marks = deque([(time.monotonic(), done)])

    def advance(self, count: int) -> Progress:
        self._done += count
        now = time.monotonic()
        while len(self._marks) > 1 and now - self._marks[0][0] > RATE_WINDOW_SECONDS:
            self._marks.popleft()
        since, done_then = self._marks[0]
        self._marks.append((now, self._done))
        rate = (self._done - done_then) / (now - since) if now > since else 0.0
        return Progress(self._stage, self._label, self._done, self._total, rate)
