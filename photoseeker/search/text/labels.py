"""A photo's words: keywords, captions, file and folder names, and what is written in it."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise

import numpy as np

from photoseeker.events.clock import Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.words import plain_words
from photoseeker.library.library import Library
from photoseeker.library.places.name_keys import MARKS, name_key
from photoseeker.search.text.english import is_english
from photoseeker.search.text.signs import CLOSE, photos_saying, photos_spotted

EMPTY_WORDS = frozenset(
    "a an the of in on at to and with my our photo picture image img dsc dscn pxl jpg jpeg".split()
)
WORD = re.compile(rf"\d+|(?:[^\W\d]|[{MARKS}])+")
# Counters and hashes in file names are not words.
COUNTER = re.compile(r"[^\W_]*\d[^\W_]*")
# Chinese, Japanese and Thai have no spaces, and Korean joins its particles to the word.
UNSPACED = re.compile("[\u0e01-\u0e4e\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


def _in_pairs(run: re.Match[str]) -> str:
    """Its characters, and each with the next: a word's are then among those of its sentence."""
    return " ".join(["", *run[0], *map("".join, pairwise(run[0])), ""])


def label_words(text: str) -> set[str]:
    """Lower case and singular, with camelCase, snake_case and digits taken apart."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_|['’]s\b", " ", text)
    plain = spaced.lower() if spaced.isascii() else UNSPACED.sub(_in_pairs, name_key(spaced))
    words = WORD.findall(plain)
    stems = {re.sub(r"(?<=[sxh])es$|(?<=\w\w[^s])s$", "", word).removesuffix("e") for word in words}
    return stems - {word.removesuffix("e") for word in EMPTY_WORDS} - {""}


class _Postings:
    """By photos' serials, so that one catalog's words serve the next, and only gain a few."""

    def __init__(self, edition: object) -> None:
        self.edition = edition
        self.on_photo: dict[str, list[int]] = defaultdict(list)
        self.in_folder: dict[str, list[int]] = defaultdict(list)
        self._has: Mask = np.zeros(0, bool)

    def add(self, catalog: Catalog) -> None:
        more = max(0, catalog.serial.max(initial=-1) + 1 - len(self._has))
        self._has = np.pad(self._has, (0, more))
        rows = np.flatnonzero(~self._has[catalog.serial])
        words_of = dict[str, set[str]]()
        for row, serial in zip(rows.tolist(), catalog.serial[rows].tolist(), strict=True):
            stems = catalog.original_names[row].rpartition(".")[0]
            for path in catalog.all_paths(row):
                folder, name = os.path.split(path)
                self.in_folder[folder].append(serial)
                stems += " " + name.rpartition(".")[0]
            text = COUNTER.sub("", stems) + " " + catalog.captions[row]
            if catalog.keywords_json[row] != "[]":
                text = " ".join([text, *catalog.keywords(row)])
            if text not in words_of:
                words_of[text] = label_words(text)
            for word in words_of[text]:
                self.on_photo[word].append(serial)
        self._has[catalog.serial] = True


class Labels:
    """`earlier` are the labels of the catalog before this one."""

    def __init__(self, catalog: Catalog, library: Library, earlier: "Labels | None" = None) -> None:
        self._catalog = catalog
        self._library = library
        self._words = library.index.words
        self._roots = sorted(map(str, library.user.folders()), key=len)
        is_related = earlier and earlier._shared.edition is catalog.edition
        self._shared: _Postings = (
            earlier._shared if earlier and is_related else _Postings(catalog.edition)
        )
        has_same_roots = earlier and earlier._roots == self._roots
        self._parts: dict[str, list[set[str]]] = (
            earlier._parts if earlier and has_same_roots else {}
        )

    @cached_property
    def _postings(self) -> _Postings:
        self._shared.add(self._catalog)
        return self._shared

    def _rows(self, serials: Collection[int]) -> Rows:
        if not serials:
            return np.empty(0, np.intp)
        return np.flatnonzero(np.isin(self._catalog.serial, list(serials)))

    def _folder_words(self, folder: str) -> list[set[str]]:
        """What lies above the library's own folders says nothing about a photo."""
        if folder not in self._parts:
            inside = os.path.join(folder, "")
            root = next((r for r in self._roots if inside.startswith(os.path.join(r, ""))), folder)
            below = folder[len(os.path.dirname(root)) :]
            self._parts[folder] = [label_words(part) for part in below.split(os.sep)]
        return self._parts[folder]

    def tagged(self, text: str) -> Rows:
        """Photos whose own keywords, caption or name have every word."""
        having = [set(self._postings.on_photo.get(word, ())) for word in label_words(text)]
        rows = self._rows(set.intersection(*having) if having else ())
        if not len(rows) and re.search(r"\d", text) and re.fullmatch(r"[\w.\-]{5,}", text):
            rows = self.in_file_name(text)
        return rows

    def in_file_name(self, text: str) -> Rows:
        """Copies count, each under its own name."""
        part = text.lower()
        catalog = self._catalog
        paths = ([catalog.name(row), *catalog.all_paths(row)] for row in range(len(catalog)))
        return np.flatnonzero(
            [any(part in os.path.basename(path).lower() for path in copies) for copies in paths]
        )

    def saying(self, phrase: str) -> Rows:
        rows = photos_saying(phrase, self._words, self._catalog)
        return rows if len(rows) else photos_spotted(phrase, self._library, self._catalog)

    def showing_name(self, text: str) -> Rows:
        """Photos in which the description's names can be read: "the Stena ferry"."""
        if self._words.is_empty():
            return np.empty(0, np.intp)
        names = [word for word in plain_words(text) if len(word) > 3 and not is_english(word)]
        return photos_saying(" ".join(names), self._words, self._catalog, CLOSE)

    def in_folder(self, text: str, whole_name: bool = False) -> Rows:
        words = label_words(text)
        found = set[int]()
        for folder, serials in self._postings.in_folder.items() if words else ():
            parts = self._folder_words(folder)
            if whole_name:
                fits = any(words <= part and all(map(str.isdigit, part - words)) for part in parts)
            else:
                fits = words <= set().union(*parts)
            if fits:
                found.update(serials)
        return self._rows(found)
