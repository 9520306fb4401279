"""Lets llama.cpp's warnings and errors reach stderr, and nothing else.

Left alone, its picture encoder prints every prompt, and the binding's own filter drops errors.
"""

import ctypes
import sys

import llama_cpp
from llama_cpp import mtmd_cpp

WARNING, ERROR = 3, 4  # From ggml_log_level.


def _print_if_serious(level: int, text: bytes, _: ctypes.c_void_p) -> None:
    if level in (WARNING, ERROR):
        print(text.decode(errors="replace"), end="", file=sys.stderr, flush=True)


_CALLBACK = llama_cpp.llama_log_callback(_print_if_serious)  # llama.cpp holds only its address.


def keep_only_problems() -> None:
    llama_cpp.llama_log_set(_CALLBACK, ctypes.c_void_p())
    mtmd_cpp.mtmd_helper_log_set(_CALLBACK, ctypes.c_void_p())
