"""Reading the words in a picture, Latin and Chinese, with the models that rapidocr ships."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.onnx import silence_telemetry

Box = tuple[float, float, float, float]
READING_SIDE, THREADS = 1600, 2
# Enlarging a panorama's short side to the detector's size would take gigabytes.
WIDEST_SHAPE = 3


@cache
def _engine() -> Any:
    silence_telemetry()
    try:
        from rapidocr import RapidOCR

        engine = RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,  # Photos are already upright.
                "EngineConfig.onnxruntime.intra_op_num_threads": THREADS,
            }
        )
        engine(np.full((64, 64, 3), 255, np.uint8))
    except Exception as error:
        raise PhotoSeekerError(f"The model that reads words cannot start ({error}).") from None
    return engine


def read_lines(picture: Image.Image) -> list[tuple[str, Box]]:
    """Each line of text with its box, as fractions of the picture."""
    least = max(64, max(picture.size) // WIDEST_SHAPE)
    padded = picture.crop((0, 0, max(picture.width, least), max(picture.height, least)))
    result = _engine()(padded)
    lines = []
    for number, text in enumerate(getattr(result, "txts", None) or ()):
        corners = (np.asarray(result.boxes[number], float) / picture.size).clip(0, 1).round(4)
        lines.append((str(text), (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())))
    return lines
