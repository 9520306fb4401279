"""Telling from a CLIP vector that a photo plainly holds no words, so that OCR can pass it by."""

import numpy as np

from photoseeker.events.clock import Mask
from photoseeker.models.clip.clip_specs import Encoder, Floats

WITH_WORDS = (
    "a sign with words on it",
    "text",
    "a screenshot",
    "a shop",
    "a city street",
    "a building",
    "a vehicle",
    "a product with a label",
    "a room",
    "people",
)
WITHOUT_WORDS = (
    "a natural landscape",
    "an animal",
    "plants and flowers",
    "the sky",
    "water",
    "rocks",
    "a forest",
)
# In deviations of the photo's scores on everyday subjects.
MARGIN = 1.0


def wordlessness(vectors: Floats, encoder: Encoder) -> Floats:
    words, nature = (
        (vectors @ encoder.embed_texts([f"a photo of {text}" for text in texts]).T).max(axis=1)
        for texts in (WITH_WORDS, WITHOUT_WORDS)
    )
    return np.asarray((nature - words) / (vectors @ encoder.bank().T).std(axis=1))


def is_wordless(vectors: Floats, encoder: Encoder) -> Mask:
    return wordlessness(vectors, encoder) > MARGIN
