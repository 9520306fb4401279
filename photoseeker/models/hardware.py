"""The processor and the battery."""

import os
from contextlib import suppress

import psutil


def cpu_threads() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, psutil.cpu_count(logical=False) or allowed or 1))


def is_on_battery() -> bool:
    with suppress(OSError, AttributeError, NotImplementedError):
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False
