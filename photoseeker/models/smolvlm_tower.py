"""SmolVLM's picture encoder in torch, with the weights of its GGUF projector.

Encoding is nearly all of a check's time. On a CPU with native bf16, torch's kernels do it
several times faster than llama.cpp's; llama.cpp still runs the language model.
"""

from pathlib import Path

import gguf
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch.nn import functional


class Tower:
    def __init__(self, reader: gguf.GGUFReader) -> None:
        self._weights = {}
        for tensor in reader.tensors:
            values = torch.from_numpy(np.array(tensor.data))
            is_raw = tensor.tensor_type == gguf.GGMLQuantizationType.BF16
            self._weights[tensor.name] = (
                values.view(torch.bfloat16) if is_raw else values.bfloat16()
            )
        self._side, self._patch, self._layers, self._heads, self._shrink = (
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

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._pair(name), self._epsilon)

    def _block(self, x: torch.Tensor, name: str) -> torch.Tensor:
        normed = self._norm(x, f"{name}.ln1")
        query, key, value = (
            functional.linear(normed, *self._pair(f"{name}.attn_{part}"))
            .unflatten(-1, (self._heads, -1))
            .transpose(1, 2)
            for part in "qkv"
        )
        seen = functional.scaled_dot_product_attention(query, key, value)
        x = x + functional.linear(seen.transpose(1, 2).flatten(2), *self._pair(f"{name}.attn_out"))
        wide = functional.linear(self._norm(x, f"{name}.ln2"), *self._pair(f"{name}.ffn_up"))
        wide = functional.gelu(wide, approximate="tanh")
        return x + functional.linear(wide, *self._pair(f"{name}.ffn_down"))

    @torch.inference_mode()
    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        """The picture's tokens, flattened as llama.cpp reads them."""
        square = image.resize((self._side, self._side), Image.Resampling.LANCZOS)
        pixels = torch.from_numpy(np.array(square)).permute(2, 0, 1)[None] / 127.5 - 1
        x = functional.conv2d(pixels.bfloat16(), *self._pair("v.patch_embd"), stride=self._patch)
        x = x.flatten(2).transpose(1, 2) + self._weights["v.position_embd.weight"]
        for layer in range(self._layers):
            x = self._block(x, f"v.blk.{layer}")
        # Each square of neighbouring patches becomes one token.
        cells = self._side // self._patch // self._shrink
        x = self._norm(x, "v.post_ln").reshape(cells, self._shrink, cells, self._shrink, -1)
        x = x.transpose(1, 2).reshape(cells * cells, -1)
        return functional.linear(x, self._weights["mm.model.fc.weight"]).float().numpy().ravel()


def open_tower(projector: Path, threads: int) -> Tower | None:
    """None unless this is a projector that PhotoSeeker converted to bf16."""
    reader, kinds = gguf.GGUFReader(projector), gguf.GGMLQuantizationType
    if {tensor.tensor_type for tensor in reader.tensors} != {kinds.BF16, kinds.F32}:
        return None
    torch.set_num_threads(threads)
    return Tower(reader)
