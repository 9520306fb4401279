"""Loading a GGUF model onto a card, or onto the CPU."""

from collections.abc import Callable
from dataclasses import replace

import llama_cpp
import numpy as np
import psutil
from numpy.typing import NDArray
from PIL import Image

from photoseeker.models import hardware
from photoseeker.models.fitted import ranges_path
from photoseeker.models.gpu import ggml_trial
from photoseeker.models.gpu.devices import ALL_LAYERS, Device, Footprint
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.models.vlm.specs import VisionSpec
from photoseeker.models.vlm.vision import ModelFailed
from photoseeker.setup.machine import truly_free


def _footprint(spec: VisionSpec) -> Footprint:
    try:
        header = llama_cpp.Llama(str(spec.model), vocab_only=True, verbose=False).metadata
        sizes = [path.stat().st_size for path in spec.paths]
        return Footprint.of(header, sizes, spec.info.context_tokens)
    except (ValueError, KeyError):
        raise ModelFailed(f"{spec.model.name} cannot be loaded; it may be damaged.") from None


def _cpu_encoder(
    spec: VisionSpec, threads: int
) -> Callable[[Image.Image], NDArray[np.float32]] | None:
    if not spec.is_converted or not spec.projector:
        return None
    from photoseeker.models.vlm.smolvlm_tower import open_tower

    try:
        tower = open_tower(spec.projector, ranges_path(spec.name), threads)
    except (ValueError, LookupError):
        raise ModelFailed(f"{spec.projector.name} cannot be loaded; it may be damaged.") from None
    return tower.encode


def load(spec: VisionSpec, device: Device | None = None) -> LlamaRuntime:
    threads = hardware.cpu_threads()
    options = LoadOptions(spec.model, spec.projector, spec.info.context_tokens, 0, threads)
    if not device:
        if sum(path.stat().st_size for path in spec.paths) > psutil.virtual_memory().available:
            raise ModelFailed(
                f"There is too little free memory for {spec.title}; choose a smaller model."
            )
        return LlamaRuntime(replace(options, encoder=_cpu_encoder(spec, threads)))
    footprint = _footprint(spec)
    free_bytes = truly_free(device.name, ggml_trial.memory(device.number)[0])
    if not (layers := footprint.layers_in(free_bytes)):
        raise ModelFailed("the card has too little free memory")
    share = f", {layers} of {footprint.layers} layers" if layers != ALL_LAYERS else ""
    label = f"{device.name} ({device.build.kind}{share})"
    return LlamaRuntime(replace(options, gpu_layers=layers, device=device, device_label=label))
