"""The search model, running in open_clip. Each tower loads when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import open_clip
import torch
from numpy.typing import NDArray

from photoseeker.errors import PhotoSeekerError
from photoseeker.models import fitted, hardware
from photoseeker.models.blocks.float_blocks import Parts
from photoseeker.models.blocks.trial import (
    fastest_blocks,
    has_native_bf16,
    trial_pictures,
    wanted_precision,
)
from photoseeker.models.clip import siglip_weights
from photoseeker.models.clip.specs import ClipSpec, Floats
from photoseeker.models.clip.texts import TextEncoder, Tokenizer, damaged
from photoseeker.models.gpu.devices import cause_of
from photoseeker.photos.regions import GRID
from photoseeker.setup.machine import truly_free

CPU_BATCH, LARGEST_BATCH = 8, 128
GPU_BYTES_PER_PHOTO = 24 * 2**20
NOT_NUMBERS = "its results are not numbers"
ON_CPU = "The search model runs on the CPU, since the graphics card cannot be used: {}."


def _windows(tokens: int, device: torch.device) -> torch.Tensor:
    """Which tokens are in the whole photo, and then in each region, row by row."""
    side = round(tokens**0.5)
    cell = torch.arange(side, device=device) * GRID // side
    region_of = (cell[:, None] * GRID + cell).flatten()
    inside = region_of == torch.arange(GRID**2, device=device)[:, None]
    return torch.cat([torch.ones_like(inside[:1]), inside])


def pooled_regions(pool: Any, tokens: torch.Tensor) -> torch.Tensor:
    """Photos x (1 + regions) x width: timm's attention pool, shown one window at a time."""
    query = pool.q(pool.latent).view(pool.num_heads, -1)
    key_weight, value_weight = pool.kv.weight.chunk(2)
    # There is only one query, so the keys need not be made. Their bias cancels in the softmax.
    probes = (query[:, None] @ key_weight.unflatten(0, query.shape))[:, 0] * pool.scale
    scores = (tokens.float() @ probes.float().T).mT[:, :, None]
    weights = scores.masked_fill(~_windows(tokens.shape[1], tokens.device), -torch.inf).softmax(-1)
    values = torch.nn.functional.linear(tokens, value_weight, pool.kv.bias.chunk(2)[1])
    seen = weights.to(values.dtype) @ torch.unflatten(values, -1, query.shape).transpose(1, 2)
    pooled: torch.Tensor = pool.proj(seen.transpose(1, 2).flatten(2))
    return pooled.add_(pool.mlp(pool.norm(pooled)))


def _on_cpu() -> tuple[torch.device, torch.dtype]:
    is_exact = wanted_precision() == "fp32" or not has_native_bf16()
    return torch.device("cpu"), torch.float32 if is_exact else torch.bfloat16


def _working_card() -> torch.device | None:
    """Raises RuntimeError for one that torch sees but cannot compute on."""
    kind = (
        "cuda"
        if torch.cuda.is_available()
        else ("mps" if torch.backends.mps.is_available() else "")
    )
    if not kind or wanted_precision():
        return None
    ones = torch.ones(8, 8, device=kind, dtype=torch.float16)
    if (ones @ (ones + ones)).sum().item() != 2 * 8**3:
        raise RuntimeError("it got a sum wrong")
    return ones.device


def block_parts(trunk: Any) -> list[Parts]:
    def parts(block: Any) -> Parts:
        attention, mlp = block.attn, block.mlp
        layers = block.norm1, attention.qkv, attention.proj, block.norm2, mlp.fc1, mlp.fc2
        norm1, qkv, out, norm2, up, down = ((layer.weight, layer.bias) for layer in layers)
        return Parts(norm1, qkv, out, norm2, up, down, attention.num_heads, block.norm1.eps)

    return [parts(block) for block in trunk.blocks]


class Clip(TextEncoder):
    """With `cause`, the reason to keep off the graphics card, it runs on the CPU."""

    def __init__(self, spec: ClipSpec, cause: str = "") -> None:
        if open_clip.get_model_config(spec.architecture) is None:
            raise PhotoSeekerError(f"open_clip has no architecture called {spec.architecture!r}.")
        super().__init__(spec)
        self._config = open_clip.get_model_config(spec.architecture)
        self.image_side: int = self._config["vision_cfg"]["image_size"]
        self.remarks: list[str] = []
        self._cause, (self._device, self._dtype) = cause, _on_cpu()
        try:
            if not cause and (card := _working_card()):
                self._device, self._dtype = card, torch.float16
        except (RuntimeError, AssertionError) as error:
            self._cause = cause_of(error)
        if self._cause:
            self.remarks.append(ON_CPU.format(self._cause))
        self._largest_batch = LARGEST_BATCH
        self._precision = ""

    @property
    def device_label(self) -> str:
        if self._device.type == "cuda":
            return torch.cuda.get_device_name(self._device)
        if self._device.type == "mps":
            return "Apple GPU"
        details = "; ".join(filter(None, [self._precision, self._cause]))
        return f"CPU ({details})" if details else "CPU"

    @property
    def batch_size(self) -> int:
        """Small on a CPU, where a question waits for the batch in hand."""
        if self._device.type != "cuda":
            return CPU_BATCH if self._device.type == "cpu" else 32
        free = truly_free(self.device_label, torch.cuda.mem_get_info(self._device)[0])
        return max(1, min(self._largest_batch, free // 2 // GPU_BYTES_PER_PHOTO))

    @cached_property
    def _model(self) -> Any:
        spec = self._spec
        if spec.files:
            with torch.device("meta"):
                config = {key: value for key, value in self._config.items() if key != "custom_text"}
                return open_clip.CustomTextCLIP(**config).eval()
        try:
            model = open_clip.create_model(
                spec.architecture, spec.pretrained, cache_dir=spec.folder
            )
        except Exception as error:
            reason = str(error).partition("\n")[0][:200]
            raise PhotoSeekerError(f"Could not load the model {spec.name}: {reason}") from error
        return model.to(self._device, self._dtype).eval()

    def _load(self, module: Any, tower: str, dtype: torch.dtype) -> None:
        path = self._spec.folder / self._spec.files[0].name
        try:
            if tower == "text":
                module.token_embedding = siglip_weights.MappedVocabulary(path, dtype)
            module.load_state_dict(siglip_weights.read_tower(path, tower, dtype), assign=True)
        except Exception as error:
            raise damaged(self._spec) from error
        module.to(self._device)

    @cached_property
    def trunk(self) -> Any:
        """SigLIP's picture tower as published, in fp32 on a CPU."""
        is_cpu = self._device.type == "cpu"
        self._load(self._model.visual, "vision", torch.float32 if is_cpu else self._dtype)
        trunk = self._model.visual.trunk
        for block in (*trunk.blocks, trunk.attn_pool):
            block.mlp.act = torch.nn.GELU("tanh")  # As Google trained it.
        return trunk

    def first_tokens(self, pixels: torch.Tensor) -> torch.Tensor:
        trunk = self.trunk
        scaled = pixels.to(self._device).permute(0, 3, 1, 2) / 127.5 - 1
        tokens: torch.Tensor = trunk.patch_embed(scaled.to(trunk.pos_embed.dtype)) + trunk.pos_embed
        return tokens.contiguous()

    @cached_property
    def _blocks(self) -> Callable[[torch.Tensor], torch.Tensor]:
        blocks: torch.nn.Module = self.trunk.blocks
        if self._device.type == "cpu":
            hardware.keep_freed_memory()
            tokens = self.first_tokens(trial_pictures(2, self.image_side))
            self._precision, blocks = fastest_blocks(
                block_parts(self.trunk),
                fitted.ranges_path(self.name),
                tokens,
                CPU_BATCH * tokens.shape[1],
            )
            del self.trunk.blocks
        return blocks

    def _see(self, pixels: torch.Tensor, with_regions: bool) -> torch.Tensor:
        if self._spec.files:
            trunk = self.trunk
            tokens = trunk.norm(self._blocks(self.first_tokens(pixels)).to(trunk.pos_embed.dtype))
            pool = trunk.attn_pool
            return pooled_regions(pool, tokens) if with_regions else torch.as_tensor(pool(tokens))
        settings = open_clip.get_model_preprocess_cfg(self._model)
        mean, spread = (
            255 * torch.tensor(settings.get(key, [0.5] * 3), device=self._device).view(3, 1, 1)
            for key in ("mean", "std")
        )
        scaled = (pixels.to(self._device).permute(0, 3, 1, 2) - mean) / spread
        return torch.as_tensor(self._model.encode_image(scaled.to(self._dtype)))

    @cached_property
    def _tokenize(self) -> Callable[[list[str]], torch.Tensor]:
        spec = self._spec
        if not spec.files:
            tokenize: Callable[[list[str]], torch.Tensor]
            tokenize = open_clip.get_tokenizer(spec.architecture)
            return tokenize
        self._load(self._model.text, "text", self._dtype)
        tokenizer = Tokenizer(spec)
        return lambda texts: torch.from_numpy(tokenizer(texts))

    def _vectors(self, compute: Callable[[], torch.Tensor]) -> Floats:
        """Of unit length. Some cards, such as the GTX 16 series, give NaN in half precision."""
        with torch.inference_mode():
            vectors = torch.nn.functional.normalize(compute().float(), dim=-1).cpu().numpy()
        if np.isfinite(vectors).all():
            return vectors
        if self._dtype != torch.float16:
            raise RuntimeError(NOT_NUMBERS)
        self._dtype = torch.float32
        with torch.inference_mode():
            self._model.float()
        return self._vectors(compute)

    def _embed(self, pixels: NDArray[np.uint8], with_regions: bool) -> Floats:
        try:
            return self._vectors(lambda: self._see(torch.from_numpy(pixels), with_regions))
        except torch.OutOfMemoryError:
            if len(pixels) == 1:
                raise
        finally:
            if self._device.type == "cuda":  # The vision model takes what is free.
                torch.cuda.empty_cache()
        half = self._largest_batch = len(pixels) // 2
        return np.concatenate(
            [self._embed(some, with_regions) for some in np.split(pixels, [half])]
        )

    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats:
        """`pixels` is photos x side x side x RGB."""
        return self._embed(pixels, with_regions=False)

    def embed_with_regions(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._embed(pixels, with_regions=True)

    def _encode(self, texts: list[str]) -> Floats:
        tokens = self._tokenize(texts).to(self._device)
        return self._vectors(lambda: self._model.encode_text(tokens))
