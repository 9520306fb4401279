"""A photo's region vectors in 11 KB: their mean, and two bits for each one's difference from it.

Scoring sums over hundreds of dimensions, so the rounding all but cancels. Nothing is fitted, so a
code means the same in every library.
"""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.index.vectors import Floats
from photoseeker.photos.regions import GRID

CELLS = GRID**2
# The four levels that suit a normal distribution best, and the edges between them.
LEVELS = np.array([-1.51, -0.453, 0.453, 1.51], np.float32)
EDGE = 0.982
SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)
BYTE_VALUES = LEVELS[np.arange(256)[:, None] >> SHIFTS & 3]
CHECK_BYTES = 4
# So many photos' levels stay in the processor's cache.
DECODED_AT_ONCE = 4


@cache
def _layout(width: int) -> np.dtype[np.void]:
    parts = [("mean", "<f2", width), ("scale", "<f2", CELLS), ("bits", "u1", (CELLS, width // 4))]
    return np.dtype([*parts, ("check", "u1", CHECK_BYTES)])


def _check(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(CHECK_BYTES, "little")


def is_sound(code: bytes) -> bool:
    return (
        len(code) > CHECK_BYTES and _check(memoryview(code)[:-CHECK_BYTES]) == code[-CHECK_BYTES:]
    )


def pack(regions: Floats) -> bytes:
    """`regions` is cells x width."""
    record = np.zeros((), _layout(regions.shape[1]))
    record["mean"] = regions.mean(axis=0)
    apart = regions - record["mean"]
    edge = EDGE * apart.std(axis=1, keepdims=True)
    level = (apart > -edge).astype(np.uint8) + (apart > 0) + (apart > edge)
    # This scale keeps each difference's length along itself, which rounding would shorten.
    record["scale"] = (apart**2).sum(axis=1) / ((apart * LEVELS[level]).sum(axis=1) + 1e-12)
    record["bits"] = np.bitwise_or.reduce(level.reshape(CELLS, -1, 4) << SHIFTS, axis=2)
    body = record.tobytes()[:-CHECK_BYTES]
    return body + _check(body)


def _levels(bits: NDArray[np.uint8]) -> Floats:
    return np.asarray(BYTE_VALUES.take(bits, axis=0)).reshape(*bits.shape[:-1], -1)


def products(codes: Sequence[bytes], vector: Floats) -> Floats:
    """Photos x cells: each region's dot product with `vector`."""
    records = np.frombuffer(b"".join(codes), _layout(len(vector)))
    bits, apart = records["bits"], np.empty((len(records), CELLS), np.float32)
    for start in range(0, len(records), DECODED_AT_ONCE):
        some = slice(start, start + DECODED_AT_ONCE)
        apart[some] = _levels(bits[some]) @ vector
    return np.asarray(apart * records["scale"] + (records["mean"] @ vector)[:, None])
