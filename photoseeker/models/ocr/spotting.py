"""How well a line of a picture could be read as a given word.

OCR keeps only its likeliest letter at each place. On a blurred sign the right letters are often
a close second, which shows once the word is known.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from photoseeker.models.onnx import silence_telemetry

LINE_HEIGHT, WIDEST, BLANK = 48, 1600, 0


@cache
def _recogniser() -> tuple[Any, dict[str, list[int]]]:
    """rapidocr's own model, and each lower-case letter's outputs."""
    silence_telemetry()
    import onnxruntime

    package = find_spec("rapidocr")
    assert package and package.origin
    path = next(Path(package.origin).parent.glob("models/*_rec_*.onnx"))
    session, outputs = onnxruntime.InferenceSession(path), dict[str, list[int]]()
    for number, letter in enumerate(
        session.get_modelmeta().custom_metadata_map["character"].splitlines(), 1
    ):
        outputs.setdefault(letter.lower(), []).append(number)
    return session, outputs


def _straightened(picture: Image.Image, corners: Sequence[float]) -> Image.Image:
    points = np.reshape(corners, (4, 2)) * picture.size
    width, height = (max(1.0, float(np.linalg.norm(points[0] - points[n]))) for n in (1, 3))
    size = int(np.clip(LINE_HEIGHT * width / height, LINE_HEIGHT, WIDEST)), LINE_HEIGHT
    quad = points[[0, 3, 2, 1]].ravel().tolist()
    return picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)


def misfit(picture: Image.Image, corners: Sequence[float], word: str) -> float:
    """The log likelihood lost by reading the word somewhere in the line, for each letter."""
    session, outputs = _recogniser()
    if not set(word) <= outputs.keys():
        return np.inf
    line = np.asarray(_straightened(picture, corners), np.float32).transpose(2, 0, 1)[None, ::-1]
    chances = session.run(None, {session.get_inputs()[0].name: line / 127.5 - 1})[0][0] + 1e-12
    # The word's letters with a blank between each two, as the model spells them.
    states = [group for letter in word for group in (outputs[letter], [BLANK])][:-1]
    lost = np.log(chances.max(axis=1) / [chances[:, group].sum(axis=1) for group in states]).T
    may_skip = np.array([n % 2 == 0 and states[n] != states[n - 2] for n in range(len(states))])
    cost, best = np.full(len(states), np.inf), np.inf
    for frame in lost:
        stepped, skipped = np.append(0, cost[:-1]), np.append([0, np.inf], cost[:-2])
        cost = frame + np.minimum(np.minimum(cost, stepped), np.where(may_skip, skipped, np.inf))
        best = min(best, float(cost[-1]))
    return best / len(word)
