"""Multilingual MiniLM, in numpy, so that reading needs no torch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.clip.specs import Floats
from photoseeker.models.download import Bundle, RemoteFile
from photoseeker.models.layers import attended, gelu, linear, mapped_weights, normed, standard

_REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_WEIGHTS = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
_PIECES = "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
READER = Bundle(
    "reader",
    "the question reader",
    (
        RemoteFile(_REPOSITORY, "model.safetensors", 470_641_600, _WEIGHTS, _REVISION),
        RemoteFile(_REPOSITORY, "sentencepiece.bpe.model", 5_069_051, _PIECES, _REVISION),
    ),
)
DAMAGED = "The question reader is damaged.", Remedy("reinstall", "reader")
# The early layers tell words apart. The last gives the sentence's sense, alike in all languages.
KEPT_LAYERS, WIDTH, HEADS = (0, 3, 6, 9, 12), 384, 12
EPSILON = 1e-12
FEATURES = len(KEPT_LAYERS) * WIDTH
START, END, UNKNOWN = 0, 2, 3
VOCABULARY = "embeddings.word_embeddings.weight"
# Chinese and Japanese have no spaces, so each of their pieces counts as a word.
INSIDE_WORD = re.compile(r"[^\W_\u2e80-\u9fff\uf900-\uffef]{2}")


class ReaderDamaged(PhotoSeekerError):
    pass


@dataclass(frozen=True)
class Split:
    """For each word, its first piece's place in `ids`, and its characters in the text."""

    ids: tuple[int, ...]
    firsts: tuple[int, ...]
    spans: tuple[tuple[int, int], ...]


class WordEncoder:
    def __init__(self) -> None:
        import sentencepiece

        weights, pieces = READER.paths
        try:
            self._pieces = sentencepiece.SentencePieceProcessor(model_proto=pieces.read_bytes())
            self._weights = mapped_weights(weights)
            self.features([self.split("a")])  # It fails here if a layer is missing.
        except Exception as error:
            raise ReaderDamaged(*DAMAGED) from error

    def split(self, text: str) -> Split:
        ids = [START]
        firsts = list[int]()
        spans = list[tuple[int, int]]()
        pieces = self._pieces.encode(text, out_type="offset_mapping")
        for number, (start, end) in zip(pieces["ids"], pieces["offsets"], strict=True):
            start = end - len(text[start:end].lstrip())
            if spans and start == spans[-1][1] and INSIDE_WORD.match(text, start - 1):
                spans[-1] = spans[-1][0], end
            elif start < end:
                firsts.append(len(ids))
                spans.append((start, end))
            ids.append(number + 1 if number else UNKNOWN)  # The model's numbers are one higher.
        return Split((*ids, END), tuple(firsts), tuple(spans))

    def _normed(self, x: Floats, name: str) -> Floats:
        return normed(x, self._weights, f"{name}.LayerNorm", EPSILON)

    def _layer(self, x: Floats, name: str, texts: int) -> Floats:
        weights = self._weights
        query, key, value = (
            linear(x, weights, f"{name}.attention.self.{part}")
            for part in ("query", "key", "value")
        )
        seen = attended(query, key, value, texts, HEADS)
        attention, output = f"{name}.attention.output", f"{name}.output"
        x = self._normed(x + linear(seen, weights, f"{attention}.dense"), attention)
        hidden = gelu(linear(x, weights, f"{name}.intermediate.dense"))
        return self._normed(x + linear(hidden, weights, f"{output}.dense"), output)

    def features(self, splits: Sequence[Split]) -> list[Floats]:
        """Words x FEATURES for each. All must have the same number of pieces."""
        length = len(splits[0].ids)
        x = self._weights[VOCABULARY][np.array([split.ids for split in splits])]
        positions = self._weights["embeddings.position_embeddings.weight"]
        x += positions[np.arange(length).clip(max=len(positions) - 1)]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        layers = [self._normed(x.reshape(-1, WIDTH), "embeddings")]
        for number in range(KEPT_LAYERS[-1]):
            layers.append(self._layer(layers[-1], f"encoder.layer.{number}", len(splits)))
        kept = np.stack([layers[n] for n in KEPT_LAYERS], 1).reshape(len(splits), length, -1, WIDTH)
        words = (
            np.add.reduceat(layer[:-1], s.firsts) for layer, s in zip(kept, splits, strict=True)
        )
        return [standard(word).reshape(-1, FEATURES) for word in words]
