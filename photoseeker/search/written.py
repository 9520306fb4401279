"""Finding typed words among those that OCR read, allowing for its mistakes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from photoseeker.library.catalog import Catalog, Rows
from photoseeker.library.words import Line, Words, fold, plain_words
from photoseeker.search.dictionary import is_english

EXACT, CLOSE, LOOSE = 3, 2, 1
SHORTEST_INEXACT, LETTERS_PER_MISTAKE = 5, 7


def closeness(word: str, text: str) -> int:
    """How surely a line of text holds a plain word; 0 when it does not."""
    read = plain_words(text)
    if word.isdigit():
        return EXACT * (word in read)
    wanted, tokens = fold(word), [*read, *map("".join, pairwise(read)), "".join(read)]
    if wanted in map(fold, tokens) or (not word.isascii() and word in tokens[-1]):
        return EXACT
    best, allowed = 0, 1 + len(word) // LETTERS_PER_MISTAKE
    for token in tokens if len(word) >= SHORTEST_INEXACT else ():
        if token.removesuffix("s") == word.removesuffix("s"):
            return CLOSE
        # "mouse" and "lighthouse" were read correctly, and are not "house".
        if any(is_english(part) and len(part) >= len(word) for part in read if part in token):
            continue
        mistakes = Levenshtein.distance(wanted, fold(token))
        if mistakes * LETTERS_PER_MISTAKE <= len(word) or (token in read and wanted in fold(token)):
            return CLOSE
        is_inside = len(token) > len(word) > 6 and fuzz.partial_ratio(wanted, fold(token)) >= 85
        best = LOOSE if mistakes <= allowed or is_inside else best
    return best


def matching_boxes(phrase: str, lines: Sequence[Line]) -> list[tuple[float, ...]]:
    wanted = plain_words(phrase)
    return [tuple(box) for text, box in lines if any(closeness(word, text) for word in wanted)]


def photos_saying(phrase: str, words: Words, catalog: Catalog, least: int = LOOSE) -> Rows:
    """Photos with every word. Loose readings count only when there is no better one."""
    if not (wanted := plain_words(phrase)):
        return np.empty(0, np.intp)
    scores = {}
    for photo_id, lines in words.candidates(max(wanted, key=len)):
        *each, joined = (
            max(closeness(word, text) for text, _ in lines) for word in [*wanted, "".join(wanted)]
        )
        scores[photo_id] = max(min(each), joined)
    enough = max(least, min(CLOSE, max(scores.values(), default=0)))
    return np.sort(catalog.rows(key for key, score in scores.items() if score >= enough))
