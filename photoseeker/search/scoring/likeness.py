"""Comparing photos with photos."""

import numpy as np

from photoseeker.library.catalog import Rows
from photoseeker.library.vectors import Floats
from photoseeker.search.context import Context
from photoseeker.search.scoring.cut import sigmoid
from photoseeker.search.sets import PhotoSet, Probabilities

# Cosines between photos.
SIMILAR, SIMILAR_FLOOR, SIMILAR_MARGIN, SOFTNESS = 0.80, 0.62, 0.08, 0.02
MOST_EXAMPLES, NEIGHBOURS = 50, 200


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
