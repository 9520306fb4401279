"""Loading a GGUF model onto whatever this machine has for it."""

from collections.abc import Callable

import llama_cpp
import numpy as np
import psutil
from numpy.typing import NDArray
from PIL import Image

from photoseeker.models import hardware
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.models.vlm.vision import ModelFailed
from photoseeker.models.vlm.vision_specs import VisionSpec


def _layer_count(spec: VisionSpec) -> int:
    try:
        header = llama_cpp.Llama(str(spec.model), vocab_only=True, verbose=False).metadata
        return int(header[f"{header['general.architecture']}.block_count"])
    except (ValueError, KeyError):
        raise ModelFailed(f"{spec.model.name} cannot be loaded; it may be damaged.") from None


def _cpu_encoder(
    spec: VisionSpec, threads: int
) -> Callable[[Image.Image], NDArray[np.float32]] | None:
    if spec.name != "small" or not spec.projector:
        return None
    from photoseeker.models.vlm.smolvlm_tower import open_tower

    try:
        tower = open_tower(spec.projector, threads)
    except (ValueError, LookupError):
        raise ModelFailed(f"{spec.projector.name} cannot be loaded; it may be damaged.") from None
    return tower.encode if tower else None


def load(spec: VisionSpec) -> LlamaRuntime:
    gpu, layers, label = hardware.find_gpu(), 0, "CPU"
    sizes = [path.stat().st_size for path in spec.paths]
    if gpu and not llama_cpp.llama_supports_gpu_offload():
        label = f"CPU (this build of llama.cpp cannot use the {gpu.name})"
    elif gpu:
        total = _layer_count(spec)
        layers = hardware.gpu_layers(gpu.free_bytes, sizes[0], sum(sizes[1:]), total)
        label = (
            gpu.name
            if layers == hardware.ALL_LAYERS
            else f"{gpu.name} ({layers} of {total} layers)"
        )
    elif llama_cpp.llama_supports_gpu_offload():  # A Vulkan or ROCm build, whose memory is unknown.
        layers, label = hardware.ALL_LAYERS, "GPU"
    if layers == 0 and sum(sizes) > psutil.virtual_memory().available:
        raise ModelFailed(
            f"There is too little free memory for {spec.title}; choose a smaller model."
        )

    def attempt(gpu_layers: int, where: str) -> LlamaRuntime:
        context, threads = spec.info.context_tokens, hardware.cpu_threads()
        encoder = None if gpu_layers else _cpu_encoder(spec, threads)
        return LlamaRuntime(
            LoadOptions(spec.model, spec.projector, context, gpu_layers, threads, encoder, where)
        )

    try:
        return attempt(layers, label)
    except ModelFailed:
        if layers == 0:
            raise
        return attempt(0, "CPU (it did not fit on the GPU)")
