"""Whether two pictures show the same details in the same arrangement: SIFT, then RANSAC."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MOST_POINTS, CLEARLY_NEAREST, TOLERANCE_PIXELS, LEAST_MATCHES = 600, 0.85, 8, 5
# Of the picture's sides. A watermark or a date stamp is thinner.
LEAST_SPREAD = 0.08


@dataclass(frozen=True, eq=False)
class Keypoints:
    size: tuple[int, int]
    places: NDArray[np.float32]
    looks: NDArray[np.float32]


def keypoints(picture: Image.Image) -> Keypoints:
    import cv2

    evened = cv2.createCLAHE(3, (6, 6)).apply(np.asarray(picture.convert("L")))
    points, looks = cv2.SIFT.create(MOST_POINTS).detectAndCompute(evened, None)
    looks = looks if points else np.empty((0, 128), np.float32)
    places = np.array([point.pt for point in points], np.float32).reshape(-1, 2)
    return Keypoints(picture.size, places, np.sqrt(looks / looks.sum(1, keepdims=True).clip(1)))


def agreeing_points(a: Keypoints, b: Keypoints) -> int:
    import cv2

    if min(len(a.places), len(b.places)) < LEAST_MATCHES:
        return 0
    cosines = a.looks @ b.looks.T
    nearest, is_mutual = cosines.argmax(axis=1), cosines.argmax(axis=0)
    second, first = np.sqrt((2 - 2 * np.partition(cosines, -2)[:, -2:]).clip(0)).T
    kept = (first < CLEARLY_NEAREST * second) & (is_mutual[nearest] == np.arange(len(nearest)))
    if kept.sum() < LEAST_MATCHES:
        return 0
    _, fits = cv2.estimateAffinePartial2D(
        a.places[kept], b.places[nearest[kept]], ransacReprojThreshold=TOLERANCE_PIXELS
    )
    if fits is None or len(places := np.unique(a.places[kept][fits[:, 0] > 0].round(), axis=0)) < 2:
        return 0
    low, high = np.percentile(places / a.size, (15, 85), axis=0)
    return len(places) if (high - low).min() >= LEAST_SPREAD else 0
