"""Greedy decoding under a JSON schema, which is turned into llama.cpp's grammar."""

import ctypes
from collections.abc import Mapping
from typing import Any, Self

import llama_cpp
import numpy as np
from llama_cpp.llama_grammar import SchemaConverter
from numpy.typing import NDArray

from photoseeker.models.vlm.vision import ModelFailed

# No raw control character, which JSON forbids, and no \u escape, which can spell half a letter.
CHARACTER = r'[^"\\\x00-\x1F] | "\\" ["\\/nt]'
TOKEN_DATA = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
# The grammar is slow on a whole vocabulary, and one of the likeliest tokens nearly always fits.
SHORTLIST = 64


class _Converter(SchemaConverter):  # type: ignore[misc]
    """The binding nests a bracket for each character of a text, and llama.cpp stops at 256."""

    def visit(self, schema: Mapping[str, Any], name: str) -> Any:
        if schema.get("type") != "string" or schema.keys() & {"enum", "const"}:
            return super().visit(schema, name)
        character = self._add_rule("character", CHARACTER)
        lengths = f"{{{schema.get('minLength', 0)},{schema.get('maxLength', '')}}}"
        return self._add_rule(name or "root", rf'"\"" {character}{lengths} "\"" space')


def grammar_for(schema: Mapping[str, Any]) -> str:
    """A JSON schema as llama.cpp's grammar."""
    converter = _Converter(prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False)
    converter.visit(schema, "")
    return str(converter.format_grammar())


class Sampler:
    def __init__(self, vocab: Any, schema: Mapping[str, Any] | None) -> None:
        self._grammar = None
        if schema is not None:
            rules = grammar_for(schema)
            self._grammar = llama_cpp.llama_sampler_init_grammar(vocab, rules.encode(), b"root")
            if not self._grammar:
                raise ModelFailed("llama.cpp refused the grammar for the model's reply.")

    def pick(self, logits: NDArray[np.float32]) -> int:
        if self._grammar is None:
            return int(np.argmax(logits))
        for tokens in (np.argpartition(logits, -SHORTLIST)[-SHORTLIST:], np.arange(len(logits))):
            data = np.zeros(len(tokens), TOKEN_DATA)
            data["id"], data["logit"] = tokens, logits[tokens]
            pointer = data.ctypes.data_as(llama_cpp.llama_token_data_p)
            candidates = llama_cpp.llama_token_data_array(pointer, len(data), -1, False)
            llama_cpp.llama_sampler_apply(self._grammar, ctypes.byref(candidates))
            best = data[np.argmax(data["logit"])]
            if np.isfinite(best["logit"]):
                llama_cpp.llama_sampler_accept(self._grammar, int(best["id"]))
                return int(best["id"])
        raise ModelFailed("The model found no way to finish its reply.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        if self._grammar:
            llama_cpp.llama_sampler_free(self._grammar)
