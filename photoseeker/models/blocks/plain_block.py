"""A vision transformer's block in plain torch, which the faster ones are held to."""

from dataclasses import dataclass, replace

import torch
from torch.nn import functional

Pair = tuple[torch.Tensor, torch.Tensor]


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
