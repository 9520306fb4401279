"""llama.cpp's CUDA builds leave out the CUDA runtime. torch's packages have it."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

# Each needs those before it.
LIBRARIES = ("libcudart", "libcublasLt", "libcublas")


def load_cuda_runtime() -> None:
    """Without importing torch, which would take seconds and a share of the card."""
    for packages in map(Path, sys.path):
        if sys.platform == "win32" and (folder := packages / "torch" / "lib").is_dir():
            os.add_dll_directory(str(folder))
            os.environ["PATH"] += f"{os.pathsep}{folder}"
        for name in LIBRARIES:
            for library in packages.glob(f"nvidia/*/lib/{name}.so.*"):
                with suppress(OSError):
                    ctypes.CDLL(str(library), os.RTLD_GLOBAL)
