"""The builds of llama.cpp and the cards that they find: what fits on one, and why one failed."""

import ctypes
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from photoseeker.setup import llama_builds

OTHER_PROCESSOR = "this build is for another kind of processor"
CAUSES = {
    r"no kernel image|no device code|not compatible with the current PyTorch": (
        "this build has no code for that card"
    ),
    r"(libcudart|libcublas)[\w.]*: cannot open": "the CUDA runtime is missing",
    r"libcuda\.so[\w.]*: cannot open|no NVIDIA driver|driver version is insufficient"
    r"|driver on your system is too old": "NVIDIA's driver is missing or too old",
    r"libvulkan[\w.]*: cannot open|ErrorIncompatibleDriver": "no Vulkan driver is installed",
    r"Could not find module": "its driver or a runtime library is missing",
    r"out of memory|OutOfDeviceMemory|failed to allocate": "the card ran out of memory",
    r"DeviceLost|launch timed out": "the card's driver stopped responding",
    r"Illegal instruction|0xc000001d": OTHER_PROCESSOR,
}
LONGEST_QUOTE = 120
# Each needs those before it.
LIBRARIES = ("libcudart", "libcublasLt", "libcublas")
BACKENDS = {"cuda": "CUDA", "vulkan": "Vulkan", "metal": "Metal", "hip": "ROCm", "sycl": "SYCL"}
# What macOS, other programs, the app and its search model need of a Mac's one memory.
SHARED_RESERVE_BYTES = 10 * 2**30
ALL_LAYERS = -1
# For a batch of 512 tokens, and for encoding a picture.
COMPUTE_BYTES = 500 * 2**20


def cause_of(error: Exception, last_words: str = "") -> str:
    """Why a graphics card could not be used, from what its libraries said.

    A clause. `last_words` are what the process printed before the error.
    """
    said = f"{error}\n{last_words}"
    for pattern, cause in CAUSES.items():
        if re.search(pattern, said, re.IGNORECASE):
            return cause
    if str(error):
        return str(error).partition("\n")[0][:LONGEST_QUOTE].rstrip(".")
    quote = re.search(r"(?:CUDA error|Fatal Python error|fatal exception): ([^\n]+)", said)
    return f"it crashed ({quote[1][:LONGEST_QUOTE].strip()})" if quote else "it crashed"


def load_cuda_runtime() -> None:
    """llama.cpp's CUDA builds leave out the CUDA runtime. torch's packages have it.

    Without importing torch, which would take seconds and a share of the card.
    """
    for packages in map(Path, sys.path):
        if sys.platform == "win32" and (folder := packages / "torch" / "lib").is_dir():
            os.add_dll_directory(str(folder))
            os.environ["PATH"] += f"{os.pathsep}{folder}"
        for name in LIBRARIES:
            for library in packages.glob(f"nvidia/*/lib/{name}.so.*"):
                with suppress(OSError):
                    ctypes.CDLL(str(library), os.RTLD_GLOBAL)


def forget_removed_toolkits() -> None:
    """On Windows, llama_cpp cannot be imported while one of these names a missing folder."""
    for name in ("CUDA_PATH", "HIP_PATH"):
        if not all(Path(os.environ.get(name, ""), part).is_dir() for part in ("bin", "lib")):
            os.environ.pop(name, None)


@dataclass(frozen=True)
class Build:
    """`folder` holds its package; None for the environment's own."""

    kind: str
    folder: Path | None = None

    def activate(self) -> None:
        """Call it in a child, before llama_cpp is imported."""
        forget_removed_toolkits()
        if self.folder:
            sys.path.insert(0, str(self.folder))
        if self.kind == "CUDA":
            load_cuda_runtime()


@dataclass(frozen=True)
class Device:
    """`number` is its place among ggml's devices, and `rank` among those of its own type."""

    build: Build
    name: str
    number: int
    rank: int
    total_bytes: int
    is_integrated: bool = False

    @property
    def room(self) -> int:
        """The memory that decides which model suits it. Integrated cards are hardly faster."""
        if self.build.kind == "Metal":
            spare = psutil.virtual_memory().total - SHARED_RESERVE_BYTES
            return max(0, min(self.total_bytes, spare))
        return 0 if self.is_integrated else self.total_bytes


def own_build() -> Build:
    spec = find_spec("llama_cpp")
    libraries = Path(spec.origin).with_name("lib") if spec and spec.origin else None
    kinds = (k for name, k in BACKENDS.items() if libraries and any(libraries.glob(f"*-{name}.*")))
    return Build(next(kinds, "CPU"))


def builds_for_cards() -> list[Build]:
    """Best first."""
    fetched = [Build(*entry) for entry in llama_builds.gpu_builds().items()]
    return [build for build in (own_build(), *fetched) if build.kind != "CPU"]


@dataclass(frozen=True)
class Footprint:
    """How many of a model's layers fit on a card.

    In bytes. The cache of keys and values lies wherever its layer does.
    """

    layers: int
    weights: int
    cache: int
    projector: int

    @classmethod
    def of(cls, header: Mapping[str, str], sizes: list[int], context_tokens: int) -> "Footprint":
        """`sizes` are the model's file and its projector's."""

        def number(key: str, otherwise: int = 0) -> int:
            text = header.get(f"{header['general.architecture']}.{key}", "")
            return int(text) if text.isdigit() else otherwise

        layers, heads = number("block_count", 1), number("attention.head_count", 1)
        width = number("attention.key_length", number("embedding_length") // heads)
        per_token = 2 * number("attention.head_count_kv", heads) * width * 2  # In half precision.
        return cls(layers, sizes[0], layers * context_tokens * per_token, sum(sizes[1:]))

    def layers_in(self, free_bytes: int) -> int:
        """The search model is loaded first, so its share is not among the free bytes."""
        room, needed = free_bytes - self.projector - COMPUTE_BYTES, self.weights + self.cache
        return ALL_LAYERS if room >= needed else max(0, room * self.layers // needed)
