"""Finding typed words among those that OCR read, allowing for its mistakes."""

import heapq
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.words import Line, Words, fold, plain_words
from photoseeker.library.library import Library
from photoseeker.library.originals import use_original
from photoseeker.models.ocr import READING_SIDE, misfit
from photoseeker.photos import pixels
from photoseeker.search.text.english import is_english

EXACT, CLOSE, LOOSE = 3, 2, 1
SHORTEST_INEXACT, LETTERS_PER_MISTAKE, LETTERS_PER_LOOSE_MISTAKE = 5, 8, 3.5
SHORTEST_SPOTTED, LINES_REREAD, MOST_MISFIT = 6, 10, 1.0


def closeness(word: str, text: str) -> int:
    """How surely a line of text holds a plain word; 0 when it does not."""
    read = plain_words(text)
    if word.isdigit():
        return EXACT if word in read else 0
    wanted = fold(word)
    tokens = [*read, *map("".join, pairwise(read)), "".join(read)]
    if wanted in map(fold, tokens) or (not word.isascii() and word in tokens[-1]):
        return EXACT
    best = 0
    allowed = len(word) / LETTERS_PER_LOOSE_MISTAKE
    for token in tokens if len(word) >= SHORTEST_INEXACT else ():
        if token.removesuffix("s") == word.removesuffix("s"):
            return CLOSE
        if token in read and token.startswith(word):  # Two words may have been read as one.
            best = LOOSE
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
    found = [corners for text, corners in lines if any(closeness(word, text) for word in wanted)]
    return [(min(c[::2]), min(c[1::2]), max(c[::2]), max(c[1::2])) for c in found]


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


def _misfit_in(corners: Sequence[float], word: str, path: Path) -> float:
    return misfit(pixels.load(path, READING_SIDE), corners, word)


def photos_spotted(phrase: str, library: Library, catalog: Catalog) -> Rows:
    """For one long word that OCR did not read: a second look at the lines most like it."""
    word = "".join(plain_words(phrase))
    alike = []
    words = library.index.words
    for photo_id, lines in words.candidates(word) if len(word) >= SHORTEST_SPOTTED else ():
        for text, corners in lines:
            read = plain_words(text)
            if not all(map(is_english, read)) and photo_id in catalog.row_of:
                likeness = fuzz.partial_ratio(word, "".join(read).ljust(len(word)))
                alike.append((likeness, catalog.row_of[photo_id], corners))
    found = set()
    for _, row, corners in heapq.nlargest(LINES_REREAD, alike):
        lost = use_original(library, catalog.ids[row], partial(_misfit_in, corners, word))
        found |= {row} if lost is not None and lost <= MOST_MISFIT else set()
    return np.array(sorted(found), np.intp)
