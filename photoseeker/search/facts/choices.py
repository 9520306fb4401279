"""With no vision model, the search model chooses among the likely answers."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from photoseeker.library.index.vectors import Floats
from photoseeker.search.scoring.scorer import Scorer

# From cosines to log odds, at about the scale that the model was trained with.
SHARPNESS = 100.0


@cache
def _answers() -> dict[str, list[str]]:
    lines = files(__package__).joinpath("likely.txt").read_text("utf-8").splitlines()[1:]
    entries = (line.split(" = ") for line in lines)
    return {word: own.split(", ") for words, own in entries for word in words.split(", ")}


def colours() -> list[str]:
    return _answers()["colour"]


def likely_answers(question: str) -> list[str]:
    """For the first sort of thing that the question's last sentence names, or else any."""
    sentences = re.split(r"[.!;—]\s", question.lower())[::-1]
    words = (word for sentence in sentences for word in re.findall(r"\w+", sentence))
    return next((_answers()[word] for word in words if word in _answers()), [])


def chances(scorer: Scorer, views: Floats, texts: Sequence[str]) -> Floats:
    """Of each text, given some views of one photo."""
    vectors = scorer.encoder.embed_texts([f"a photo of {text}" for text in texts])
    odds = SHARPNESS * (views @ vectors.T).mean(axis=0)
    weights = np.exp(odds - odds.max())
    return np.asarray(weights / weights.sum())
