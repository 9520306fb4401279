from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
from PIL import Image

from photoseeker.models.faces import OPENCV_FILES, _opencv


def test_a_selfie_keeps_its_subject_beside_a_face_in_the_background(monkeypatch):
    """YuNet's stand-in sees the large face only in a small picture, and the other in both."""

    def detect(pixels):
        far, near = np.array([[0.8, 0.1, 0.1, 0.1], [0.1, 0.1, 0.6, 0.8]]) * len(pixels)
        return 1, np.array([far, near][: 1 + (len(pixels) <= 320)])

    detector, recogniser = Mock(detect=detect), Mock(feature=lambda face: np.ones(4))
    monkeypatch.setattr(cv2, "FaceDetectorYN", SimpleNamespace(create=lambda *_: detector))
    monkeypatch.setattr(cv2, "FaceRecognizerSF", SimpleNamespace(create=lambda *_: recogniser))
    monkeypatch.setattr(type(OPENCV_FILES), "paths", [__file__] * 2)
    faces = _opencv()(Image.new("RGB", (1280, 1280)))
    assert [round(box[2] - box[0]) for box, _ in faces] == [128, 768]
