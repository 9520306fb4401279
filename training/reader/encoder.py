"""The reader's encoder with its layers in torch, which gives the same features sooner."""

import numpy as np
import torch
from torch import nn

from photoseeker.models.blocks.trial import has_native_bf16
from photoseeker.models.clip.specs import Floats
from photoseeker.models.reader.word_encoder import HEADS, WIDTH, WordEncoder

# torch's name for each part of a layer, and the model file's.
PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}
PROJECTIONS = ("query", "key", "value")


class TorchEncoder(WordEncoder):
    def __init__(self) -> None:
        self._type = torch.bfloat16 if has_native_bf16() else torch.float32
        self._layers: dict[str, nn.Module] = {}
        super().__init__()

    def _loaded(self, name: str) -> nn.Module:
        state = {}
        for kind in ("weight", "bias"):
            parts = [self._weights[f"{name}.attention.self.{part}.{kind}"] for part in PROJECTIONS]
            state[f"self_attn.in_proj_{kind}"] = np.concatenate(parts)
            state |= {f"{a}.{kind}": self._weights[f"{name}.{b}.{kind}"] for a, b in PARTS.items()}
        layer = nn.TransformerEncoderLayer(
            WIDTH, HEADS, 4 * WIDTH, activation="gelu", layer_norm_eps=1e-12, batch_first=True
        )
        layer.load_state_dict({key: torch.tensor(value) for key, value in state.items()})
        return layer.to(self._type).eval()

    @torch.no_grad()
    def _layer(self, x: Floats, name: str, texts: int) -> Floats:
        if name not in self._layers:
            self._layers[name] = self._loaded(name)
        given = torch.from_numpy(x).to(self._type).reshape(texts, -1, WIDTH)
        return np.asarray(self._layers[name](given).reshape(-1, WIDTH).float().numpy())
