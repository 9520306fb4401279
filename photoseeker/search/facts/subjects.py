"""What a set of photos shows: which kinds of a thing, and what is photographed most."""

from collections import Counter

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.search.context import Context
from photoseeker.search.facts.examining import SHARPNESS, likely_answers
from photoseeker.search.findings import Kinds
from photoseeker.search.matching.search_state import showing
from photoseeker.search.sets import PhotoSet
from photoseeker.search.text.english import canonical

# A photo counts for the likeliest kind only if that has this chance among all kinds.
CLEAR_KIND = 0.4
MOST_SAMPLED, MOST_TRIED, MOST_NAMED, LEAST_PHOTOS = 4000, 12, 5, 2
# A subject is no news if this share of its photos, or of another's, are the same.
SHARED = 0.6


def kinds_in(rows: Rows, subject: str, context: Context) -> Kinds | None:
    """None if no kinds of the subject are known."""
    scorer = context.get_scorer()
    names = list(
        dict.fromkeys([*scorer.kinds_of(subject), *map(canonical, likely_answers(subject))])
    )
    if len(names) < 2 or not len(rows := scorer.embedded(rows)):
        return None
    vectors = np.array([scorer.text_vector(name) for name in names])
    odds = SHARPNESS * scorer.shown_vectors(rows, subject) @ vectors.T
    is_clear = np.exp(odds - odds.max(axis=1, keepdims=True)).sum(axis=1) <= 1 / CLEAR_KIND
    counts = Counter(names[number] for number in odds.argmax(axis=1)[is_clear])
    return Kinds(tuple(counts.most_common()), int(np.count_nonzero(~is_clear)))


def commonest_subjects(rows: Rows, context: Context) -> dict[str, PhotoSet]:
    """Commonest first, each with the photos that asking for it gives."""
    scorer = context.get_scorer()
    rows = scorer.embedded(rows)
    votes = Counter(scorer.nearest_nouns(rows[:: 1 + len(rows) // MOST_SAMPLED]))
    found = {noun: showing(noun, rows, context) for noun, _ in votes.most_common(MOST_TRIED)}
    kept: dict[str, PhotoSet] = {}
    for noun, photos in sorted(found.items(), key=lambda entry: -len(entry[1])):
        shared = max((np.isin(photos.rows, other.rows).sum() for other in kept.values()), default=0)
        if len(photos) >= LEAST_PHOTOS and not photos.is_doubtful and shared < SHARED * len(photos):
            kept[noun] = photos
    return dict(list(kept.items())[:MOST_NAMED])
