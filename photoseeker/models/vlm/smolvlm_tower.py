"""SmolVLM's picture encoder in torch, with the weights of its GGUF projector.

Encoding is nearly all of a check's time. In bf16 or int8, torch's kernels do it about twice as
fast as llama.cpp's; llama.cpp still runs the language model.
"""

from pathlib import Path

import gguf
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch.nn import functional

from photoseeker.models import hardware
from photoseeker.models.blocks.float_blocks import Pair, Parts, normed
from photoseeker.models.blocks.trial import fastest_blocks, trial_pictures

TRIED_TOKENS = 400
SIZES = (
    "image_size",
    "patch_size",
    "block_count",
    "attention.head_count",
    "projector.scale_factor",
)


class Projector:
    """All but the blocks."""

    def __init__(self, path: Path) -> None:
        reader = gguf.GGUFReader(path)
        self._stored = {tensor.name: tensor for tensor in reader.tensors}
        self.side, self._patch, self._layers, self._heads, self._shrink = (
            int(reader.fields[f"clip.vision.{key}"].contents()) for key in SIZES
        )
        self._epsilon = reader.fields["clip.vision.attention.layer_norm_epsilon"].contents()
        self._patches, self._last_norm = self._pair("v.patch_embd"), self._pair("v.post_ln")
        self._positions = self._weight("v.position_embd.weight")
        self._to_words = self._weight("mm.model.fc.weight")

    def _weight(self, name: str) -> torch.Tensor:
        tensor = self._stored[name]
        return torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type))

    def _pair(self, name: str) -> Pair:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _block(self, name: str) -> Parts:
        weights, biases = zip(*(self._pair(f"{name}.attn_{part}") for part in "qkv"), strict=True)
        norm1, out, norm2, up, down = (
            self._pair(f"{name}.{part}")
            for part in ("ln1", "attn_out", "ln2", "ffn_up", "ffn_down")
        )
        qkv = torch.cat(weights), torch.cat(biases)
        return Parts(norm1, qkv, out, norm2, up, down, self._heads, self._epsilon)

    def block_parts(self) -> list[Parts]:
        return [self._block(f"v.blk.{number}") for number in range(self._layers)]

    def first_tokens(self, pixels: torch.Tensor) -> torch.Tensor:
        scaled = pixels.permute(0, 3, 1, 2) / 127.5 - 1
        patches = functional.conv2d(scaled, *self._patches, stride=self._patch)
        return (patches.flatten(2).transpose(1, 2) + self._positions).contiguous()

    def as_words(self, tokens: torch.Tensor) -> torch.Tensor:
        """Each square of neighbouring patches becomes one token."""
        cells = self.side // self._patch // self._shrink
        x = normed(tokens.float(), self._last_norm, self._epsilon)
        x = x.reshape(cells, self._shrink, cells, self._shrink, -1)
        return functional.linear(x.transpose(1, 2).reshape(cells * cells, -1), self._to_words)


class Tower:
    def __init__(self, projector: Projector, ranges: Path) -> None:
        self._projector = projector
        tokens = projector.first_tokens(trial_pictures(1, projector.side))
        _, self._blocks = fastest_blocks(
            projector.block_parts(), ranges, tokens[:, :TRIED_TOKENS], tokens.shape[1]
        )

    @torch.inference_mode()
    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        """The picture's tokens, flattened as llama.cpp reads them."""
        projector = self._projector
        square = image.resize((projector.side, projector.side), Image.Resampling.LANCZOS)
        tokens = projector.first_tokens(torch.from_numpy(np.array(square))[None])
        return projector.as_words(self._blocks(tokens)).numpy().ravel()


def open_tower(projector: Path, ranges: Path, threads: int) -> Tower:
    torch.set_num_threads(threads)
    hardware.keep_freed_memory()
    return Tower(Projector(projector), ranges)
