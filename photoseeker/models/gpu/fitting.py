"""How many of a model's layers fit on a card."""

from collections.abc import Mapping
from dataclasses import dataclass

ALL_LAYERS = -1
# For a batch of 512 tokens, and for encoding a picture.
COMPUTE_BYTES = 500 * 2**20


@dataclass(frozen=True)
class Footprint:
    """In bytes. The cache of keys and values lies wherever its layer does."""

    layers: int
    weights: int
    cache: int
    projector: int

    @classmethod
    def of(cls, header: Mapping[str, str], sizes: list[int], context_tokens: int) -> "Footprint":
        """`sizes` are the model's file and its projector's."""

        def number(key: str, otherwise: int = 0) -> int:
            text = header.get(f"{header['general.architecture']}.{key}", "")
            return int(text) if text.isdigit() else otherwise

        layers, heads = number("block_count", 1), number("attention.head_count", 1)
        width = number("attention.key_length", number("embedding_length") // heads)
        per_token = 2 * number("attention.head_count_kv", heads) * width * 2  # In half precision.
        return cls(layers, sizes[0], layers * context_tokens * per_token, sum(sizes[1:]))

    def layers_in(self, free_bytes: int) -> int:
        """The search model is loaded first, so its share is not among the free bytes."""
        room, needed = free_bytes - self.projector - COMPUTE_BYTES, self.weights + self.cache
        return ALL_LAYERS if room >= needed else max(0, room * self.layers // needed)
