"""Nearest neighbours through an hnswlib graph. The graph is only a cache."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from photoseeker.library.index.vectors import Floats
from photoseeker.paths import replacing

LINKS, BUILD_EFFORT, SEARCH_EFFORT = 16, 200, 500
SAVE_AFTER_ADDING, ARCHIVE_START = 1000, b"PK"


def _names_digest(names: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(names).encode()).hexdigest()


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


class Graph:
    """Over unit vectors. Labels are positions in the matrix given to `extend`."""

    def __init__(self, width: int, cache: Path | None = None, space: str = "") -> None:
        self._width, self._cache, self._space = width, cache, space
        self._graph: Any = None
        self._unsaved = 0

    def __len__(self) -> int:
        return self._graph.get_current_count() if self._graph else 0

    def extend(self, matrix: Floats, names: Sequence[str] = (), at_most: int | None = None) -> None:
        """Adds the rows that it lacks. `names` identifies the rows, to validate the cache."""
        if self._graph is None:
            self._graph = self._load(names) or self._empty()
        start = len(self)
        end = len(matrix) if at_most is None else min(len(matrix), start + at_most)
        if end > start:
            self._graph.resize_index(len(matrix))
            self._graph.add_items(matrix[start:end], np.arange(start, end))
            self._unsaved += end - start
            if end == len(matrix) and self._unsaved >= min(SAVE_AFTER_ADDING, end):
                self._unsaved = 0
                self.save(names)

    def nearest(self, queries: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
        """Labels and cosines, best first."""
        count = min(count, len(self))
        self._graph.set_ef(max(SEARCH_EFFORT, 2 * count))
        while True:
            try:
                labels, distances = self._graph.knn_query(queries, k=count)
                return labels.astype(np.intp), 1 - distances
            except RuntimeError:  # Many identical vectors leave fewer than `count` in reach.
                if count == 1:
                    raise
                count //= 2

    def _empty(self) -> Any:
        graph = hnswlib.Index(space="ip", dim=self._width)
        graph.init_index(max_elements=1, M=LINKS, ef_construction=BUILD_EFFORT)
        return graph

    def _description(self, names: Sequence[str], path: Path) -> dict[str, object]:
        digests = {"names": _names_digest(names), "file": _file_digest(path)}
        return {"space": self._space, "width": self._width, "count": len(names), **digests}

    def _load(self, names: Sequence[str]) -> Any:
        """hnswlib loads a wrong or garbled file without complaint, so it is checked first."""
        with suppress(OSError, ValueError, KeyError, TypeError, RuntimeError):
            if self._cache:
                saved = json.loads(self._cache.with_suffix(".json").read_text())
                if saved == self._description(names[: saved["count"]], self._cache):
                    return _read(self._cache, self._width)
        return None

    def save(self, names: Sequence[str]) -> None:
        if self._cache:
            with suppress(OSError), replacing(self._cache) as scratch:
                _write(self._graph, scratch)
                description = self._description(names[: len(self)], scratch)
                self._cache.with_suffix(".json").write_text(json.dumps(description))
