"""Reading the words in a picture, Latin and Chinese, with the models that rapidocr ships."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.hardware import silence_telemetry

# Two sizes get different words wrong. A small photo is enlarged, so that its print is found.
READING_SIDE, SECOND_SIDE, MOST_ENLARGED, LEAST_SIDE = 1700, 1300, 2.2, 64
THREADS = 2
LINE_HEIGHT, WIDEST, BLANK = 48, 1600, 0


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


def _letter_chances(picture: Image.Image, corners: Sequence[float]) -> NDArray[np.float32]:
    """For each slice of a line, the chance of each of the model's outputs."""
    session, _ = _recogniser()
    line = np.asarray(_straightened(picture, corners), np.float32).transpose(2, 0, 1)[None, ::-1]
    return np.asarray(session.run(None, {session.get_inputs()[0].name: line / 127.5 - 1})[0][0])


def legibility(picture: Image.Image, corners: Sequence[float]) -> float:
    """The chance of a line's most doubtful letter, whatever its case."""
    chances = _letter_chances(picture, corners)
    cases = {number: group for group in _recogniser()[1].values() for number in group}
    letters = ((frame, cases.get(int(frame.argmax()))) for frame in chances)
    # A slice at a letter's edge is partly blank, and a space may come or go.
    odds = (
        frame[group].sum() / (1 - frame[BLANK] - frame[-1]) for frame, group in letters if group
    )
    return float(min(odds, default=0))


def misfit(picture: Image.Image, corners: Sequence[float], word: str) -> float:
    """How well a line of a picture could be read as a given word.

    The log likelihood lost by reading the word somewhere in the line, for each letter.
    """
    _, outputs = _recogniser()
    if not set(word) <= outputs.keys():
        return np.inf
    chances = _letter_chances(picture, corners) + 1e-12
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
