"""Reading the words in a picture, Latin and Chinese, with the models that rapidocr ships.

Finding lines costs by the pixel, and most of a photo has none. So a small copy gets a glance, and
the photo a close look only where the glance saw print that it could not read for sure.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.hardware import silence_telemetry

Floats = NDArray[np.float32]
# A small photo is enlarged, so that its print is found.
READING_SIDE, MOST_ENLARGED, GLANCE = 1700, 2.2, 0.58
# Several photos at once go faster than one on several threads.
THREADS = max(1, (os.cpu_count() or 2) // 4)
# The finder takes sizes in these steps. It gives each pixel's chance of being in a line.
STEP, FAINT, IN_LINE, LEAST_LINE = 32, 0.04, 0.2, 0.3
# In pixels of the glance: what is taken in around faint print.
SURROUNDINGS = 10
# As the mean chance of a line's letters. Doubtful readings are kept: search allows for mistakes.
LEGIBLE, SURE = 0.3, 0.98
LINE_HEIGHT, WIDEST, BLANK, UPRIGHT = 48, 1600, 0, 1.5


def _session(task: str) -> Any:
    import onnxruntime

    package = find_spec("rapidocr")
    assert package and package.origin
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    # The two models take turns, so the threads of one must not spin while the other works.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # No two windows have one size.
    path = next(Path(package.origin).parent.glob(f"models/*_{task}_*.onnx"))
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@dataclass(frozen=True)
class _Models:
    """`outline` draws boxes round what the `finder` marks. `letters` are the `reader`'s outputs."""

    finder: Any
    outline: Any
    reader: Any
    letters: list[str]


@cache
def _models() -> _Models:
    """A failure here must not pass for a fault of the photo, which would then count as read."""
    try:
        silence_telemetry()
        from rapidocr.ch_ppocr_det.utils import DBPostProcess

        outline = DBPostProcess(IN_LINE, LEAST_LINE, unclip_ratio=1.6, use_dilation=True)
        reader = _session("rec")
        letters = reader.get_modelmeta().custom_metadata_map["character"].splitlines()
        return _Models(_session("det"), outline, reader, ["", *letters, " "])
    except Exception as error:
        raise PhotoSeekerError(f"The model that reads words cannot start ({error}).") from None


def _run(session: Any, picture: Image.Image) -> Floats:
    blue_first = np.asarray(picture).transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
    return np.asarray(session.run(None, {"x": blue_first / 127.5 - 1})[0][0])


@cache
def _outputs() -> dict[str, list[int]]:
    """Each lower-case letter's outputs."""
    outputs = dict[str, list[int]]()
    for number, letter in enumerate(_models().letters[1:-1], 1):
        outputs.setdefault(letter.lower(), []).append(number)
    return outputs


def _find(picture: Image.Image, window: Floats, scale: float) -> tuple[Floats, list[Floats]]:
    """Where a window of the picture has print, and each line's corners. All are in fractions."""
    start, extent = window[0], window[1] - window[0]
    width, height = (STEP * max(1, round(side * scale / STEP)) for side in extent * picture.size)
    box = (window * picture.size).ravel().tolist()
    ink = _run(_models().finder, picture.resize((width, height), Image.Resampling.BICUBIC, box))
    lines = _models().outline(ink[None], (height, width))[0]
    return ink[0], [start + extent * corners / (width, height) for corners in lines]


def _straightened(picture: Image.Image, corners: Sequence[float]) -> Image.Image:
    """A line that runs downwards is laid on its side."""
    points = np.reshape(corners, (4, 2)) * picture.size
    width, height = (max(1.0, float(np.linalg.norm(points[0] - points[n]))) for n in (1, 3))
    if height >= UPRIGHT * width:
        points, width, height = np.roll(points, -1, axis=0), height, width
    size = int(np.clip(LINE_HEIGHT * width / height, LINE_HEIGHT, WIDEST)), LINE_HEIGHT
    larger = int(np.clip(height / LINE_HEIGHT, 1, 4))  # A transform alone would skip pixels.
    quad = points[[0, 3, 2, 1]].ravel().tolist()
    wide = larger * size[0], larger * size[1]
    line = picture.transform(wide, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    return line.reduce(larger)


def _letter_chances(picture: Image.Image, corners: Sequence[float]) -> Floats:
    """For each slice of a line, the chance of each of the model's outputs."""
    return _run(_models().reader, _straightened(picture, corners))


def _read(picture: Image.Image, corners: Sequence[float]) -> tuple[str, float]:
    """A line's text, and the mean chance of its letters."""
    chances = _letter_chances(picture, corners)
    best = chances.argmax(axis=1)
    slices = np.flatnonzero((best != BLANK) & (np.diff(best, prepend=BLANK) != 0))
    text = "".join(_models().letters[number] for number in best[slices]).strip()
    return text, float(chances[slices, best[slices]].mean()) if text else 0.0


def _windows(is_faint: NDArray[np.uint8]) -> Iterator[Floats]:
    """Boxes around the print, each as its top left and bottom right. None overlaps another."""
    import cv2

    size = is_faint.shape[::-1]
    covered = cv2.dilate(is_faint, np.ones((2 * SURROUNDINGS + 1,) * 2, np.uint8))
    while True:
        boxes = np.asarray(cv2.connectedComponentsWithStats(covered)[2])[1:]
        if (boxes[:, 2] * boxes[:, 3] == boxes[:, 4]).all():
            break
        for left, top, width, height, _ in boxes:
            covered[top : top + height, left : left + width] = 1
    return (np.array([box[:2], box[:2] + box[2:4]]) / size for box in boxes)


def _holds(corners: Floats, other: Floats) -> bool:
    middle = other.mean(axis=0)
    return bool((corners.min(axis=0) <= middle).all() and (middle <= corners.max(axis=0)).all())


def _readings(picture: Image.Image) -> Iterator[tuple[str, float, Floats]]:
    """Each line's text, its chance and its corners. A doubtful line comes twice."""
    scale = min(MOST_ENLARGED, READING_SIDE / max(picture.size))
    ink, lines = _find(picture, np.array([[0, 0], [1, 1]], np.float32), GLANCE * scale)
    import cv2  # Only now is it known to load.

    is_faint = (ink > FAINT).astype(np.uint8)
    for corners in lines:
        text, chance = _read(picture, corners.ravel().tolist())
        yield text, chance, corners
        if chance >= SURE:
            cv2.fillConvexPoly(is_faint, (corners * ink.shape[::-1]).round().astype(np.int32), 0)
    for window in _windows(is_faint):
        for corners in _find(picture, window, scale)[1]:
            yield *_read(picture, corners.ravel().tolist()), corners


def read_lines(picture: Image.Image) -> list[tuple[str, list[float]]]:
    """Each line of text, with x and y of its corners as fractions, clockwise from the top left."""
    found: list[tuple[str, Floats]] = []
    for text, chance, corners in _readings(picture.convert("RGB")):
        # A close look may also catch a piece of a neighbouring line.
        is_known = any(text in known and _holds(place, corners) for known, place in found)
        if chance >= LEGIBLE and not is_known:
            found.append((text, corners))
    return [(text, corners.clip(0, 1).round(4).ravel().tolist()) for text, corners in found]


def legibility(picture: Image.Image, corners: Sequence[float]) -> float:
    """The chance of a line's most doubtful letter, whatever its case."""
    chances = _letter_chances(picture, corners)
    cases = {number: group for group in _outputs().values() for number in group}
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
    outputs = _outputs()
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
