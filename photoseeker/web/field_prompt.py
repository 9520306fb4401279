"""Putting one prompt to the model, with a reply of one typed field."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from string import Template
from typing import Any

from PIL import Image

from photoseeker.models.vlm.reply_shapes import object_schema
from photoseeker.models.vlm.vision import PICTURE_SIDE, ContextFull, Message, Picture, VisionModel

SHORT_TEXT = {"type": "string", "minLength": 1, "maxLength": 200}
LONG_TEXT = SHORT_TEXT | {"maxLength": 400}
REPLY_TOKENS = 500


def as_picture(image: Image.Image) -> Picture:
    return Picture(hashlib.sha256(image.tobytes()).hexdigest(), image)


def message(
    model: VisionModel, prompt: str, images: Sequence[Image.Image], **values: str
) -> Message:
    text = files("photoseeker.web").joinpath("prompts", f"{prompt}.txt").read_text("utf-8")
    pictures = []
    for image in (image.convert("RGB") for image in images if model.info.can_see):
        image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        pictures.append(as_picture(image))
    return Message("user", Template(text).substitute(values).strip(), tuple(pictures))


def ask_for(model: VisionModel, field: str, shape: dict[str, Any], asked: Message) -> Any:
    """None when the reply does not have the shape's type. Callers fall back on something plain."""
    schema = object_schema({field: shape}, [field])
    with suppress(ContextFull, ValueError, LookupError, TypeError):
        value = json.loads(model.chat([asked], schema, REPLY_TOKENS))[field]
        kinds = {"string": str, "array": list}
        return value if type(value) is kinds.get(shape.get("type", ""), int) else None
    return None
