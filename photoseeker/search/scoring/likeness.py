"""The steps that compare photos with photos: examples, `same` and `match`."""

import numpy as np

from photoseeker.library.catalog import NO_EVENT, Rows
from photoseeker.library.vectors import Floats
from photoseeker.search.context import Context, Sets
from photoseeker.search.scoring.cut import sigmoid
from photoseeker.search.scoring.relevance import contrast
from photoseeker.search.sets import PhotoSet, Probabilities
from photoseeker.search.steps import Match

# Cosines between photos.
SIMILAR, SIMILAR_FLOOR, SIMILAR_MARGIN, SOFTNESS = 0.80, 0.62, 0.08, 0.02
SAME_THING, MATCH_MARGIN = 0.80, 0.04
MOST_EXAMPLES, NEIGHBOURS, MOST_PAIRED = 50, 200, 3000


def cosines(context: Context, queries: Floats, rows: Rows) -> Floats:
    """Each row's best cosine to any query. In a very large scope the graph shortlists."""
    scorer = context.get_scorer()
    matrix, slots = scorer.vectors.matrix, scorer.slots[rows]
    if len(rows) < len(matrix) // 4:
        return np.asarray((matrix[slots] @ queries.T).max(axis=1))
    if graph := context.get_graph():
        labels, found = graph.nearest(queries, NEIGHBOURS)
        if (found[:, -1] < SIMILAR_FLOOR).all() or (
            found[:, -1] < np.minimum(SIMILAR, found[:, 1] - 2 * SIMILAR_MARGIN)
        ).all():
            best = np.zeros(len(matrix), np.float32)
            np.maximum.at(best, labels.ravel(), found.ravel())
            best[len(graph) :] = (matrix[len(graph) :] @ queries.T).max(axis=1)
            return best[slots]
    return np.asarray((matrix @ queries.T).max(axis=1)[slots])


def example_vectors(context: Context, examples: PhotoSet) -> Floats:
    if examples.outside is not None:
        return examples.outside.vectors
    scorer = context.get_scorer()
    return scorer.photo_vectors(scorer.embedded(examples.ranked()[:MOST_EXAMPLES]))


def resemblance(context: Context, examples: PhotoSet, rows: Rows) -> Probabilities:
    queries = example_vectors(context, examples)
    if not len(queries):
        return np.zeros(len(rows))
    found = cosines(context, queries, rows).astype(np.float64)
    edge = np.clip(found.max() - SIMILAR_MARGIN, SIMILAR_FLOOR, SIMILAR)
    return sigmoid((found - edge) / SOFTNESS)


def _occasions(step: Match, rows: Rows, context: Context) -> np.typing.NDArray[np.int64]:
    if step.differing != "light":
        return context.catalog.events(step.differing)[rows]
    leaning = contrast(context.get_scorer(), "a scene at night", "a scene in daylight", rows)
    return (leaning > 0).astype(np.int64)


def _side(context: Context, photos: PhotoSet) -> Rows:
    """A second sighting may look too different to have made the cut for the words."""
    return context.get_scorer().embedded(np.concatenate([photos.ranked(), photos.maybe]))[
        :MOST_PAIRED
    ]


def match(step: Match, sets: Sets, context: Context) -> PhotoSet:
    a, b = _side(context, sets[step.a]), _side(context, sets[step.b])
    if not len(a) or not len(b):
        return PhotoSet()
    scorer = context.get_scorer()
    similarity = scorer.photo_vectors(a) @ scorer.photo_vectors(b).T
    when_a, when_b = _occasions(step, a, context)[:, None], _occasions(step, b, context)
    similarity[(when_a == when_b) | (when_a == NO_EVENT) | (when_b == NO_EVENT)] = 0
    similarity[~np.isin(a, sets[step.a].rows)[:, None] & ~np.isin(b, sets[step.b].rows)] = 0
    best = float(similarity.max())
    edge = max(SIMILAR_FLOOR + SIMILAR_MARGIN, min(SAME_THING, best - MATCH_MARGIN))
    score = np.zeros(len(context.catalog))
    np.maximum.at(score, a, similarity.max(axis=1))
    np.maximum.at(score, b, similarity.max(axis=0))
    rows = np.flatnonzero(score >= edge)
    probability = sigmoid((score[rows] - edge) / SOFTNESS)
    return PhotoSet(rows, probability, evidence=float(probability.max(initial=0)))
