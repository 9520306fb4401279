"""Vectors for the parts of a photo, from the tokens that its one forward pass has made."""

from typing import Any

import torch

from photoseeker.photos.regions import GRID


def _windows(tokens: int, device: torch.device) -> torch.Tensor:
    """Which tokens are in the whole photo, and then in each region, row by row."""
    side = round(tokens**0.5)
    cell = torch.arange(side, device=device) * GRID // side
    region_of = (cell[:, None] * GRID + cell).flatten()
    inside = region_of == torch.arange(GRID**2, device=device)[:, None]
    return torch.cat([torch.ones_like(inside[:1]), inside])


def pooled_regions(pool: Any, tokens: torch.Tensor) -> torch.Tensor:
    """Photos x (1 + regions) x width: timm's attention pool, shown one window at a time."""
    query = pool.q(pool.latent).view(pool.num_heads, -1)
    key_weight, value_weight = pool.kv.weight.chunk(2)
    # There is only one query, so the keys need not be made. Their bias cancels in the softmax.
    probes = (query[:, None] @ key_weight.unflatten(0, query.shape))[:, 0] * pool.scale
    scores = (tokens.float() @ probes.float().T).mT[:, :, None]
    weights = scores.masked_fill(~_windows(tokens.shape[1], tokens.device), -torch.inf).softmax(-1)
    values = torch.nn.functional.linear(tokens, value_weight, pool.kv.bias.chunk(2)[1])
    seen = weights.to(values.dtype) @ torch.unflatten(values, -1, query.shape).transpose(1, 2)
    pooled: torch.Tensor = pool.proj(seen.transpose(1, 2).flatten(2))
    return pooled.add_(pool.mlp(pool.norm(pooled)))
