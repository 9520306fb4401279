"""Nearest neighbours through an hnswlib graph. The graph is only a cache."""

import hashlib
import json
from collections.abc import Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from photoseeker.library.index.vectors import Floats, Matrix
from photoseeker.paths import replacing

LINKS, BUILD_EFFORT, SEARCH_EFFORT = 16, 200, 500
SAVE_AFTER_ADDING, ARCHIVE_START = 1000, b"PK"
# Stands for the name of an erased vector. With a larger share of them, the graph is built anew.
ERASED, MOST_ERASED = "", 0.2
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, RuntimeError)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(graph: Any, path: Path) -> None:
    """On Windows, hnswlib's own writer silently does nothing with a path beyond ASCII."""
    if str(path).isascii():
        graph.save_index(str(path))
    else:
        with path.open("wb") as file:
            np.savez(file, **graph.__getstate__()[0])


def _read(path: Path, width: int) -> Any:
    with path.open("rb") as file:
        is_archive = file.read(len(ARCHIVE_START)) == ARCHIVE_START
    if is_archive:
        with np.load(path) as saved:
            return hnswlib.Index({k: v if v.ndim else v.item() for k, v in saved.items()})
    graph = hnswlib.Index(space="ip", dim=width)
    graph.load_index(str(path))
    return graph


def _description(cache: Path) -> dict[str, Any]:
    return dict(json.loads(cache.with_suffix(".json").read_bytes()))


def _loaded(cache: Path, description: dict[str, Any]) -> Any:
    """hnswlib loads a wrong or garbled file without complaint, so it is checked first."""
    if description["file"] != _file_digest(cache):
        raise ValueError("the graph is not the one described")
    return _read(cache, description["width"])


def _store(graph: Any, cache: Path, description: dict[str, Any]) -> None:
    with replacing(cache, is_private=True) as scratch:
        _write(graph, scratch)
        with replacing(cache.with_suffix(".json"), is_private=True) as about:
            about.write_text(json.dumps(description | {"file": _file_digest(scratch)}))


def erase_vectors(cache: Path, names: Set[str]) -> None:
    """From a stored graph. They are written over, since building a large one takes minutes."""
    with suppress(*_UNREADABLE):
        description = _description(cache)
        labels = [label for label, name in enumerate(description["labels"]) if name in names]
        remaining = [ERASED if name in names else name for name in description["labels"]]
        if remaining.count(ERASED) <= MOST_ERASED * len(remaining):
            graph = _loaded(cache, description)
            if labels:
                graph.add_items(np.zeros((len(labels), description["width"]), np.float32), labels)
                for label in labels:
                    graph.mark_deleted(label)
                _store(graph, cache, description | {"labels": remaining})
            return
    for path in (cache, cache.with_suffix(".json")):
        path.unlink(missing_ok=True)


class Graph:
    """Over unit vectors, each known by its position in the matrix given to `extend`."""

    def __init__(self, width: int, cache: Path | None = None, space: str = "") -> None:
        self._width = width
        self._cache = cache
        self._space = space
        self._graph: Any = None
        self._unsaved = 0
        # The labels of erased vectors, in order. They have no position.
        self._erased: NDArray[np.intp] = np.empty(0, np.intp)

    def __len__(self) -> int:
        return self._graph.get_current_count() - len(self._erased) if self._graph else 0

    def extend(
        self, matrix: Floats | Matrix, names: Sequence[str] = (), at_most: int | None = None
    ) -> None:
        """Adds the rows that it lacks. `names` identifies the rows, to validate the cache."""
        if self._graph is None:
            self._graph = self._load(names) or self._empty()
        start = len(self)
        end = len(matrix) if at_most is None else min(len(matrix), start + at_most)
        if end > start:
            self._graph.resize_index(len(matrix) + len(self._erased))
            self._graph.add_items(matrix[start:end], np.arange(start, end) + len(self._erased))
            self._unsaved += end - start
            if end == len(matrix) and self._unsaved >= min(SAVE_AFTER_ADDING, end):
                self._unsaved = 0
                self.save(names)

    def nearest(self, queries: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
        """Positions and cosines, best first."""
        count = min(count, len(self))
        self._graph.set_ef(max(SEARCH_EFFORT, 2 * count))
        while True:
            try:
                labels, distances = self._graph.knn_query(queries, k=count)
                labels = labels.astype(np.intp)
                return labels - np.searchsorted(self._erased, labels), 1 - distances
            except RuntimeError:  # Many identical vectors leave fewer than `count` in reach.
                if count == 1:
                    raise
                count //= 2

    def _empty(self) -> Any:
        graph = hnswlib.Index(space="ip", dim=self._width)
        graph.init_index(max_elements=1, M=LINKS, ef_construction=BUILD_EFFORT)
        return graph

    def _load(self, names: Sequence[str]) -> Any:
        with suppress(*_UNREADABLE):
            if self._cache:
                saved = _description(self._cache)
                stored = [name for name in saved["labels"] if name != ERASED]
                is_ours = (saved["space"], saved["width"]) == (self._space, self._width)
                if is_ours and stored == list(names[: len(stored)]):
                    graph = _loaded(self._cache, saved)
                    self._erased = np.flatnonzero([name == ERASED for name in saved["labels"]])
                    return graph
        return None

    def save(self, names: Sequence[str]) -> None:
        if self._cache:
            labels = list(names[: len(self)])
            for label in self._erased.tolist():
                labels.insert(label, ERASED)
            with suppress(OSError):
                description = {"space": self._space, "width": self._width, "labels": labels}
                _store(self._graph, self._cache, description)
