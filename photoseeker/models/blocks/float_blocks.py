"""A vision transformer's block in floats: plain torch, which the others are held to, or packed."""

from dataclasses import dataclass, replace

import torch
from torch.nn import functional

Pair = tuple[torch.Tensor, torch.Tensor]
# Attention scores for this many heads at a time stay in the cache.
HEADS_AT_ONCE = 2


@dataclass(frozen=True, eq=False)
class Parts:
    """Each layer's weight and bias."""

    norm1: Pair
    qkv: Pair
    out: Pair
    norm2: Pair
    up: Pair
    down: Pair
    heads: int
    epsilon: float

    def to(self, dtype: torch.dtype) -> "Parts":
        pairs = {name: pair for name, pair in vars(self).items() if isinstance(pair, tuple)}
        cast = {name: tuple(t.detach().to(dtype) for t in pair) for name, pair in pairs.items()}
        return replace(self, **cast)  # type: ignore[arg-type]


def normed(x: torch.Tensor, norm: Pair, epsilon: float) -> torch.Tensor:
    return functional.layer_norm(x, x.shape[-1:], *norm, epsilon)


def attend(qkv: torch.Tensor, heads: int) -> torch.Tensor:
    query, key, value = torch.unflatten(qkv, -1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)


def activated(x: torch.Tensor, layer: Pair) -> torch.Tensor:
    return functional.gelu(functional.linear(x, *layer), approximate="tanh")


class PlainBlock(torch.nn.Module):
    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self._parts = parts

    def stages(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """What goes into qkv, out, up and down, and then the block's result."""
        parts = self._parts
        asking = normed(x, parts.norm1, parts.epsilon)
        seen = attend(functional.linear(asking, *parts.qkv), parts.heads)
        x = functional.linear(seen, *parts.out).add_(x)
        thinking = normed(x, parts.norm2, parts.epsilon)
        hidden = activated(thinking, parts.up)
        return asking, seen, thinking, hidden, functional.linear(hidden, *parts.down).add_(x)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.stages(x)[-1]


class _Linear:
    def __init__(self, pair: Pair, rows: int) -> None:
        self._weights = torch.ops.mkldnn._reorder_linear_weight(pair[0], rows), pair[1]

    def _apply(self, x: torch.Tensor, *after: object) -> torch.Tensor:
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(x, *self._weights, *after)
        return result

    def plain(self, x: torch.Tensor) -> torch.Tensor:
        return self._apply(x, "none", [], "")

    def activated(self, x: torch.Tensor) -> torch.Tensor:
        return self._apply(x, "gelu", [], "tanh")

    def added_to(self, x: torch.Tensor, residual: torch.Tensor) -> torch.Tensor:
        fused = torch.ops.mkldnn._linear_pointwise.binary
        result: torch.Tensor = fused(x, residual, *self._weights, "add")
        return result


class FusedBlock(torch.nn.Module):
    """A block whose weights are packed once for oneDNN.

    `rows` is the usual count of tokens.
    """

    def __init__(self, parts: Parts, dtype: torch.dtype, rows: int) -> None:
        super().__init__()
        parts, self._dtype = parts.to(dtype), dtype
        self._norms = parts.norm1, parts.norm2
        self._heads, self._epsilon = parts.heads, parts.epsilon
        self._qkv, self._out, self._up, self._down = (
            _Linear(pair, rows) for pair in (parts.qkv, parts.out, parts.up, parts.down)
        )

    def _attend(self, joined: torch.Tensor) -> torch.Tensor:
        if self._dtype == torch.float32:
            return attend(joined, self._heads)
        joined = torch.unflatten(joined, -1, (3, self._heads, -1))
        query, key, value = joined.permute(2, 0, 3, 1, 4)
        query, seen = query * query.shape[-1] ** -0.5, torch.empty_like(joined[:, :, 0])
        for start in range(0, self._heads, HEADS_AT_ONCE):
            some = slice(start, start + HEADS_AT_ONCE)
            weights = torch.softmax(query[:, some] @ key[:, some].transpose(-1, -2), -1)
            seen[:, :, some] = (weights @ value[:, some]).transpose(1, 2)
        return seen.flatten(2)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x.to(self._dtype).contiguous()
        seen = self._attend(self._qkv.plain(normed(x, self._norms[0], self._epsilon)))
        x = self._out.added_to(seen, x)
        return self._down.added_to(self._up.activated(normed(x, self._norms[1], self._epsilon)), x)
