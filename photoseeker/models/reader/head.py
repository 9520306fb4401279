"""Our head, a two-layer BiLSTM, run in numpy. training/reader/train.py makes its weights."""

from collections.abc import Mapping

import numpy as np

from photoseeker.models.clip.clip_specs import Floats
from photoseeker.models.reader.tag_set import OF_QUESTION, OF_WORDS
from photoseeker.models.reader.word_encoder import softmax

LAYERS, DROPOUT = 2, 0.25


def _sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 * np.tanh(0.5 * x) + 0.5)


class Head:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = {name: value.astype(np.float32) for name, value in weights.items()}

    def _linear(self, x: Floats, name: str) -> Floats:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _one_way(self, x: Floats, layer: int, way: str) -> Floats:
        into, within, *biases = (
            self._weights[f"layers.{layer}.{part}_l0{way}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        given = (x.reshape(-1, x.shape[2]) @ into.T + sum(biases)).reshape(*x.shape[:2], -1)
        state = memory = np.zeros((len(x), within.shape[1]), np.float32)
        states = np.empty((*x.shape[:2], within.shape[1]), np.float32)
        for word in range(x.shape[1])[:: -1 if way else 1]:
            admit, keep, new, show = np.split(given[:, word] + state @ within.T, 4, axis=1)
            memory = _sigmoid(keep) * memory + _sigmoid(admit) * np.tanh(new)
            states[:, word] = state = _sigmoid(show) * np.tanh(memory)
        return states

    def logits(self, features: Floats, passes: int = 1) -> dict[str, Floats]:
        """Passes x [words x] values, by label. Each pass but the first drops some of its inputs."""
        random = np.random.default_rng(0)

        def thinned(x: Floats) -> Floats:
            kept = (random.random(x.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            kept[0] = 1
            return np.asarray(x * kept)

        x = words = thinned(self._linear(features, "words")[None].repeat(passes, axis=0))
        for layer in range(LAYERS):
            ways = [self._one_way(x, layer, way) for way in ("", "_reverse")]
            x = thinned(np.concatenate(ways, axis=2))
        x = np.concatenate([x, words], axis=2)
        pooled = softmax(self._linear(x, "attention"), axis=1).swapaxes(1, 2) @ x
        return {name: self._linear(x, f"out.{name}") for name in OF_WORDS} | {
            name: self._linear(pooled[:, n], f"out.{name}") for n, name in enumerate(OF_QUESTION)
        }
