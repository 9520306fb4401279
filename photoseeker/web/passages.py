"""A page's text, and the parts of it closest to a query."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from photoseeker.models import sentences
from photoseeker.models.clip.specs import Floats

CHUNK_WORDS, CHUNKS_KEPT, MOST_CHUNKS = 200, 8, 150
EMPTY_WORDS = frozenset(
    "a an the of in on at to for from by with and or is are was were be been do does did has have "
    "had it its this that these those what which who whom when where why how i we you me my our "
    "tell about please can could called".split()
)


def page_text(html: bytes | str) -> str:
    import trafilatura

    return trafilatura.extract(html, include_comments=False, favor_recall=True) or ""


def keywords(text: str) -> list[str]:
    found = re.findall(r"\w+(?:[.\-]\w+)*", re.sub(r"['’]s\b", "", text))
    return list({w.lower(): w for w in found if w.lower() not in EMPTY_WORDS}.values())


def split_sentences(text: str) -> list[str]:
    parts = re.split(r"(?<=[^A-Z][.!?])(?<!St\.)(?:\[\d+\])*\s+(?=[^a-z\d])|(?<=。)|\n", text)
    return [part.strip() for part in parts if part.strip()]


def chunks(text: str) -> list[str]:
    """About CHUNK_WORDS each, ending where a sentence does."""
    parts, size = list[str](), CHUNK_WORDS
    for sentence in split_sentences(text):
        words = re.findall(r"\S{1,40}", sentence)
        for start in range(0, len(words), CHUNK_WORDS):
            piece = words[start : start + CHUNK_WORDS]
            if size + len(piece) > CHUNK_WORDS:
                parts.append("")
                size = 0
            parts[-1], size = f"{parts[-1]}\n{' '.join(piece)}".lstrip(), size + len(piece)
    return parts[:MOST_CHUNKS]


def _shared_words(query: str, texts: Sequence[str]) -> Floats:
    """The share of the query's words in each text, with rare words counting more."""
    wanted, *held = ({word.lower()[:5] for word in keywords(text)} for text in (query, *texts))
    counts = Counter(word for words in held for word in words & wanted)
    weight = {word: math.log(1 + len(texts) / (1 + counts[word])) for word in wanted}
    total = sum(weight.values()) or 1
    return np.array([sum(map(weight.__getitem__, w & wanted)) / total for w in held], np.float32)


def closest(query: str, texts: Sequence[str]) -> list[int]:
    """Positions, best first: by shared words, and by meaning where MiniLM is installed."""
    scores = _shared_words(query, texts)
    if texts and sentences.MINILM.is_installed:
        vectors = sentences.embed([query, *texts])
        scores = scores / 2 + vectors[1:] @ vectors[0]
    return list(np.argsort(-scores, kind="stable").tolist())


def best(query: str, texts: Sequence[str], count: int = CHUNKS_KEPT) -> list[str]:
    return [texts[position] for position in closest(query, texts)[:count]]
