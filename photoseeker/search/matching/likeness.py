"""Comparing photos with example photos, from the library or attached to the question."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows
from photoseeker.indexing.thumbnails import WORKING_SIDE
from photoseeker.library.index.vectors import Floats
from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import photo_id
from photoseeker.photos.regions import crop, square
from photoseeker.search.context import Context
from photoseeker.search.matching.cut import sigmoid
from photoseeker.search.sets import Outside, PhotoSet, Probabilities

DETAIL_SIDE = 1600
MOST_EXAMPLES, NEIGHBOURS = 50, 200


def attach(path: Path, region: tuple[float, ...], context: Context) -> PhotoSet:
    """A photo that the user attached to a question, as a set.

    If the library has this photo, the set holds it, so its day and trip can be asked for.
    """
    encoder = context.get_scorer().encoder
    try:
        with unlocked():
            picture = pixels.load(path, DETAIL_SIDE if region else WORKING_SIDE, encoder.image_side)
    except UnreadablePhoto as error:
        raise PhotoSeekerError(f"The photo {path} cannot be used: {error}.") from None
    vectors = encoder.embed_pixels(square(crop(picture, region), encoder.image_side)[None])
    key = context.library.thumbnails.photo_at(path) or photo_id(path)
    photos = PhotoSet.certain(context.catalog.rows([key]))
    return replace(photos, evidence=1.0, outside=Outside(path, vectors, region))


def cosines(context: Context, queries: Floats, rows: Rows) -> Floats:
    """Each row's best cosine to any query. In a very large scope the graph shortlists."""
    scorer = context.get_scorer()
    matrix = scorer.vectors.matrix
    slots = scorer.slots[rows]
    scale = scorer.calibration
    if len(rows) < len(matrix) // 4:
        return np.asarray((matrix[slots] @ queries.T).max(axis=1))
    if graph := context.get_graph():
        labels, found = graph.nearest(queries, NEIGHBOURS)
        if (found[:, -1] < scale.least_similar).all() or (
            found[:, -1] < np.minimum(scale.similar, found[:, 1] - 2 * scale.similar_margin)
        ).all():
            best = np.zeros(len(matrix), np.float32)
            np.maximum.at(best, labels.ravel(), found.ravel())
            best[len(graph) :] = (matrix.since(len(graph)) @ queries.T).max(axis=1)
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
    scale = context.get_scorer().calibration
    edge = np.clip(found.max() - scale.similar_margin, scale.least_similar, scale.similar)
    return sigmoid((found - edge) / scale.softness)


def look_alikes(context: Context, examples: Rows, among: Rows) -> Rows:
    """So alike that a mark on an example would most likely be right for them too."""
    scorer = context.get_scorer()
    examples = scorer.embedded(examples)[:MOST_EXAMPLES]
    among = scorer.embedded(among)
    if not (len(examples) and len(among)):
        return among[:0]
    near = among[np.argsort(-cosines(context, scorer.photo_vectors(examples), among))[:NEIGHBOURS]]
    likeness = scorer.distinctive_vectors(near) @ scorer.distinctive_vectors(examples).T
    return np.sort(near[likeness.max(axis=1) >= scorer.calibration.follows_mark])
