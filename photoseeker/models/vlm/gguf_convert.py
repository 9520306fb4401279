"""Writes SmolVLM's published safetensors as the two GGUF files that llama.cpp loads."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from photoseeker.paths import replacing

Tensor = NDArray[np.float32]
QUANTIZED, BF16 = gguf.GGMLQuantizationType.Q8_0, gguf.GGMLQuantizationType.BF16
SMOLVLM_TEMPLATE = (
    "<|im_start|>{% for m in messages %}{{ m.role | capitalize }}: "
    "{% if m.content is string %}{{ m.content }}{% else %}{% for part in m.content %}"
    "{{ part.text if part.type == 'text' else '<__media__>' }}{% endfor %}{% endif %}"
    "<end_of_utterance>\n{% endfor %}{% if add_generation_prompt %}Assistant:{% endif %}"
)


def _tensors(source: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Tensor]]:
    from safetensors import safe_open

    # Through torch, since NumPy has no bfloat16.
    with safe_open(source / "model.safetensors", "pt") as file:
        for name in filter(wanted, list(file.keys())):
            yield name, file.get_tensor(name).float().numpy()


def _add(writer: Any, name: str, tensor: Tensor, kind: Any) -> None:
    if tensor.ndim == 2 and "position_embd" not in name:
        writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
    else:
        writer.add_tensor(name, tensor)


def _finish(writer: Any) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleave_rotary_halves(weight: Tensor, heads: int) -> Tensor:
    """transformers rotates each head's two halves; llama.cpp rotates neighbouring pairs."""
    halves = weight.reshape(heads, 2, -1, weight.shape[1])
    return np.ascontiguousarray(halves.transpose(0, 2, 1, 3)).reshape(weight.shape)


def _add_vocabulary(writer: Any, source: Path, size: int, end_token: str) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text("utf-8"))
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]], kinds[added["id"]] = added["content"], gguf.TokenType.CONTROL
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(tokens.index("<|im_start|>"))
    writer.add_eos_token_id(tokens.index(end_token))
    writer.add_add_bos_token(False)


def convert_language_model(
    source: Path,
    target: Path,
    template: str = SMOLVLM_TEMPLATE,
    end_token: str = "<end_of_utterance>",
) -> Iterator[None]:
    """Yields after each tensor. Also reads the text-only SmolLM2 models."""
    config = json.loads((source / "config.json").read_text("utf-8"))
    config = config.get("text_config", config)
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with replacing(target) as scratch:
        writer = gguf.GGUFWriter(scratch, "llama")
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads["attn_q"])
        writer.add_head_count_kv(heads["attn_k"])
        writer.add_rope_freq_base(config["rope_theta"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_chat_template(template)
        _add_vocabulary(writer, source, config["vocab_size"], end_token)
        for name, tensor in _tensors(source, lambda n: not re.search("vision_|connector", n)):
            name = names.get_name(name.replace("text_model.", ""), try_suffixes=(".weight",))
            if (part := name.split(".")[-2]) in heads:
                tensor = _interleave_rotary_halves(tensor, heads[part])
            _add(writer, name, tensor, QUANTIZED)
            yield
        _finish(writer)


def convert_projector(source: Path, target: Path, kind: Any = QUANTIZED) -> Iterator[None]:
    config = json.loads((source / "config.json").read_text("utf-8"))
    vision = config["vision_config"]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    with replacing(target) as scratch:
        writer = gguf.GGUFWriter(scratch, "clip")
        writer.add_clip_has_vision_encoder(True)
        writer.add_clip_projector_type("idefics3")
        writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
        writer.add_vision_image_size(vision["image_size"])
        # As published, every photo would be cut into thirteen or more tiles.
        writer.add_vision_preproc_image_size(vision["image_size"])
        writer.add_vision_patch_size(vision["patch_size"])
        writer.add_vision_embedding_length(vision["hidden_size"])
        writer.add_vision_feed_forward_length(vision["intermediate_size"])
        writer.add_vision_block_count(vision["num_hidden_layers"])
        writer.add_vision_head_count(vision["num_attention_heads"])
        writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
        writer.add_vision_projector_scale_factor(config["scale_factor"])
        writer.add_vision_image_mean([0.5] * 3)
        writer.add_vision_image_std([0.5] * 3)
        writer.add_vision_use_gelu(True)
        for name, tensor in _tensors(source, lambda n: bool(re.search("vision_|connector", n))):
            _add(writer, names.get_name(name, try_suffixes=(".weight", ".bias")), tensor, kind)
            yield
        _finish(writer)
