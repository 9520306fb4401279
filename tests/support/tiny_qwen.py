"""A model of 4 MB with Qwen3-VL's architecture and random weights, and a way to steer it.

Its tokens are bytes and the words of the agent's instructions, so prompts have their usual length.
"""

import json
import re
from dataclasses import replace

import gguf
import numpy as np

from photoseeker.agent import prompting
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.search.steps import STEP_TYPES

WIDTH, HEAD, HIDDEN, DEPTH, STACKED = 64, 128, 128, 4, 3
CONTROLS = [
    f"<|{name}|>"
    for name in "endoftext im_start im_end vision_start vision_end image_pad video_pad".split()
]
# As Qwen3.5's does, it thinks unless it is told not to.
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n{% if enable_thinking is not false %}<think>{% endif %}"
)


class Writer(gguf.GGUFWriter):
    def __init__(self, path, architecture):
        super().__init__(path, architecture)
        self._random = np.random.default_rng(0)

    def noise(self, name, *shape, scale=1.0, kind=np.float32):
        spread = scale / np.sqrt(np.prod(shape[1:]))
        self.add_tensor(name, self._random.normal(0, spread, shape).astype(kind))

    def constant(self, name, size, value):
        self.add_tensor(name, np.full(size, value, np.float32))

    def layer(self, name, outputs, inputs=None):
        """With no inputs, a normalisation."""
        if inputs:
            self.noise(f"{name}.weight", outputs, inputs)
        else:
            self.constant(f"{name}.weight", outputs, 1)
        self.constant(f"{name}.bias", outputs, 0)

    def save(self):
        self.write_header_to_file()
        self.write_kv_data_to_file()
        self.write_tensors_to_file()
        self.close()


def merges():
    """Each word grows from its first letter."""
    told = " ".join(message.text for message in prompting.preamble(STEP_TYPES))
    words = re.findall(" ?[A-Za-z]+", f"{told} Yes yes No no.Yes.yes.No.no")
    starts = {word[:end].replace(" ", "Ġ") for word in words for end in range(2, len(word) + 1)}
    verdicts = ("Ye", "Yes", "ye", "yes", "No", "no")
    order = sorted(starts, key=lambda s: (s[0] != "Ġ", s not in verdicts, -len(s), s))
    return [f"{start[:-1]} {start[-1]}" for start in order]


def add_vocabulary(file):
    visible = [code for code in range(33, 256) if not 126 < code < 161 and code != 173]
    letters = [*map(chr, visible), *map(chr, range(256, 512 - len(visible)))]
    plain = letters + [merge.replace(" ", "") for merge in merges()]
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("qwen2")
    file.add_token_list(plain + CONTROLS)
    kinds = gguf.TokenType
    file.add_token_types([kinds.NORMAL] * len(plain) + [kinds.CONTROL] * len(CONTROLS))
    file.add_token_merges(merges())
    file.add_bos_token_id(len(plain))
    file.add_eos_token_id(len(plain) + CONTROLS.index("<|im_end|>"))
    file.add_add_bos_token(False)
    file.add_chat_template(TEMPLATE)
    return len(plain) + len(CONTROLS)


def write_language_model(path):
    file = Writer(path, "qwen3vl")
    sizes = {"block_count": DEPTH, "context_length": 2**18, "n_deepstack_layers": STACKED}
    sizes |= {"embedding_length": WIDTH, "feed_forward_length": HIDDEN}
    attention = {"head_count": 2, "head_count_kv": 1, "key_length": HEAD, "value_length": HEAD}
    for key, value in (sizes | {f"attention.{k}": v for k, v in attention.items()}).items():
        file.add_uint32(f"qwen3vl.{key}", value)
    file.add_layer_norm_rms_eps(1e-6)
    file.add_rope_freq_base(5e6)
    file.add_rope_dimension_sections([24, 20, 20, 0])
    tokens = add_vocabulary(file)
    file.noise("token_embd.weight", tokens, WIDTH, scale=8)
    file.noise("output.weight", tokens, WIDTH, scale=3)
    file.constant("output_norm.weight", WIDTH, 1)
    shapes = {"attn_q": (2 * HEAD, WIDTH), "attn_output": (WIDTH, 2 * HEAD)}
    shapes |= dict.fromkeys(["attn_k", "attn_v"], (HEAD, WIDTH))
    shapes |= dict.fromkeys(["ffn_gate", "ffn_up"], (HIDDEN, WIDTH)) | {"ffn_down": (WIDTH, HIDDEN)}
    for block in (f"blk.{number}" for number in range(DEPTH)):
        for part in ("attn", "ffn"):
            file.constant(f"{block}.{part}_norm.weight", WIDTH, 1)
        for part in "qk":  # Sharp attention makes a wrong position show in the logits.
            file.constant(f"{block}.attn_{part}_norm.weight", HEAD, 1.6)
        for name, shape in shapes.items():
            file.noise(f"{block}.{name}.weight", *shape)
    file.save()


def write_projector(path):
    file, merged = Writer(path, "clip"), 4 * WIDTH
    file.add_string("clip.projector_type", "qwen3vl_merger")
    for switch in ("has_vision_encoder", "use_gelu"):
        file.add_bool(f"clip.{switch}", True)
    sizes = {"image_size": 768, "patch_size": 16, "spatial_merge_size": 2, "block_count": DEPTH}
    sizes |= {"projection_dim": WIDTH, "embedding_length": WIDTH, "feed_forward_length": HIDDEN}
    for key, value in (sizes | {"attention.head_count": 1}).items():
        file.add_uint32(f"clip.vision.{key}", value)
    file.add_float32("clip.vision.attention.layer_norm_epsilon", 1e-6)
    for moment in ("mean", "std"):
        file.add_array(f"clip.vision.image_{moment}", [0.5] * 3)
    file.add_array("clip.vision.is_deepstack_layers", [n < STACKED for n in range(DEPTH)])
    for frame in ("", ".1"):
        file.noise(f"v.patch_embd.weight{frame}", WIDTH, 3, 16, 16, kind=np.float16)
    file.constant("v.patch_embd.bias", WIDTH, 0)
    file.noise("v.position_embd.weight", 48**2, WIDTH)
    block = {"ln1": [WIDTH], "attn_qkv": [3 * WIDTH, WIDTH], "attn_out": [WIDTH, WIDTH]}
    block |= {"ln2": [WIDTH], "ffn_up": [HIDDEN, WIDTH], "ffn_down": [WIDTH, HIDDEN]}
    stack = {"norm": [merged], "fc1": [merged, merged], "fc2": [WIDTH, merged]}
    layers = {"v.post_ln": [WIDTH], "mm.0": [merged, merged], "mm.2": [WIDTH, merged]}
    for group, number, parts in (("blk", DEPTH, block), ("deepstack", STACKED, stack)):
        layers |= {f"v.{group}.{n}.{k}": v for n in range(number) for k, v in parts.items()}
    for name, shape in layers.items():
        file.layer(name, *shape)
    file.save()


def write_tiny_qwen(folder):
    paths = folder / "Qwen3VL-tiny.gguf", folder / "mmproj-Qwen3VL-tiny.gguf"
    write_language_model(paths[0])
    write_projector(paths[1])
    return paths


class Steered(LlamaRuntime):
    """The real runtime, whose logits lean towards `wish(messages, schema)`.

    The grammar still has the last word. `calls` has each prompt, schema and reply.
    """

    device_label, is_fast = "CPU", True

    def __init__(self, spec, wish, context_tokens=8192):
        super().__init__(LoadOptions(spec.model, spec.projector, context_tokens, 0, 1))
        self.info = replace(spec.info, context_tokens=context_tokens)
        self.remarks, self.calls, self._wish, self._wanted = [], [], wish, iter(())

    def load(self):
        """It is."""

    def _lean(self, messages, schema):
        wish = self._wish(messages, schema)
        text = wish if isinstance(wish, str) else json.dumps(wish, ensure_ascii=False)
        self._wanted = iter(self._tokens(text))

    def _logits(self):
        logits = super()._logits().copy()
        logits[next(self._wanted, self._llama.token_eos())] += 100
        return logits

    def check(self, picture, question):
        self._lean([question], "verdict")
        return super().check(picture, question)

    def chat(self, messages, schema, max_tokens):
        self._feed(messages, max_tokens)  # A prompt that does not fit uses up no wish.
        self._lean(messages, schema)
        reply = super().chat(messages, schema, max_tokens)
        self.calls.append((list(messages), schema, reply))
        return reply
