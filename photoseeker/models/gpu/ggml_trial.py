"""Finding llama.cpp's cards, and trying one. This can crash, so it runs in a child."""

import ctypes
from ctypes import byref, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint8, c_void_p
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.gpu.devices import Build, Device, own_build

CPU, CARD, INTEGRATED = 0, 1, 2  # From ggml_backend_dev_type.
FLOAT32, SIDE, GRAPH_BYTES = 0, 256, 2**22
# From ggml_type: f16, q8_0, q4_K and bf16. A processor runs other instructions for each.
WEIGHT_TYPES = (1, 8, 12, 30)
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "backend_dev_count": (c_size_t,),
    "backend_dev_get": (c_void_p, c_size_t),
    "backend_dev_type": (c_int, c_void_p),
    "backend_dev_description": (c_char_p, c_void_p),
    "backend_dev_memory": (None, c_void_p, c_void_p, c_void_p),
    "backend_dev_init": (c_void_p, c_void_p, c_char_p),
    "backend_alloc_ctx_tensors": (c_void_p, c_void_p, c_void_p),
    "backend_buffer_clear": (None, c_void_p, c_uint8),
    "backend_tensor_set": (None, c_void_p, c_void_p, c_size_t, c_size_t),
    "backend_tensor_get": (None, c_void_p, c_void_p, c_size_t, c_size_t),
    "backend_graph_compute": (c_int, c_void_p, c_void_p),
    "new_tensor_2d": (c_void_p, c_void_p, c_int, c_int64, c_int64),
    "add": (c_void_p, c_void_p, c_void_p, c_void_p),
    "mul_mat": (c_void_p, c_void_p, c_void_p, c_void_p),
    "new_graph": (c_void_p, c_void_p),
    "build_forward_expand": (None, c_void_p, c_void_p),
}


class _Arena(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


@cache
def _ggml(name: str) -> Any:
    """The binding wraps llama.cpp, but not the library under it."""
    from llama_cpp import _ggml as binding

    base = binding.ctypes_ext.load_shared_library("ggml-base", binding.libggml_base_path)
    function = getattr(base, f"ggml_{name}", None) or getattr(binding.libggml, f"ggml_{name}")
    function.restype, *arguments = (c_void_p, _Arena) if name == "init" else SIGNATURES[name]
    function.argtypes = arguments
    return function


def handle(number: int) -> int:
    return int(_ggml("backend_dev_get")(number))


def memory(number: int) -> tuple[int, int]:
    """Free and total bytes."""
    free, total = c_size_t(), c_size_t()
    _ggml("backend_dev_memory")(handle(number), byref(free), byref(total))
    return free.value, total.value


def _compute_on(number: int, weight_types: tuple[int, ...] = ()) -> None:
    """With a sum too, since CUDA's products come from a library that knows every card."""
    backend = _ggml("backend_dev_init")(handle(number), None)
    arena, values = _ggml("init")(_Arena(GRAPH_BYTES, None, True)), np.eye(SIDE, dtype=np.float32)
    given = _ggml("new_tensor_2d")(arena, FLOAT32, SIDE, SIDE)
    result = _ggml("mul_mat")(arena, given, _ggml("add")(arena, given, given))
    for kind in weight_types:
        zeros = _ggml("new_tensor_2d")(arena, kind, SIDE, SIDE)
        result = _ggml("add")(arena, result, _ggml("mul_mat")(arena, zeros, given))
    _ggml("build_forward_expand")(graph := _ggml("new_graph")(arena), result)
    if not backend or not (buffer := _ggml("backend_alloc_ctx_tensors")(arena, backend)):
        raise PhotoSeekerError("it could not be started")
    _ggml("backend_buffer_clear")(buffer, 0)
    got = np.zeros_like(values)
    _ggml("backend_tensor_set")(given, values.ctypes.data, 0, values.nbytes)
    status = _ggml("backend_graph_compute")(backend, graph)
    _ggml("backend_tensor_get")(result, got.ctypes.data, 0, got.nbytes)
    if status or not np.allclose(got, 2 * values, atol=0.01):
        raise PhotoSeekerError("it got a sum wrong")


def _device_types(build: Build) -> list[int]:
    build.activate()
    import_module("llama_cpp")
    return [_ggml("backend_dev_type")(handle(n)) for n in range(_ggml("backend_dev_count")())]


def try_processor(version: str) -> None:
    """Fails unless the environment's own build is that version, and computes here."""
    types = _device_types(own_build())
    if import_module("llama_cpp").__version__ != version:
        raise PhotoSeekerError("it is another version")
    _compute_on(types.index(CPU), WEIGHT_TYPES)


def try_largest_card(build: Build) -> Device:
    types = _device_types(build)
    kind = CARD if CARD in types else INTEGRATED
    if not (cards := [number for number, found_kind in enumerate(types) if found_kind == kind]):
        raise PhotoSeekerError("it finds no graphics card")
    best = max(cards, key=lambda number: memory(number)[1])
    _compute_on(best)
    _compute_on(types.index(CPU), WEIGHT_TYPES)  # That code may be for its builder's processor.
    name = _ggml("backend_dev_description")(handle(best)).decode(errors="replace").strip()
    return Device(build, name, best, cards.index(best), memory(best)[1], kind == INTEGRATED)
