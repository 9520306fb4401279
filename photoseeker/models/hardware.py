"""The processor, the memory and the battery, and how the numeric libraries are set to use them."""

import ctypes
import os
import platform
from contextlib import suppress

import psutil

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3
# Left alone, they spin for milliseconds. When another program holds a core, the thread that they
# wait for cannot run meanwhile, and each of a model's many small steps takes a whole time slice.
BRIEF_SPINS = {"GOMP_SPINCOUNT": "3000", "KMP_BLOCKTIME": "0", "OPENBLAS_THREAD_TIMEOUT": "12"}


def cpu_threads() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, psutil.cpu_count(logical=False) or allowed or 1))


def keep_freed_memory() -> None:
    """Else glibc gives each of a model's activations back to the system, and faults it in again."""
    if platform.libc_ver()[0] == "glibc":
        for setting, size in ((TRIM_THRESHOLD, 256 * 2**20), (MMAP_THRESHOLD, 32 * 2**20)):
            ctypes.CDLL(None).mallopt(setting, size)


def is_on_battery() -> bool:
    with suppress(OSError, AttributeError, NotImplementedError):
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False


def spin_briefly() -> None:
    """How the numeric libraries' threads wait for each other.

    Call it before numpy, torch or llama.cpp is imported. The user's own settings stand.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        for name, value in BRIEF_SPINS.items():
            os.environ.setdefault(name, value)


def silence_telemetry() -> None:
    """ONNX Runtime, kept from reporting to its makers.

    Must come before anything else imports onnxruntime.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
