"""What this machine has for running models."""

import os
import platform
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

import psutil

MEGABYTE = 2**20
# The share of unified memory that macOS lets the GPU use.
APPLE_GPU_SHARE = 0.6
# The KV cache and compute buffers of an 8,192-token context, and CLIP beside them.
WORKING_BYTES, CLIP_BYTES = 1500 * MEGABYTE, 600 * MEGABYTE
ALL_LAYERS = -1


@dataclass(frozen=True)
class Gpu:
    name: str
    total_bytes: int
    free_bytes: int


def find_gpu() -> Gpu | None:
    """Asks the driver's own tool, so that neither torch nor a GPU context is needed."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        memory = psutil.virtual_memory()
        share = int(memory.total * APPLE_GPU_SHARE)
        return Gpu("Apple GPU", share, min(share, memory.available))
    query = [
        "nvidia-smi",
        "--query-gpu=name,memory.total,memory.free",
        "--format=csv,noheader,nounits",
    ]
    with suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        reply = subprocess.run(
            query, capture_output=True, text=True, timeout=10, check=True, creationflags=no_window
        )
        name, total, free = reply.stdout.splitlines()[0].rsplit(",", 2)
        return Gpu(name.strip(), int(total) * MEGABYTE, int(free) * MEGABYTE)
    return None


def gpu_layers(free_bytes: int, model_bytes: int, projector_bytes: int, layers: int) -> int:
    """All of them when they fit beside CLIP, else as many as do."""
    room = free_bytes - projector_bytes - WORKING_BYTES - CLIP_BYTES
    return ALL_LAYERS if room >= model_bytes else max(0, room * layers // model_bytes)


def cpu_threads() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, psutil.cpu_count(logical=False) or allowed or 1))


def is_on_battery() -> bool:
    with suppress(OSError, AttributeError, NotImplementedError):
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False
