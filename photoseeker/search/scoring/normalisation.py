"""How high a score is, for this library."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats

# The limits are in bank deviations.
SPREAD_LIMITS, PRIOR_PHOTOS = (0.5, 1.2), 20


def robust_scale(sample: Floats) -> tuple[float, float]:
    """A centre and a deviation that the matches among the sample do not move."""
    median = float(np.median(sample))
    return median, 1.48 * float(np.median(np.abs(sample - median)))


@dataclass(frozen=True)
class Usual:
    """What is expected of a library that is too small to tell."""

    median: float
    spread: float
    highest_median: float  # A library may be all cats, so what is usual in it has a ceiling.

    def in_library(self, sample: Floats) -> tuple[float, float]:
        """A robust centre and deviation."""
        trust = len(sample) / (len(sample) + PRIOR_PHOTOS)
        median, scatter = robust_scale(sample)
        scatter = float(np.clip(scatter, *SPREAD_LIMITS))
        centre = trust * min(median, self.highest_median) + (1 - trust) * self.median
        return centre, trust * scatter + (1 - trust) * self.spread


def mean_of_best(values: Floats, count: int) -> float:
    count = min(count, len(values))
    return float(np.partition(values, -count)[-count:].mean()) if count else 0.0


def leading(values: NDArray[np.floating], count: int) -> Rows:
    """The positions of the highest, best first."""
    some = np.argpartition(-values, min(count, len(values)) - 1)[:count]
    return some[np.argsort(-values[some], kind="stable")]
