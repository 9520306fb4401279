"""The processor, the memory and the battery."""

import ctypes
import os
import platform
from contextlib import suppress

import psutil

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3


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
