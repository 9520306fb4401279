"""A vision transformer's block, arranged for a CPU.

Weights are packed once for oneDNN, which also applies the bias, the activation and the
residual while each product is still in the cache. That about doubles torch's plain speed.
"""

from collections.abc import Mapping
from functools import cache

import torch
from torch.nn import functional

Pair = tuple[torch.Tensor, torch.Tensor]
# Attention scores for this many heads at a time stay in the cache.
HEADS_AT_ONCE = 2


@cache
def is_supported(dtype: torch.dtype) -> bool:
    """These operators are not public, and not in every build."""
    try:
        pair = torch.ones(8, 8, dtype=dtype), torch.zeros(8, dtype=dtype)
        layer, ones = _Linear(pair, 1), torch.ones(1, 8, dtype=dtype)
        return bool((layer.added_to(layer.activated(layer.plain(ones)), ones) == 513).all())
    except (AttributeError, RuntimeError, NotImplementedError):
        return False


class _Linear:
    def __init__(self, pair: Pair, rows: int) -> None:
        self._weights = torch.ops.mkldnn._reorder_linear_weight(pair[0].detach(), rows), pair[1]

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


class CpuBlock(torch.nn.Module):
    """`parts` holds norm1, qkv, out, norm2, up and down. `rows` is the usual count of tokens."""

    def __init__(self, parts: Mapping[str, Pair], heads: int, epsilon: float, rows: int) -> None:
        super().__init__()
        self._norms, self._heads, self._epsilon = (parts["norm1"], parts["norm2"]), heads, epsilon
        self._qkv, self._out, self._up, self._down = (
            _Linear(parts[name], rows) for name in ("qkv", "out", "up", "down")
        )

    def _norm(self, x: torch.Tensor, number: int) -> torch.Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._norms[number], self._epsilon)

    def _attend(self, x: torch.Tensor) -> torch.Tensor:
        joined = self._qkv.plain(x).view(*x.shape[:2], 3, self._heads, -1)
        query, key, value = joined.permute(2, 0, 3, 1, 4)
        if x.dtype == torch.float32:
            seen = functional.scaled_dot_product_attention(query, key, value)
            return seen.transpose(1, 2).flatten(2)
        query, seen = query * query.shape[-1] ** -0.5, torch.empty_like(joined[:, :, 0])
        for start in range(0, self._heads, HEADS_AT_ONCE):
            some = slice(start, start + HEADS_AT_ONCE)
            weights = torch.softmax(query[:, some] @ key[:, some].transpose(-1, -2), -1)
            seen[:, :, some] = (weights @ value[:, some]).transpose(1, 2)
        return seen.flatten(2)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self._out.added_to(self._attend(self._norm(x, 0)), x.contiguous())
        return self._down.added_to(self._up.activated(self._norm(x, 1)), x)
