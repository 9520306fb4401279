"""Reading the words in a picture, Latin and Chinese, with the models that rapidocr ships."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.onnx import silence_telemetry

# Two sizes get different words wrong. A small photo is enlarged, so that its print is found.
READING_SIDE, SECOND_SIDE, MOST_ENLARGED, LEAST_SIDE = 1700, 1300, 2.2, 64
THREADS = 2


@cache
def _engine() -> Any:
    silence_telemetry()
    try:
        from rapidocr import RapidOCR

        engine = RapidOCR(
            params={
                "Global.log_level": "critical",
                # Doubtful readings are kept, since the search allows for mistakes.
                "Global.text_score": 0.3,
                "Det.limit_side_len": LEAST_SIDE,
                "Det.thresh": 0.2,
                "Det.box_thresh": 0.3,
                "Global.use_cls": False,  # Photos are already upright.
                "EngineConfig.onnxruntime.intra_op_num_threads": THREADS,
            }
        )
        engine(np.full((64, 64, 3), 255, np.uint8))
    except Exception as error:
        raise PhotoSeekerError(f"The model that reads words cannot start ({error}).") from None
    return engine


def _read_at(picture: Image.Image, side: int) -> Iterator[tuple[str, list[float]]]:
    scale = min(MOST_ENLARGED * side / READING_SIDE, side / max(picture.size))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    canvas = Image.new("RGB", (max(size[0], LEAST_SIDE), max(size[1], LEAST_SIDE, size[0] // 6)))
    canvas.paste(picture.resize(size, Image.Resampling.BICUBIC))
    result = _engine()(canvas)
    for number, text in enumerate(getattr(result, "txts", None) or ()):
        corners = (np.asarray(result.boxes[number], float) / size).clip(0, 1).round(4)
        yield str(text), corners.ravel().tolist()


def read_lines(picture: Image.Image) -> list[tuple[str, list[float]]]:
    """Each line of text, with x and y of its corners as fractions, clockwise from the top left."""
    lines = list(_read_at(picture, READING_SIDE))
    if any(len(text) > 2 for text, _ in lines):
        known = {text for text, _ in lines}
        lines += [line for line in _read_at(picture, SECOND_SIDE) if line[0] not in known]
    return lines
