"""What this machine has, as far as that decides which builds to fetch."""

import ctypes
import os
import platform
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
WINDOWS_AVX2 = 40
CARD_FIELDS = "name,driver_version,memory.total"
LEAST_GLIBC, LEAST_ARM_GLIBC = (2, 34), (2, 39)  # Qt's wheels ask for these.
# CUDA 13 has no code for cards before Turing, and CUDA 12.6 none for those after Hopper.
TURING, HOPPER, CUDA_13_DRIVER = 7.5, 9.0, 580


@dataclass(frozen=True)
class NvidiaCard:
    """`capability` is CUDA's compute capability, or 0 if the driver is too old to tell."""

    name: str
    capability: float
    driver: int
    total_bytes: int = 0

    @property
    def cuda(self) -> int:
        """The major release of CUDA that suits it."""
        is_recent = self.capability >= TURING and self.driver >= CUDA_13_DRIVER
        return 13 if is_recent or self.capability > HOPPER else 12


@dataclass(frozen=True)
class Machine:
    """`is_dated`: its system is older than the locked libraries need."""

    system: str
    is_x86: bool = True
    has_avx2: bool = True
    nvidia: NvidiaCard | None = None
    has_vulkan: bool = False
    is_dated: bool = False


def home() -> Path:
    """The same folder as the app's own."""
    if chosen := os.environ.get("PHOTOSEEKER_HOME"):
        return Path(chosen)
    if platform.system() == "Windows":
        return Path(os.environ["LOCALAPPDATA"], "PhotoSeeker")
    if platform.system() == "Darwin":
        return Path.home() / "Library/Application Support/PhotoSeeker"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "PhotoSeeker")


def _ask_nvidia(fields: str) -> list[list[str]]:
    """A row for each card, with memory in MiB. None without a driver that knows those fields."""
    with suppress(OSError, subprocess.SubprocessError):
        reply = subprocess.check_output(
            ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader,nounits"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=10,
            creationflags=NO_WINDOW,
        )
        return [line.split(", ") for line in reply.splitlines()]
    return []


def _nvidia_card() -> NvidiaCard | None:
    for fields in (f"{CARD_FIELDS},compute_cap", CARD_FIELDS):
        with suppress(ValueError, IndexError):
            name, driver, memory, capability = [*_ask_nvidia(fields)[0], "0"][:4]
            size = int(memory) * 2**20 if memory.isdigit() else 0  # Shared memory has no size.
            return NvidiaCard(name, float(capability), int(driver.partition(".")[0]), size)
    return None


def truly_free(card: str, reported_bytes: int) -> int:
    """A card's free memory. On Windows, what CUDA reports leaves out other processes' share."""
    rows = (row for row in _ask_nvidia("name,memory.free") if row[0] == card and row[-1].isdigit())
    return min(reported_bytes, max((int(row[-1]) * 2**20 for row in rows), default=reported_bytes))


def _has_avx2() -> bool:
    if sys.platform == "win32":
        return bool(ctypes.windll.kernel32.IsProcessorFeaturePresent(WINDOWS_AVX2))
    cpu = Path("/proc/cpuinfo")
    return cpu.exists() and {"avx2", "fma", "f16c", "bmi2"} <= set(cpu.read_text().split())


def _has_vulkan() -> bool:
    """A desktop without a card has the loader too, for a software device that gains nothing."""
    with suppress(OSError):
        ctypes.CDLL("vulkan-1.dll" if os.name == "nt" else "libvulkan.so.1")
        return os.name == "nt" or any(map(os.path.exists, ("/dev/dri/renderD128", "/dev/nvidia0")))
    return False


def _is_dated(is_x86: bool) -> bool:
    library, version = platform.libc_ver()
    least = LEAST_GLIBC if is_x86 else LEAST_ARM_GLIBC
    return library == "glibc" and tuple(map(int, version.split(".")[:2])) < least


@cache
def this_machine() -> Machine:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    cards = _nvidia_card(), _has_vulkan()
    return Machine(platform.system(), is_x86, _has_avx2(), *cards, _is_dated(is_x86))
