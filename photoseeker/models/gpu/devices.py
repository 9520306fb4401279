"""The builds of llama.cpp, and the cards that they find."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from photoseeker.models.gpu.cuda_runtime import load_cuda_runtime
from photoseeker.setup import llama_builds

BACKENDS = {"cuda": "CUDA", "vulkan": "Vulkan", "metal": "Metal", "hip": "ROCm", "sycl": "SYCL"}
# What macOS, other programs, the app and its search model need of a Mac's one memory.
SHARED_RESERVE_BYTES = 10 * 2**30


@dataclass(frozen=True)
class Build:
    """`folder` holds its package; None for the environment's own."""

    kind: str
    folder: Path | None = None

    def activate(self) -> None:
        """Call it in a child, before llama_cpp is imported."""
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
