"""A block that multiplies in eight bits, which is twice as fast as fp32 even on AVX2.

One step for all of a layer's inputs would be set by a few huge channels. So each channel is
centred and scaled by its known range, inside the layer before it, where that costs nothing. After
the activation that cannot be done, and there the widest channels stay in float.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from photoseeker.models.blocks.float_blocks import (
    Pair,
    Parts,
    PlainBlock,
    activated,
    attend,
    normed,
)

MIDDLE, LARGEST_WEIGHT, LARGEST_BYTE = 128, 127, 255
# A cast to bytes rounds down.
OFFSET = MIDDLE + 0.5
# How much of a channel's range is moved into the weights, which then round less well themselves.
SMOOTHING = 0.7
GELU_FLOOR = 0.17
FLOAT_CHANNELS = 64


@dataclass(frozen=True, eq=False)
class Ranges:
    """For each layer, its inputs' lowest and highest values, by channel."""

    qkv: torch.Tensor
    out: torch.Tensor
    up: torch.Tensor
    down: torch.Tensor


def measure_ranges(blocks: Sequence[Parts], pictures: Iterable[torch.Tensor]) -> torch.Tensor:
    """Blocks x (lowest, highest) x the four layers' channels. `pictures` are the first tokens."""
    seen = []
    for x in pictures:
        for parts in blocks:
            *inputs, x = PlainBlock(parts).stages(x)
            seen.append(torch.stack(torch.cat(inputs, -1).flatten(0, 1).aminmax(dim=0)))
    by_picture = torch.unflatten(torch.stack(seen), 0, (-1, len(blocks)))
    return torch.stack([by_picture[:, :, 0].amin(0), by_picture[:, :, 1].amax(0)], 1)


def read_ranges(path: Path, width: int) -> list[Ranges]:
    stored = torch.from_numpy(np.load(path)).float()
    return [Ranges(*block.tensor_split([width, 2 * width, 3 * width], 1)) for block in stored]


class _Linear:
    """Its input is `step` times (byte - `zero`)."""

    def __init__(self, layer: Pair, rows: int, zero: int = MIDDLE, step: float = 1.0) -> None:
        weight, bias = layer
        # AVX2 adds each two neighbouring products in 16 bits, so their weights share one limit.
        neighbours = (weight[:, ::2] + weight[:, 1::2]).abs().amax(1)
        scale = torch.maximum(weight.abs().amax(1), neighbours).clamp(min=1e-12) / LARGEST_WEIGHT
        whole = (weight / scale[:, None]).round_()
        packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), [rows, weight.shape[1]])
        zeros = torch.zeros(len(weight), dtype=torch.long)
        self._arguments = step, 0, packed, scale, zeros, bias - zero * step * scale * whole.sum(1)

    def _apply(self, x: torch.Tensor, *after: object) -> torch.Tensor:
        result: torch.Tensor = torch.ops.onednn.qlinear_pointwise(x, *self._arguments, *after)
        return result

    def plain(self, x: torch.Tensor) -> torch.Tensor:
        return self._apply(x, 1.0, 0, torch.float32, "none", [], "")

    def activated(self, x: torch.Tensor, zero: int, step: float) -> torch.Tensor:
        """As bytes."""
        return self._apply(x, step, zero, None, "gelu", [], "tanh")


def _to_bytes(x: torch.Tensor) -> torch.Tensor:
    return x.clamp_(0, LARGEST_BYTE).to(torch.uint8)


def _smoothed(layer: Pair, limits: torch.Tensor) -> tuple[Pair, Pair]:
    """The gain and shift that make bytes of a layer's inputs, and the layer that reads those."""
    weight, bias = layer
    centre, reach = limits.mean(0), (limits[1] - limits[0]) / 2 + 1e-6
    step = reach**SMOOTHING / weight.norm(dim=0).clamp(min=1e-6) ** (1 - SMOOTHING)
    step *= (reach / step).max() / (MIDDLE - 1)
    return (1 / step, OFFSET - centre / step), (weight * step, bias + weight @ centre)


def _scaled(norm: Pair, by: Pair) -> Pair:
    return norm[0] * by[0], norm[1] * by[0] + by[1]


class _Attention:
    def __init__(self, parts: Parts, ranges: Ranges, rows: int) -> None:
        to_bytes, (weight, bias) = _smoothed(parts.qkv, ranges.qkv)
        (gain, shift), out = _smoothed(parts.out, ranges.out)
        # Attention only averages the values, so scaling them scales its result.
        values = slice(-len(gain), None)
        weight[values] *= gain[:, None]
        bias[values] = bias[values] * gain + shift
        self._norm, self._heads = (_scaled(parts.norm1, to_bytes), parts.epsilon), parts.heads
        self._qkv, self._out = _Linear((weight, bias), rows), _Linear(out, rows)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        seen = attend(self._qkv.plain(_to_bytes(normed(x, *self._norm))), self._heads)
        return self._out.plain(_to_bytes(seen)).add_(x)


class _Perceptron:
    def __init__(self, parts: Parts, ranges: Ranges, rows: int) -> None:
        widest = ranges.down[1].argsort(descending=True, stable=True)
        wide, rest = widest[:FLOAT_CHANNELS], widest[FLOAT_CHANNELS:]
        to_bytes, (weight, bias) = _smoothed(parts.up, ranges.up)
        step = (float(ranges.down[1, rest[0]]) + GELU_FLOOR) / LARGEST_BYTE
        self._hidden = math.ceil(GELU_FLOOR / step), step
        self._norm = _scaled(parts.norm2, to_bytes), parts.epsilon
        self._up = _Linear((weight[rest], bias[rest]), rows)
        self._down = _Linear((parts.down[0][:, rest], parts.down[1]), rows, *self._hidden)
        self._wide_up = weight[wide], bias[wide] - OFFSET * weight[wide].sum(1)
        self._wide_down = parts.down[0][:, wide].T.contiguous()

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        scaled = normed(x, *self._norm)
        wide = activated(scaled, self._wide_up)
        x = self._down.plain(self._up.activated(_to_bytes(scaled), *self._hidden)).add_(x)
        return x.flatten(0, 1).addmm_(wide.flatten(0, 1), self._wide_down).view_as(x)


class _FloatPerceptron:
    def __init__(self, parts: Parts) -> None:
        self._norm = (parts.norm2, parts.epsilon)
        self._up = parts.up
        self._down = parts.down

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        hidden = activated(normed(x, *self._norm), self._up)
        return torch.nn.functional.linear(hidden, *self._down).add_(x)


class Int8Block(torch.nn.Module):
    """The first block's perceptron stays in float: alone it would cause half of all the error."""

    def __init__(self, parts: Parts, ranges: Ranges, rows: int, is_first: bool) -> None:
        super().__init__()
        parts = parts.to(torch.float32)
        self._attend = _Attention(parts, ranges, rows)
        self._think = _FloatPerceptron(parts) if is_first else _Perceptron(parts, ranges, rows)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self._think(self._attend(x))
