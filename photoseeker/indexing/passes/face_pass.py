"""The faces in each photo, and their groups."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.passes.detail_pass import DetailPass
from photoseeker.indexing.passes.grouping import group_faces
from photoseeker.indexing.passes.protocol import Task
from photoseeker.library.index.index_store import Index
from photoseeker.models.faces import face_finder
from photoseeker.models.hub import DownloadFailed
from photoseeker.photos import pixels
from photoseeker.progress import Progress


def _find_faces(path: Path, model: str) -> Any:
    return face_finder.find_faces(pixels.load(path, face_finder.FINDING_SIDE), model)


def regroup(index: Index) -> Iterator[Progress]:
    """Places the faces that have no group yet."""
    if not (index.faces.has_ungrouped() and (model := index.state.face_model)):
        return
    (numbers, before, vectors), limits = index.faces.for_grouping(), face_finder.FACE_MODELS[model]
    after = yield from group_faces(numbers, before, vectors, limits.same_person, limits.allowance)
    changed = np.flatnonzero(before != after)
    index.faces.regroup(zip(after[changed].tolist(), numbers[changed].tolist(), strict=True))


class FacePass(DetailPass):
    stage, label = "faces", "Finding faces"
    _model = ""

    def _choose_model(self) -> Generator[Progress, None, str]:
        """A library keeps the model that it began with, since vectors of two do not compare."""
        state = self._index.state
        if state.face_model == "dlib" and face_finder.dlib_folder():
            return "dlib"
        try:
            yield from face_finder.OPENCV_FILES.install()
            model = "opencv"
        except DownloadFailed as error:
            if state.face_model == "opencv" or not face_finder.dlib_folder():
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
