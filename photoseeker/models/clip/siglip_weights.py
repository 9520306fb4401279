"""Google's SigLIP checkpoints under the names that open_clip expects."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open

Weights = dict[str, torch.Tensor]
VOCABULARY = "text_model.embeddings.token_embedding.weight"
RENAMES = {
    "vision": (
        ("embeddings.patch_embedding", "patch_embed.proj"),
        ("embeddings.position_embedding.weight", "pos_embed"),
        ("encoder.layers", "blocks"),
        ("self_attn.out_proj", "attn.proj"),
        ("self_attn.joined_", "attn.qkv."),
        ("layer_norm", "norm"),
        ("post_layernorm", "norm"),
        ("head.probe", "attn_pool.latent"),
        ("head.attention.out_proj", "attn_pool.proj"),
        ("head.layernorm", "attn_pool.norm"),
        ("head.", "attn_pool."),
    ),
    "text": (
        ("embeddings.position_embedding.weight", "positional_embedding"),
        ("encoder.layers", "transformer.resblocks"),
        ("self_attn.joined_", "attn.in_proj_"),
        ("self_attn", "attn"),
        ("final_layer_norm", "ln_final"),
        ("layer_norm", "ln_"),
        ("fc1", "c_fc"),
        ("fc2", "c_proj"),
        ("head.", "text_projection."),
    ),
}


class MappedVocabulary(torch.nn.Module):
    """Reads each token's row from the file: SigLIP 2's table would take 790 MB."""

    def __init__(self, path: Path, dtype: torch.dtype) -> None:
        super().__init__()
        self._file: Any = safe_open(path, "pt")
        self._dtype = dtype

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        table, (used, places) = (
            self._file.get_slice(VOCABULARY),
            torch.unique(tokens, return_inverse=True),
        )
        rows = torch.cat([table[token : token + 1] for token in used.tolist()])
        return rows.to(tokens.device, self._dtype)[places]


def read_tower(path: Path, tower: str, dtype: torch.dtype) -> Weights:
    """Without the vocabulary."""
    prefix = f"{tower}_model."
    with safe_open(path, "pt") as file:
        names = [name for name in list(file.keys()) if name.startswith(prefix)]
        names = [name for name in names if name != VOCABULARY]
        weights = {name.removeprefix(prefix): file.get_tensor(name).to(dtype) for name in names}
    for name in [name for name in weights if ".q_proj." in name]:
        parts = [weights.pop(name.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        weights[name.replace("q_proj.", "joined_")] = torch.cat(parts)
    renamed = {_rename(name, tower): tensor for name, tensor in weights.items()}
    if tower == "text":
        return renamed
    renamed["pos_embed"] = renamed["pos_embed"][None]
    for kind in ("weight", "bias"):
        joined = renamed.pop(f"attn_pool.attention.in_proj_{kind}")
        third = len(joined) // 3
        renamed[f"attn_pool.q.{kind}"] = joined[:third]
        renamed[f"attn_pool.kv.{kind}"] = joined[third:]
    return {f"trunk.{name}": tensor for name, tensor in renamed.items()}


def _rename(name: str, tower: str) -> str:
    for old, new in RENAMES[tower]:
        name = name.replace(old, new)
    return name
