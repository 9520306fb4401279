"""The side of a search model that reads words. Importing this loads no torch."""

import re
import string
from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import checkpoint
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models import fitted
from photoseeker.models.clip.bank import load_bank
from photoseeker.models.clip.specs import ClipSpec, Floats
from photoseeker.models.layers import attended, gelu, linear, mapped_weights, normed
from photoseeker.progress import Progress

TEXT_BATCH, REMEMBERED_TEXTS = 16, 4096
CONTEXT_LENGTH, END_TOKEN = 64, 1
LAYERS, HEADS, EPSILON = 12, 12, 1e-6
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def damaged(spec: ClipSpec) -> PhotoSeekerError:
    return PhotoSeekerError(
        "The search model is missing or damaged.", Remedy("reinstall", spec.name)
    )


class Tokenizer:
    """SigLIP's. It was trained on texts that were all padded to one length."""

    def __init__(self, spec: ClipSpec) -> None:
        import sentencepiece

        self._pad_token = spec.pad_token
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=spec.paths[1].read_bytes())

    def __call__(self, texts: list[str]) -> NDArray[np.int64]:
        tokens = np.full((len(texts), CONTEXT_LENGTH), self._pad_token, np.int64)
        for row, text in enumerate(texts):
            plain = re.sub("[-_/]", " ", text.lower()).translate(NO_PUNCTUATION)
            plain = " ".join(plain.encode(errors="ignore").decode().split())
            ids = [*self._pieces.encode(plain)[: CONTEXT_LENGTH - 1], END_TOKEN]
            tokens[row, : len(ids)] = ids
        return tokens


class TextTower:
    """SigLIP's, in numpy, straight from Google's file."""

    def __init__(self, spec: ClipSpec) -> None:
        self._tokenize = Tokenizer(spec)
        self._weights = {
            name.removeprefix("text_model."): tensor
            for name, tensor in mapped_weights(spec.paths[0]).items()
        }

    def _layer(self, x: Floats, name: str, texts: int, kept: slice) -> Floats:
        """Gives only the `kept` rows."""
        weights = self._weights
        asking = normed(x, weights, f"{name}.layer_norm1", EPSILON)
        query = linear(asking[kept], weights, f"{name}.self_attn.q_proj")
        key, value = (linear(asking, weights, f"{name}.self_attn.{part}_proj") for part in "kv")
        seen = attended(query, key, value, texts, HEADS)
        x = x[kept] + linear(seen, weights, f"{name}.self_attn.out_proj")
        thinking = normed(x, weights, f"{name}.layer_norm2", EPSILON)
        hidden = gelu(linear(thinking, weights, f"{name}.mlp.fc1"))
        return x + linear(hidden, weights, f"{name}.mlp.fc2")

    def __call__(self, texts: list[str]) -> Floats:
        """Unit vectors. The last token stands for its text."""
        weights = self._weights
        x = weights["embeddings.token_embedding.weight"][self._tokenize(texts)]
        x = np.concatenate(x + weights["embeddings.position_embedding.weight"])
        last_tokens = slice(CONTEXT_LENGTH - 1, None, CONTEXT_LENGTH)
        for number in range(LAYERS):
            checkpoint()
            kept = last_tokens if number == LAYERS - 1 else slice(None)
            x = self._layer(x, f"encoder.layers.{number}", len(texts), kept)
        vectors = linear(normed(x, weights, "final_layer_norm", EPSILON), weights, "head")
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


class TextEncoder(ABC):
    """Remembers the vectors of texts, and holds those that ship with the model."""

    def __init__(self, spec: ClipSpec) -> None:
        self.name = spec.name
        self._spec = spec
        self._texts: dict[str, Floats] = {}
        self._bank: Floats | None = None

    @abstractmethod
    def _encode(self, texts: list[str]) -> Floats: ...

    def embed_texts(self, texts: list[str]) -> Floats:
        if len(self._texts) > REMEMBERED_TEXTS:
            self._texts = {}
        known = self._texts  # Encoding gives way to other work, which may start afresh.
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(new), TEXT_BATCH):
            batch = new[start : start + TEXT_BATCH]
            known.update(zip(batch, self._encode(batch), strict=True))
        return np.stack([known[text] for text in texts])

    def prepare(self) -> Iterator[Progress]:
        if self._bank is None:
            shipped = fitted.bank_path(self._spec.folder.name)
            self._bank = yield from load_bank(shipped, self._spec.folder, self._encode)

    def bank(self) -> Floats:
        for _ in self.prepare():
            pass
        assert self._bank is not None
        return self._bank

    def noun_vectors(self) -> Floats:
        return np.asarray(np.load(fitted.nouns_path(self.name)), np.float32)
