"""A block whose weights are packed once for oneDNN.

oneDNN also applies the bias, the activation and the residual while each product is still in the
cache. In bf16 that about doubles torch's plain speed. Its operators are not in every build.
"""

import torch

from photoseeker.models.blocks.plain_block import Pair, Parts, attend, normed

# Attention scores for this many heads at a time stay in the cache.
HEADS_AT_ONCE = 2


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
    """`rows` is the usual count of tokens."""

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
