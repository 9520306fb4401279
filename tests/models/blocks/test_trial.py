"""The choice between kinds of block, on a tiny random model and with a made-up clock."""

import numpy as np
import pytest
import torch

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.blocks import trial
from photoseeker.models.blocks.float_blocks import Parts
from photoseeker.models.blocks.int8_block import Int8Block, measure_ranges

WIDTH, HIDDEN = 32, 128


@pytest.fixture
def choose(tmp_path, monkeypatch):
    torch.manual_seed(0)

    def layer(rows, columns):
        return torch.randn(rows, columns) / columns**0.5, torch.randn(rows) / 10

    norm, tokens = (torch.ones(WIDTH), torch.zeros(WIDTH)), torch.randn(2, 16, WIDTH)
    sizes = (3 * WIDTH, WIDTH), (WIDTH, WIDTH), (HIDDEN, WIDTH), (WIDTH, HIDDEN)
    qkv, out, up, down = (layer(*size) for size in sizes)
    blocks = [Parts(norm, qkv, out, norm, up, down, 2, 1e-6)] * 2
    np.save(tmp_path / "ranges.npy", measure_ranges(blocks, [tokens]).numpy())
    monkeypatch.delenv("PHOTOSEEKER_PRECISION", raising=False)

    def chosen(int8_seconds):
        monkeypatch.setattr(
            trial, "_seconds", lambda block, x: int8_seconds if isinstance(block, Int8Block) else 1
        )
        return trial.fastest_blocks(blocks, tmp_path / "ranges.npy", tokens, 32)[0]

    return chosen


def test_a_rougher_kind_must_be_clearly_faster(choose):
    assert [choose(seconds) for seconds in (0.5, 0.95, 2)] == ["int8", "fp32", "fp32"]


def _missing(self, x):
    raise NotImplementedError("not in this build")


@pytest.mark.parametrize("forward", [_missing, lambda self, x: x, lambda self, x: x * torch.nan])
def test_a_fast_kind_that_fails_or_is_wrong_is_passed_over(choose, monkeypatch, forward):
    monkeypatch.setattr(Int8Block, "forward", forward)
    assert choose(0.1) == "fp32"


def test_damaged_ranges_are_named(choose, tmp_path):
    (tmp_path / "ranges.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(PhotoSeekerError, match=r"ranges\.npy is damaged"):
        choose(0.5)
