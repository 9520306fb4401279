"""The parts of a photo that a question is about."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from photoseeker.models.clip.bank import bank_subjects
from photoseeker.models.clip.clip_specs import Encoder
from photoseeker.models.vlm.vision import VisionModel
from photoseeker.photos.regions import WHOLE, WINDOWS, crop, overlap, square
from photoseeker.web import passages
from photoseeker.web.field_prompt import as_picture, ask_for, message
from photoseeker.web.lookup import Region

MOST_REGIONS, GROUNDING_SCALE, MOST_OVERLAP = 3, 1000, 0.2
# Qwen places boxes well only from 1,024 tokens, each of which is this many pixels across.
GROUNDING_TOKENS, TOKEN_SIDE = 1024, 32
# In deviations of the photo's scores on everyday subjects.
LEAST_GAIN, LEAST_SCORE = 0.3, 2.0
_BOX = {"type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4}
BOXES = {"type": "array", "items": _BOX, "maxItems": MOST_REGIONS}


def _for_grounding(picture: Image.Image) -> Image.Image:
    scale = math.sqrt(GROUNDING_TOKENS / (picture.width * picture.height))
    width, height = (math.ceil(side * scale) * TOKEN_SIDE for side in picture.size)
    return picture.convert("RGB").resize((width, height))


def _grounded(picture: Image.Image, question: str, model: VisionModel) -> list[tuple[float, ...]]:
    asked, boxes = message(model, "ground", [], question=question), list[tuple[float, ...]]()
    asked = replace(asked, pictures=(as_picture(_for_grounding(picture)),))
    for box in (ask_for(model, "boxes", BOXES, asked) or [])[:MOST_REGIONS]:
        if isinstance(box, list) and len(box) == 4 and all(type(edge) is int for edge in box):
            edges = tuple(min(1.0, max(0.0, edge / GROUNDING_SCALE)) for edge in box)
            boxes += [edges] * (edges[0] < edges[2] and edges[1] < edges[3])
    return boxes


def find_regions(
    picture: Image.Image, question: str, encoder: Encoder, model: VisionModel | None
) -> list[Region]:
    """The model's own boxes, else the windows that CLIP finds closer to the question than the
    whole photo is. Each is described, for now, by the nearest everyday subject."""
    grounded = _grounded(picture, question, model) if model and model.info.can_ground else []
    boxes = grounded or [WHOLE, *WINDOWS]
    squares = [square(crop(picture, box), encoder.image_side) for box in boxes]
    vectors = encoder.embed_pixels(np.stack(squares))
    usual, chosen = vectors @ encoder.bank().T, list(range(len(grounded)))
    if not grounded and (subject := " ".join(passages.keywords(question))):
        score = (vectors @ encoder.embed_texts([subject])[0] - usual.mean(1)) / usual.std(1)
        for n in np.argsort(-score).tolist():
            is_new = all(overlap(boxes[n], boxes[other]) <= MOST_OVERLAP for other in chosen)
            chosen += [n] * bool(is_new and score[n] >= max(LEAST_SCORE, score[0] + LEAST_GAIN))
    subjects = bank_subjects()
    return [Region(boxes[n], subjects[usual[n].argmax()]) for n in chosen[:MOST_REGIONS] or [0]]
