"""HDR frames as ordinary ones. Left as they are, they look grey."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

# FFmpeg's numbers for the transfer curves.
PQ, HLG = HDR_CURVES = (16, 18)
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
# By ITU-R BT.2408, paper is 203 nits, or three quarters of HLG's signal.
WHITE_NITS, HLG_WHITE = 203, 0.265
KNEE = 0.6


@cache
def _light(curve: int) -> NDArray[np.float32]:
    """For each 8-bit value, with 1 for paper white."""
    signal = np.arange(256) / 255
    if curve == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = (np.where(signal <= 0.5, signal**2 / 3, bright) / HLG_WHITE) ** 1.2
    else:
        root = signal ** (1 / 78.84375)
        share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
        light = 10_000 * share / WHITE_NITS
    return np.asarray(light, np.float32)


def to_srgb(values: NDArray[np.uint8], curve: int) -> NDArray[np.uint8]:
    light = (_light(curve)[values] @ BT2020_TO_BT709.T).clip(0)
    above = (light - KNEE).clip(0) / (1 - KNEE)
    light = np.minimum(light, KNEE) + (1 - KNEE) * above / (1 + above)
    return np.asarray(255 * light ** (1 / 2.2) + 0.5, np.uint8)
