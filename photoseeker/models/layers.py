"""A transformer's layers in numpy, for the models of a question: torch takes seconds to load."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]
LENGTH_BYTES, LONGEST_HEADER = 8, 2**20


def mapped_weights(path: Path) -> dict[str, Floats]:
    """The fp32 tensors of a safetensors file. Its own loader would copy them; these are mapped,
    so only what is used is read, such as a few rows of a word table."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = LENGTH_BYTES + int.from_bytes(data[:LENGTH_BYTES].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[LENGTH_BYTES:start][:LONGEST_HEADER].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def standard(x: Floats, epsilon: float = 1e-12) -> Floats:
    x = x - x.mean(axis=-1, keepdims=True)
    x /= np.sqrt(np.einsum("...i,...i", x, x) / x.shape[-1] + epsilon)[..., None]
    return np.asarray(x)


def normed(x: Floats, weights: Weights, name: str, epsilon: float) -> Floats:
    return standard(x, epsilon) * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def linear(x: Floats, weights: Weights, name: str) -> Floats:
    y = x @ weights[f"{name}.weight"].T
    y += weights[f"{name}.bias"]
    return y


def softmax(x: Floats, axis: int = -1) -> Floats:
    x = np.exp(x - x.max(axis=axis, keepdims=True))
    return np.asarray(x / x.sum(axis=axis, keepdims=True))


def gelu(x: Floats) -> Floats:
    inner = x * x
    inner *= 0.0356774
    inner += 0.7978846
    inner *= x
    np.tanh(inner, out=inner)
    inner += 1
    inner *= x
    inner *= 0.5
    return np.asarray(inner)


def attended(query: Floats, key: Floats, value: Floats, texts: int, heads: int) -> Floats:
    """Each has a row for each token of so many equally long texts."""
    shape, width = query.shape, query.shape[1] // heads
    query, key, value = (
        x.reshape(texts, -1, heads, width).swapaxes(1, 2) for x in (query, key, value)
    )
    attention = softmax(query @ key.swapaxes(2, 3) * width**-0.5)
    return np.asarray((attention @ value).swapaxes(1, 2).reshape(shape))
