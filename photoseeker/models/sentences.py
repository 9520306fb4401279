"""MiniLM: sentences as unit vectors, for ranking a page's passages."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.clip.specs import Floats
from photoseeker.models.download import Bundle, RemoteFile
from photoseeker.models.hardware import silence_telemetry
from photoseeker.text import well_formed

_REPOSITORY, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
_TOKENIZER = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
MINILM = Bundle(
    "passages",
    "the web page reader",
    (
        RemoteFile(_REPOSITORY, "onnx/model_quantized.onnx", 22_972_370, _WEIGHTS, _REVISION),
        RemoteFile(_REPOSITORY, "tokenizer.json", 711_661, _TOKENIZER, _REVISION),
    ),
)
MOST_TOKENS = 256


@cache
def _model() -> tuple[Any, Any]:
    silence_telemetry()
    import onnxruntime
    from tokenizers import Tokenizer

    try:
        session = onnxruntime.InferenceSession(MINILM.paths[0], providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(MINILM.paths[1]))
    except Exception as error:
        raise PhotoSeekerError(
            "The web page reader is damaged.", Remedy("reinstall", MINILM.name)
        ) from error
    tokenizer.padding = tokenizer.truncation = None
    return session, tokenizer.compile()


def embed(texts: Sequence[str]) -> Floats:
    (session, tokenizer), vectors = _model(), []
    for text in texts:
        tokens = list(tokenizer.encode(well_formed(text)).ids)
        ids = np.array([tokens[:-1][: MOST_TOKENS - 1] + tokens[-1:]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vectors.append(session.run(None, inputs)[0][0].mean(axis=0))
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
