"""SmolVLM's picture encoder in torch, with the weights of its GGUF projector.

Encoding is nearly all of a check's time. On a CPU with native bf16, torch's kernels do it
about twice as fast as llama.cpp's; llama.cpp still runs the language model.
"""

import ctypes
import platform
from pathlib import Path

import gguf
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch.nn import functional

from photoseeker.models.clip import cpu_blocks

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3
BLOCK_PARTS = {
    "norm1": "ln1",
    "out": "attn_out",
    "norm2": "ln2",
    "up": "ffn_up",
    "down": "ffn_down",
}


class Tower:
    def __init__(self, reader: gguf.GGUFReader) -> None:
        self._weights = {}
        for tensor in reader.tensors:
            values = torch.from_numpy(np.array(tensor.data))
            is_raw = tensor.tensor_type == gguf.GGMLQuantizationType.BF16
            self._weights[tensor.name] = (
                values.view(torch.bfloat16) if is_raw else values.bfloat16()
            )
        self._side, self._patch, layers, self._heads, self._shrink = (
            int(reader.fields[f"clip.vision.{key}"].contents())
            for key in (
                "image_size",
                "patch_size",
                "block_count",
                "attention.head_count",
                "projector.scale_factor",
            )
        )
        self._epsilon = reader.fields["clip.vision.attention.layer_norm_epsilon"].contents()
        self._blocks = torch.nn.Sequential(*(self._block(f"v.blk.{n}") for n in range(layers)))
        self._patches, self._last_norm = self._pair("v.patch_embd"), self._pair("v.post_ln")

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights.pop(f"{name}.weight"), self._weights.pop(f"{name}.bias")

    def _block(self, name: str) -> cpu_blocks.CpuBlock:
        weights, biases = zip(*(self._pair(f"{name}.attn_{part}") for part in "qkv"), strict=True)
        parts = {part: self._pair(f"{name}.{stored}") for part, stored in BLOCK_PARTS.items()}
        parts["qkv"] = torch.cat(weights), torch.cat(biases)
        tokens = (self._side // self._patch) ** 2
        return cpu_blocks.CpuBlock(parts, self._heads, self._epsilon, tokens)

    @torch.inference_mode()
    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        """The picture's tokens, flattened as llama.cpp reads them."""
        square = image.resize((self._side, self._side), Image.Resampling.LANCZOS)
        pixels = torch.from_numpy(np.array(square)).permute(2, 0, 1)[None] / 127.5 - 1
        x = functional.conv2d(pixels.bfloat16(), *self._patches, stride=self._patch)
        x = x.flatten(2).transpose(1, 2) + self._weights["v.position_embd.weight"]
        x = functional.layer_norm(self._blocks(x), x.shape[-1:], *self._last_norm, self._epsilon)
        # Each square of neighbouring patches becomes one token.
        cells = self._side // self._patch // self._shrink
        x = x.reshape(cells, self._shrink, cells, self._shrink, -1)
        x = x.transpose(1, 2).reshape(cells * cells, -1)
        return functional.linear(x, self._weights["mm.model.fc.weight"]).float().numpy().ravel()


def _keep_freed_memory() -> None:
    """Else glibc gives each activation back to the system, and faults it in again."""
    if platform.libc_ver()[0] == "glibc":
        for setting, size in ((TRIM_THRESHOLD, 256 * 2**20), (MMAP_THRESHOLD, 32 * 2**20)):
            ctypes.CDLL(None).mallopt(setting, size)


def open_tower(projector: Path, threads: int) -> Tower | None:
    """None unless this is a projector that PhotoSeeker converted to bf16."""
    reader, kinds = gguf.GGUFReader(projector), gguf.GGMLQuantizationType
    is_bf16 = {tensor.tensor_type for tensor in reader.tensors} == {kinds.BF16, kinds.F32}
    if not is_bf16 or not cpu_blocks.is_supported(torch.bfloat16):
        return None
    torch.set_num_threads(threads)
    _keep_freed_memory()
    return Tower(reader)
