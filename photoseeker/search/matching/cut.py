"""Where a set ends: probabilities from scores, then the cut with the best expected F1."""

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Rows
from photoseeker.search.sets import PhotoSet, Probabilities

Logits = NDArray[np.float64]
# A scope this small is an event that the user named; this large, a library.
NARROW_SCOPE, WIDE_SCOPE = 30, 400
NEGLIGIBLE = 0.01
# As logits: the step that is a break, a photo that is kept even so, and one that is just left out.
BREAK, CLEAR, JUST_OUT = 3.0, 2.5, -1.0
# A rough answer is still worth more to a person than "none" when something is probably there.
LEAST_EXPECTED = 0.45
MAYBE_SHARE, LEAST_MAYBE, MOST_MAYBE = 0.2, 0.06, 60
# Where none is kept: the chance that a photo needs to be shown apart, and how many are.
LEAST_NEAREST, MOST_NEAREST = 0.1, 6
# With less chance than this that its best photo is right, a set is not stated as a fact.
DOUBTFUL_BELOW = 0.7


def sigmoid(logits: Logits) -> Probabilities:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def logit(probability: Probabilities) -> Logits:
    bounded = np.clip(probability, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(bounded / (1 - bounded)))


def narrowness(scope_size: int) -> float:
    share = np.log(WIDE_SCOPE / max(scope_size, 1)) / np.log(WIDE_SCOPE / NARROW_SCOPE)
    return float(np.clip(share, 0, 1))


def with_break(logits: Logits) -> Logits:
    """Where the ranking falls off a step, as from moons to suns, what follows is only a maybe."""
    ranked = np.sort(logits[logits > JUST_OUT])[::-1]
    after = ranked[1:][(-np.diff(ranked) >= BREAK) & (ranked[1:] < CLEAR)]
    if not len(after) or after[0] <= JUST_OUT:
        return logits
    return np.where(logits > after[0], logits, logits - after[0] + JUST_OUT)


def expected_f1_size(probability: Probabilities) -> int:
    """How many of these, sorted best first, to keep. None of them may be best."""
    if not len(probability):
        return 0
    sizes = np.arange(1, len(probability) + 1)
    expected = 2 * np.cumsum(probability) / (sizes + probability.sum())
    return int(np.argmax(expected)) + 1


def cut(rows: Rows, probability: Probabilities, presence: float = 1.0) -> PhotoSet:
    """`probability` assumes that something matches; `presence` is the chance that it does."""
    order = np.flatnonzero(probability > NEGLIGIBLE)
    order = order[np.argsort(-probability[order], kind="stable")]
    ranked = probability[order]
    size = expected_f1_size(ranked)
    expected = 2 * ranked[:size].sum() / (size + max(1.0, ranked.sum())) if size else 0.0
    if presence * max(expected, LEAST_EXPECTED) <= 1 - presence:
        size = 0
    evidence = float(presence * ranked[:1].sum())
    if not size:
        nearest = order[presence * ranked >= LEAST_NEAREST][:MOST_NEAREST]
        return PhotoSet(maybe=rows[nearest], evidence=evidence)
    floor = max(LEAST_MAYBE, MAYBE_SHARE * float(ranked[size - 1]))
    near = order[size:][ranked[size:] >= floor][:MOST_MAYBE]
    kept = np.sort(order[:size])
    is_doubtful = evidence < DOUBTFUL_BELOW
    return PhotoSet(rows[kept], probability[kept], rows[near], evidence, is_doubtful=is_doubtful)
