"""A photo's words: keywords, captions, file and folder names, and what is written in it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from photoseeker.library.catalog import Catalog, Rows
from photoseeker.library.places.geonames import name_key
from photoseeker.library.words import Words, plain_words
from photoseeker.search.text.dictionary import is_english
from photoseeker.search.text.signs import CLOSE, photos_saying, photos_spotted

EMPTY_WORDS = frozenset(
    "a an the of in on at to and with my our photo picture image img dsc dscn pxl jpg jpeg".split()
)


def label_words(text: str) -> set[str]:
    """Lower case and singular, with camelCase, snake_case and digits taken apart."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_|['’]s\b", " ", text)
    words = re.findall(r"\d+|[^\W\d]+", spaced.lower() if spaced.isascii() else name_key(spaced))
    stems = {re.sub(r"(?<=[sxh])es$|(?<=\w\w[^s])s$", "", word).removesuffix("e") for word in words}
    return stems - {word.removesuffix("e") for word in EMPTY_WORDS} - {""}


def _rows_with_all(postings: dict[str, list[int]], words: set[str]) -> Rows:
    if not words or not words <= postings.keys():
        return np.empty(0, np.intp)
    return np.array(sorted(set.intersection(*(set(postings[word]) for word in words))), np.intp)


class Labels:
    def __init__(self, catalog: Catalog, roots: Sequence[str], words: Words) -> None:
        self._catalog, self._words = catalog, words
        self._roots = sorted(roots, key=len)

    @cached_property
    def _own(self) -> dict[str, list[int]]:
        catalog, postings = self._catalog, defaultdict(list)
        words_of: dict[str, set[str]] = {}
        for row in range(len(catalog)):
            names = (os.path.basename(path).rpartition(".")[0] for path in catalog.all_paths(row))
            # Counters and hashes in file names are not words.
            text = re.sub(r"[^\W_]*\d[^\W_]*", "", " ".join(names)) + " " + catalog.captions[row]
            if catalog.keywords_json[row] != "[]":
                text = " ".join([text, *catalog.keywords(row)])
            if text not in words_of:
                words_of[text] = label_words(text)
            for word in words_of[text]:
                postings[word].append(row)
        return dict(postings)

    @cached_property
    def _folders(self) -> list[tuple[list[set[str]], list[int]]]:
        rows_in = defaultdict(list)
        for row in range(len(self._catalog)):
            for path in self._catalog.all_paths(row):
                rows_in[os.path.dirname(path)].append(row)
        return [(self._folder_words(folder), rows) for folder, rows in rows_in.items()]

    def _folder_words(self, folder: str) -> list[set[str]]:
        """What lies above the library's own folders says nothing about a photo."""
        root = next((r for r in self._roots if (folder + os.sep).startswith(r + os.sep)), folder)
        return [label_words(part) for part in folder[len(os.path.dirname(root)) :].split(os.sep)]

    def tagged(self, text: str) -> Rows:
        """Photos whose own keywords, caption or name have every word."""
        rows = _rows_with_all(self._own, label_words(text))
        if not len(rows) and re.search(r"\d", text) and re.fullmatch(r"[\w.\-]{5,}", text):
            names = (os.path.basename(path).lower() for path in self._catalog.paths)
            rows = np.flatnonzero([text.lower() in name for name in names])
        return rows

    def saying(self, phrase: str) -> Rows:
        rows = photos_saying(phrase, self._words, self._catalog)
        return rows if len(rows) else photos_spotted(phrase, self._words, self._catalog)

    def showing_name(self, text: str) -> Rows:
        """Photos in which the description's names can be read: "the Stena ferry"."""
        if self._words.is_empty():
            return np.empty(0, np.intp)
        names = [word for word in plain_words(text) if len(word) > 3 and not is_english(word)]
        return photos_saying(" ".join(names), self._words, self._catalog, CLOSE)

    def in_folder(self, text: str, whole_name: bool = False) -> Rows:
        words, found = label_words(text), set[int]()
        for parts, rows in self._folders if words else ():
            if whole_name:
                fits = any(words <= part and all(map(str.isdigit, part - words)) for part in parts)
            else:
                fits = words <= set().union(*parts)
            if fits:
                found.update(rows)
        return np.array(sorted(found), np.intp)
