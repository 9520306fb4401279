"""Finding faces and describing each as a unit vector: OpenCV's models, or dlib's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.clip.specs import Floats
from photoseeker.models.download import Bundle, RemoteFile
from photoseeker.photos.regions import overlap

Box = tuple[float, float, float, float]
Found = Iterator[tuple[tuple[float, ...], Floats]]
FINDING_SIDE, LEAST_FACE_PIXELS = 1280, 32
OPENCV_FILES = Bundle(
    "faces",
    "the face finder",
    (
        RemoteFile(
            "opencv/face_detection_yunet",
            "face_detection_yunet_2023mar.onnx",
            232_589,
            "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
        ),
        RemoteFile(
            "opencv/face_recognition_sface",
            "face_recognition_sface_2021dec.onnx",
            38_696_353,
            "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
        ),
    ),
)
DLIB_CONFIDENCE = 0.4
YUNET_CONFIDENCE, YUNET_SIDES, SAME_FACE_OVERLAP = 0.85, (FINDING_SIDE, 320), 0.3


def _opencv() -> Callable[[Image.Image], Found]:
    import cv2

    # As bytes, since OpenCV cannot open every path on Windows.
    yunet, sface = (np.fromfile(path, np.uint8) for path in OPENCV_FILES.paths)
    nothing = np.empty(0, np.uint8)
    detector = cv2.FaceDetectorYN.create("onnx", yunet, nothing, (320, 320), YUNET_CONFIDENCE)
    recogniser = cv2.FaceRecognizerSF.create("onnx", sface, nothing)

    def find(picture: Image.Image) -> Found:
        pixels = np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
        boxes = list[tuple[float, ...]]()
        for side in YUNET_SIDES:  # It misses a face that fills a large picture.
            scale = min(1.0, side / max(picture.size))
            size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
            detector.setInputSize(size)
            _, rows = detector.detect(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
            for row in () if rows is None else (rows / scale).astype(np.float32):
                x, y, width, height = row[:4].tolist()
                box = x, y, x + width, y + height
                if all(overlap(box, other) < SAME_FACE_OVERLAP for other in boxes):
                    boxes.append(box)
                    vector = recogniser.feature(recogniser.alignCrop(pixels, row)).ravel()
                    yield box, vector.astype(np.float32)

    return find


def dlib_folder() -> Path | None:
    """Found without importing: that package needs an old setuptools."""
    spec = find_spec("face_recognition_models") if find_spec("dlib") else None
    return Path(spec.origin).parent / "models" if spec and spec.origin else None


def _dlib() -> Callable[[Image.Image], Found]:
    import dlib

    detector, folder = dlib.get_frontal_face_detector(), dlib_folder()
    landmarks = dlib.shape_predictor(f"{folder}/shape_predictor_5_face_landmarks.dat")
    network = dlib.face_recognition_model_v1(f"{folder}/dlib_face_recognition_resnet_model_v1.dat")

    def find(picture: Image.Image) -> Found:
        pixels = np.array(picture)
        enlargements = int(max(picture.size) <= FINDING_SIDE // 2)
        for box in detector.run(pixels, enlargements, DLIB_CONFIDENCE)[0]:
            chip = dlib.get_face_chip(pixels, landmarks(pixels, box))
            both = [network.compute_face_descriptor(np.array(c)) for c in (chip, chip[:, ::-1])]
            vector = np.asarray(np.mean(both, axis=0), np.float32)
            yield (box.left(), box.top(), box.right(), box.bottom()), vector

    return find


@dataclass(frozen=True)
class FaceModel:
    """Two groups of faces are one person when their mean cosine reaches `same_person`.

    A stray face may fall short of that by `allowance`.
    """

    start: Callable[[], Callable[[Image.Image], Found]]
    same_person: float
    allowance: float


# SFace's follow PhotoPrism's tuning, which accepts a face at 0.55 from a group's centre. That is
# a mean of about 0.45 with its members, and two whole groups are held to more.
FACE_MODELS = {"opencv": FaceModel(_opencv, 0.55, 0.1), "dlib": FaceModel(_dlib, 0.94, 0.015)}


@cache
def _finder(model: str) -> Callable[[Image.Image], Found]:
    try:
        return FACE_MODELS[model].start()
    except Exception as error:
        raise PhotoSeekerError(
            "The face model is missing or damaged.", Remedy("reinstall", OPENCV_FILES.name)
        ) from error


def find_faces(picture: Image.Image, model: str) -> list[tuple[Box, Floats]]:
    """Boxes are fractions of the picture."""
    faces = []
    for box, vector in _finder(model)(picture):
        if box[2] - box[0] >= LEAST_FACE_PIXELS:
            left, top, right, bottom = (np.array(box) / (picture.size * 2)).clip(0, 1).tolist()
            faces.append(((left, top, right, bottom), vector / np.linalg.norm(vector)))
    return faces
