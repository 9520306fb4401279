"""Stand-ins for llama.cpp's builds for graphics cards. Each wraps the real build for the CPU."""

import subprocess

from photoseeker.setup import llama_builds

# It passes the CPU off as a card of 12 GB, and then behaves as the test says.
PACKAGE = """
import ctypes, os, sys
from pathlib import Path
from photoseeker.models.gpu import ggml_trial

for library in Path(__file__).parent.glob("*.so"):
    ctypes.CDLL(str(library))
del sys.path[0], sys.modules["llama_cpp"]
import llama_cpp

def die(words):
    print(words, file=sys.stderr, flush=True)
    os.abort()

real_ggml, real_llama, real_decode = ggml_trial._ggml, llama_cpp.Llama, llama_cpp.llama_decode
pretended = {
    "backend_dev_count": lambda: 2,
    "backend_dev_get": lambda number: real_ggml("backend_dev_get")(0),
    "backend_dev_type": lambda handle, types=[0, 1]: types.pop(),
    "backend_dev_description": lambda handle: b"Test Card",
}
ggml_trial._ggml = lambda name: pretended.get(name) or real_ggml(name)
ggml_trial.memory = lambda number: (12 * 2**30, 12 * 2**30)
llama_cpp.Llama = lambda *given, **options: real_llama(*given, **options | {"main_gpu": -1})
"""
WORKS = ""
NO_KERNELS = """
pretended["backend_graph_compute"] = lambda *given: die(
    "CUDA error: no kernel image is available for execution on the device"
)
"""
CRASHES_IN_MID_RUN = """
calls = iter([True, False])
llama_cpp.llama_decode = lambda *given: (
    real_decode(*given) if next(calls) else die("CUDA error: an illegal memory access")
)
"""


def install_build(kind, behaviour=WORKS):
    package = llama_builds._folder() / kind / "llama_cpp"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(PACKAGE + behaviour)
    return package


def link_to_cuda_runtime(package, packages):
    """The build then needs a runtime that only `packages` has, laid out as torch's is."""
    runtime = packages / "nvidia" / "cuda_runtime" / "lib" / "libcudart.so.99"
    runtime.parent.mkdir(parents=True)
    for target, source, options in (
        (runtime, "int cuda() { return 1; }", [f"-Wl,-soname,{runtime.name}"]),
        (package / "libggml-cuda.so", "int cuda(); int run() { return cuda(); }", [runtime]),
    ):
        command = ["c++", "-shared", "-fPIC", "-o", target, "-xc++", "-", "-xnone", *options]
        subprocess.run(command, input=source.encode(), check=True)
