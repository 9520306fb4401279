"""Which kind of block is fastest on this machine, found by timing one of each."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.blocks.float_blocks import FusedBlock, Parts, PlainBlock
from photoseeker.models.blocks.int8_block import Int8Block, read_ranges

PRECISIONS = ("fp32", "bf16", "int8")
TRIED_BLOCK, TIMINGS = 1, 3
# A rougher kind must be this much faster, so that noise does not change the choice.
WORTHWHILE = 0.9
# As a share of what the block adds. Rounding stays far below; a wrong kernel does not.
MOST_ERROR = 0.25
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Kind:
    """`build` takes a block's number."""

    precision: str
    build: Callable[[int], torch.nn.Module]


def has_native_bf16() -> bool:
    """oneDNN also "supports" bf16 by emulating it, which is slower than fp32."""
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return any(getattr(torch.cpu, check, bool)() for check in checks)


def wanted_precision() -> str:
    wanted = os.environ.get("PHOTOSEEKER_PRECISION", "")
    return wanted if wanted in PRECISIONS else ""


def trial_pictures(count: int, side: int) -> torch.Tensor:
    """Soft patches of colour, as photos x side x side x RGB."""
    colours = torch.rand(count, 3, 9, 9, generator=torch.Generator().manual_seed(0))
    spread = torch.nn.functional.interpolate(255 * colours, side, mode="bilinear")
    return spread.permute(0, 2, 3, 1).to(torch.uint8)


def _plain(blocks: Sequence[Parts]) -> Kind:
    return Kind("fp32", lambda n: PlainBlock(blocks[n].to(torch.float32)))


def _kinds(blocks: Sequence[Parts], ranges_path: Path, rows: int) -> list[Kind]:
    """The most exact first."""
    try:
        ranges = read_ranges(ranges_path, len(blocks[0].norm1[0]))
    except (OSError, ValueError, EOFError) as error:
        raise PhotoSeekerError(f"{ranges_path} is damaged; install PhotoSeeker again.") from error
    kinds = [
        _plain(blocks),
        Kind("fp32", lambda n: FusedBlock(blocks[n], torch.float32, rows)),
        *(
            [Kind("bf16", lambda n: FusedBlock(blocks[n], torch.bfloat16, rows))]
            if has_native_bf16()
            else []
        ),
        Kind("int8", lambda n: Int8Block(blocks[n], ranges[n], rows, is_first=n == 0)),
    ]
    return [kind for kind in kinds if kind.precision == wanted_precision()] or kinds


def _seconds(block: torch.nn.Module, x: torch.Tensor) -> float:
    started = time.perf_counter()
    block(x)
    return time.perf_counter() - started


def _if_sound(kind: Kind, x: torch.Tensor, right: torch.Tensor) -> torch.nn.Module | None:
    try:
        block = kind.build(TRIED_BLOCK)
        error = float((block(x) - right).norm() / (right - x).norm())
    except (AttributeError, RuntimeError, NotImplementedError) as failure:
        log.info("%s blocks cannot run here: %s", kind.precision, failure)
        return None
    return block if error <= MOST_ERROR else None


@torch.inference_mode()
def fastest_blocks(
    blocks: Sequence[Parts], ranges_path: Path, tokens: torch.Tensor, rows: int
) -> tuple[str, torch.nn.Module]:
    """Their precision, and the blocks. `tokens` are what a picture gives the first block."""
    plain = _plain(blocks)
    x = torch.nn.Sequential(*map(plain.build, range(TRIED_BLOCK)))(tokens)
    right = plain.build(TRIED_BLOCK)(x)
    tried = ((kind, _if_sound(kind, x, right)) for kind in _kinds(blocks, ranges_path, rows))
    sound = [(kind, block) for kind, block in tried if block is not None]
    # In turns, so that another program's burst of work slows them all alike.
    timings = [[_seconds(block, x) for _, block in sound] for _ in range(TIMINGS)]
    chosen, to_beat = plain, float("inf")
    for (kind, _), seconds in zip(sound, map(min, zip(*timings, strict=True)), strict=True):
        if seconds < to_beat:
            chosen, to_beat = kind, WORTHWHILE * seconds
    return chosen.precision, torch.nn.Sequential(*map(chosen.build, range(len(blocks))))
