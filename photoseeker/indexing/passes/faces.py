"""The faces in each photo, grouped into people without knowing how many there are."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Numbers, Rows
from photoseeker.indexing.passes.protocol import DetailPass, Task
from photoseeker.library.index.faces import UNGROUPED
from photoseeker.library.index.store import Index
from photoseeker.library.index.vectors import Floats
from photoseeker.library.neighbours import Graph
from photoseeker.models.download import DownloadFailed
from photoseeker.models.faces import (
    FACE_MODELS,
    FINDING_SIDE,
    OPENCV_FILES,
    dlib_folder,
    find_faces,
)
from photoseeker.photos import pixels
from photoseeker.progress import Meter, Progress

NEIGHBOURS, STRAY_FACES = 24, 2
# For fewer new faces than this, comparing each with all is quicker than building a graph.
GRAPH_FROM = 3000
FACES_AT_ONCE, COSINES_AT_ONCE, PAIRS_AT_ONCE = 250, 4_000_000, 20_000


def _exact_nearest(queries: Floats, vectors: Floats) -> tuple[Rows, Floats]:
    cosines, count = queries @ vectors.T, min(NEIGHBOURS, len(vectors))
    others = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    return others, np.take_along_axis(cosines, others, axis=1)


def _close_pairs(new: Rows, vectors: Floats, least: float) -> Generator[Progress, None, Rows]:
    """Each new face with its nearest others, closest pair first."""
    graph = Graph(vectors.shape[1])
    pairs = []
    closeness = []
    uses_graph = len(new) >= GRAPH_FROM
    meter = Meter("preparing", "Comparing faces", len(new) + len(vectors) * uses_graph)
    while uses_graph and (before := len(graph)) < len(vectors):
        graph.extend(vectors, at_most=FACES_AT_ONCE)
        yield meter.advance(len(graph) - before)
    size = FACES_AT_ONCE if uses_graph else 1 + COSINES_AT_ONCE // len(vectors)
    for start in range(0, len(new), size):
        queries = vectors[faces := new[start : start + size]]
        others, cosines = (
            graph.nearest(queries, NEIGHBOURS) if uses_graph else _exact_nearest(queries, vectors)
        )
        face, rank = np.nonzero(cosines >= least)
        pairs.append(np.column_stack([faces[face], others[face, rank]]))
        closeness.append(cosines[face, rank])
        yield meter.advance(len(faces))
    return np.concatenate(pairs)[np.argsort(-np.concatenate(closeness), kind="stable")]


class _Groups:
    """Disjoint sets of the groups as they were. A group's sum is taken when first needed."""

    def __init__(self, group_of: Rows, vectors: Floats) -> None:
        self.sizes: list[int] = np.bincount(group_of).tolist()
        self._vectors, self._parent = vectors, list(range(len(self.sizes)))
        self._members = np.argsort(group_of, kind="stable")
        self._ends = np.cumsum([0, *self.sizes])
        self._sums: dict[int, np.typing.NDArray[np.float64]] = {}

    def root(self, group: int) -> int:
        while self._parent[group] != group:
            self._parent[group] = self._parent[self._parent[group]]
            group = self._parent[group]
        return group

    def _sum(self, group: int) -> np.typing.NDArray[np.float64]:
        if group not in self._sums:
            members = self._members[self._ends[group] : self._ends[group + 1]]
            self._sums[group] = self._vectors[members].sum(axis=0, dtype=np.float64)
        return self._sums[group]

    def mean_cosine(self, a: int, b: int) -> float:
        return float(self._sum(a) @ self._sum(b)) / (self.sizes[a] * self.sizes[b])

    def join(self, a: int, b: int) -> None:
        self._sums[a] = self._sum(a) + self._sum(b)
        self._parent[b], self.sizes[a] = a, self.sizes[a] + self.sizes[b]


def group_faces(
    numbers: Numbers, groups: Numbers, vectors: Floats, same_person: float, allowance: float = 0
) -> Generator[Progress, None, Numbers]:
    """Grouping faces into people, without knowing how many there are.

    Each face's group, named by the number of one of its members.

    Pairs with an UNGROUPED face are tried, closest first. Their groups join only if they are
    alike on average, so one look-alike cannot chain two people together. Last, strays join on
    easier terms: a mistake there costs one face, not a whole person.
    """
    names, group_of = np.unique(np.where(groups == UNGROUPED, numbers, groups), return_inverse=True)
    new = np.flatnonzero(groups == UNGROUPED)
    pairs = group_of[(yield from _close_pairs(new, vectors, same_person - allowance))]
    sets, meter = _Groups(group_of, vectors), Meter("preparing", "Grouping faces", 3 * len(pairs))
    for slack in (0, 0, allowance):
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            for pair in (batch := pairs[start : start + PAIRS_AT_ONCE].tolist()):
                a, b = sorted(map(sets.root, pair))
                is_stray = min(sets.sizes[a], sets.sizes[b]) <= STRAY_FACES
                if a != b and sets.mean_cosine(a, b) >= same_person - slack * is_stray:
                    sets.join(a, b)
            yield meter.advance(len(batch))
    return np.asarray(names[list(map(sets.root, range(len(names))))][group_of])


def _find_faces(path: Path, model: str) -> Any:
    return find_faces(pixels.load(path, FINDING_SIDE), model)


def regroup(index: Index) -> Iterator[Progress]:
    """Places the faces that have no group yet."""
    if not (index.faces.has_ungrouped() and (model := index.state.face_model)):
        return
    (numbers, before, vectors), limits = index.faces.for_grouping(), FACE_MODELS[model]
    after = yield from group_faces(numbers, before, vectors, limits.same_person, limits.allowance)
    changed = np.flatnonzero(before != after)
    index.faces.regroup(zip(after[changed].tolist(), numbers[changed].tolist(), strict=True))


class FacePass(DetailPass):
    stage, label = "faces", "Finding faces"
    _model = ""

    def _choose_model(self) -> Generator[Progress, None, str]:
        """A library keeps the model that it began with, since vectors of two do not compare."""
        state = self._index.state
        if state.face_model == "dlib" and dlib_folder():
            return "dlib"
        try:
            yield from OPENCV_FILES.install()
            model = "opencv"
        except DownloadFailed as error:
            if state.face_model == "opencv" or not dlib_folder():
                raise PhotoSeekerError(f"{error} Faces were not looked for.") from None
            self._scan.library.notices.append(f"{error} Using dlib's face model instead.")
            model = "dlib"
        if state.face_model != model:
            self._index.forget_faces()
            state.face_model = model
        return model

    def prepare(self) -> Generator[Progress, None, list[str]]:
        if self._is_on:
            self._model = yield from self._choose_model()
        return self._waiting()

    def task(self, photo_id: str) -> Task:
        return Task(_find_faces, (self._model,))

    def _store(self, photo_id: str, found: Any) -> None:
        self._index.faces.save(photo_id, found)

    def finish(self) -> Iterator[Progress]:
        return regroup(self._index)
