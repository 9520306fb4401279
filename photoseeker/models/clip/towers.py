"""The search model, running in open_clip. Each tower loads when it is first needed."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import open_clip
import torch
from numpy.typing import NDArray

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.clip import cpu_blocks, siglip_weights
from photoseeker.models.clip.clip_specs import ClipSpec, Floats, bank_subjects
from photoseeker.models.gpu.causes import cause_of
from photoseeker.paths import replacing
from photoseeker.progress import Meter, Progress

CPU_BATCH, LARGEST_BATCH, TEXT_BATCH = 8, 128, 16
GPU_BYTES_PER_PHOTO = 24 * 2**20
REMEMBERED_TEXTS = 4096
ON_CPU = "The search model runs on the CPU, since the graphics card cannot be used: {}."


def has_native_bf16() -> bool:
    """oneDNN also "supports" bf16 by emulating it, which is slower than fp32."""
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return any(getattr(torch.cpu, check, bool)() for check in checks)


def _on_cpu() -> tuple[torch.device, torch.dtype]:
    """PHOTOSEEKER_PRECISION=fp32 keeps the model on the CPU at full precision."""
    is_exact = os.environ.get("PHOTOSEEKER_PRECISION") == "fp32" or not has_native_bf16()
    return torch.device("cpu"), torch.float32 if is_exact else torch.bfloat16


def _working_card() -> torch.device | None:
    """Raises RuntimeError for one that torch sees but cannot compute on."""
    kind = "cuda" if torch.cuda.is_available() else "mps" * torch.backends.mps.is_available()
    if not kind or os.environ.get("PHOTOSEEKER_PRECISION") == "fp32":
        return None
    ones = torch.ones(8, 8, device=kind, dtype=torch.float16)
    if (ones @ (ones + ones)).sum().item() != 2 * 8**3:
        raise RuntimeError("it got a sum wrong")
    return ones.device


def bank_prompts() -> list[str]:
    return [f"a photo of {subject}" for subject in bank_subjects()]


def _arrange_for_cpu(trunk: Any) -> None:
    rows = CPU_BATCH * trunk.pos_embed.shape[1]
    for number, block in enumerate(trunk.blocks):
        layers = {"norm1": block.norm1, "qkv": block.attn.qkv, "out": block.attn.proj}
        layers |= {"norm2": block.norm2, "up": block.mlp.fc1, "down": block.mlp.fc2}
        parts = {name: (layer.weight, layer.bias) for name, layer in layers.items()}
        trunk.blocks[number] = cpu_blocks.CpuBlock(
            parts, block.attn.num_heads, block.norm1.eps, rows
        )


class Clip:
    """With `cause`, the reason to keep off the graphics card, it runs on the CPU."""

    def __init__(self, spec: ClipSpec, cause: str = "") -> None:
        if open_clip.get_model_config(spec.architecture) is None:
            raise PhotoSeekerError(f"open_clip has no architecture called {spec.architecture!r}.")
        self.name = spec.name
        self._spec = spec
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
        self._texts: dict[str, Floats] = {}
        self._bank: Floats | None = None

    @property
    def device_label(self) -> str:
        if self._device.type == "cuda":
            return torch.cuda.get_device_name(self._device)
        if self._device.type == "mps":
            return "Apple GPU"
        precision = "bf16" if self._dtype == torch.bfloat16 else "fp32"
        return f"CPU ({'; '.join(filter(None, [precision, self._cause]))})"

    @property
    def batch_size(self) -> int:
        """Small on a CPU, where a question waits for the batch in hand."""
        if self._device.type != "cuda":
            return CPU_BATCH if self._device.type == "cpu" else 32
        free, _ = torch.cuda.mem_get_info(self._device)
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

    def _load(self, module: Any, tower: str) -> None:
        if not self._spec.files:
            return
        path = self._spec.folder / self._spec.files[0].name
        try:
            module.load_state_dict(siglip_weights.read_tower(path, tower, self._dtype), assign=True)
        except Exception as error:
            raise PhotoSeekerError(
                "The search model is missing or damaged; "
                f"run 'photoseeker models install {self.name} --again'."
            ) from error
        module.to(self._device)

    @cached_property
    def _see(self) -> Callable[[torch.Tensor], torch.Tensor]:
        self._load(self._model.visual, "vision")
        if self._spec.files and self._device.type == "cpu" and cpu_blocks.is_supported(self._dtype):
            _arrange_for_cpu(self._model.visual.trunk)
        settings = {} if self._spec.files else open_clip.get_model_preprocess_cfg(self._model)
        mean, spread = (
            255 * torch.tensor(settings.get(key, [0.5] * 3), device=self._device).view(3, 1, 1)
            for key in ("mean", "std")
        )

        def see(pixels: torch.Tensor) -> torch.Tensor:
            scaled = (pixels.to(self._device).permute(0, 3, 1, 2) - mean) / spread
            return torch.as_tensor(self._model.encode_image(scaled.to(self._dtype)))

        return see

    @cached_property
    def _tokenize(self) -> Callable[[list[str]], torch.Tensor]:
        spec = self._spec
        if not spec.files:
            tokenize: Callable[[list[str]], torch.Tensor]
            tokenize = open_clip.get_tokenizer(spec.architecture)
            return tokenize
        self._load(self._model.text, "text")
        return siglip_weights.tokenizer(spec.folder / spec.files[1].name, spec.pad_token)

    @staticmethod
    def _unit(features: torch.Tensor) -> Floats:
        return torch.nn.functional.normalize(features.float(), dim=-1).cpu().numpy()

    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats:
        """`pixels` is photos x side x side x RGB."""
        see = self._see
        try:
            with torch.inference_mode():
                return self._unit(see(torch.from_numpy(pixels)))
        except torch.OutOfMemoryError:
            if len(pixels) == 1:
                raise
        finally:
            if self._device.type == "cuda":  # The vision model takes what is free.
                torch.cuda.empty_cache()
        half = self._largest_batch = len(pixels) // 2
        return np.concatenate([self.embed_pixels(pixels[:half]), self.embed_pixels(pixels[half:])])

    def _encode(self, texts: list[str]) -> Floats:
        tokens = self._tokenize(texts).to(self._device)
        with torch.inference_mode():
            return self._unit(self._model.encode_text(tokens))

    def embed_texts(self, texts: list[str]) -> Floats:
        if len(self._texts) > REMEMBERED_TEXTS:
            self._texts.clear()
        new = [text for text in dict.fromkeys(texts) if text not in self._texts]
        for start in range(0, len(new), TEXT_BATCH):
            batch = new[start : start + TEXT_BATCH]
            self._texts.update(zip(batch, self._encode(batch), strict=True))
        return np.stack([self._texts[text] for text in texts])

    @property
    def _bank_path(self) -> Path:
        digest = hashlib.sha256("\n".join(bank_prompts()).encode()).hexdigest()[:12]
        return self._spec.folder / f"bank-{digest}.npy"

    def prepare(self) -> Iterator[Progress]:
        """Embeds the bank of everyday subjects, once per model."""
        if self._bank is not None:
            return
        with suppress(OSError, ValueError, EOFError):
            self._bank = np.load(self._bank_path)
            return
        prompts, parts = bank_prompts(), []
        meter = Meter("preparing", "Preparing the search model", len(prompts))
        for start in range(0, len(prompts), TEXT_BATCH):
            parts.append(self._encode(prompts[start : start + TEXT_BATCH]))
            yield meter.advance(len(parts[-1]))
        self._bank = np.concatenate(parts)
        with suppress(OSError), replacing(self._bank_path) as scratch:
            np.save(scratch, self._bank)

    def bank(self) -> Floats:
        """A photo's scores on these say how high a score has to be to mean something."""
        for _ in self.prepare():
            pass
        assert self._bank is not None
        return self._bank
