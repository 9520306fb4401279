"""The passes after CLIP: the words in each photo, and its faces. Each is the user's choice."""

import json
import os
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.decoders import Decoders, Failure
from photoseeker.indexing.grouping import group_faces
from photoseeker.indexing.indexer import EncoderLoader, IndexReport
from photoseeker.indexing.wordless import is_wordless
from photoseeker.library.database import transaction
from photoseeker.library.library import Library
from photoseeker.library.words import Words
from photoseeker.models.download import DownloadFailed
from photoseeker.models.faces import face_finder
from photoseeker.models.ocr import line_reader
from photoseeker.photos import pixels
from photoseeker.progress import Meter, Progress

GATE_BATCH = 1024


def _read_words(path: Path) -> Any:
    return line_reader.read_lines(pixels.load(path, line_reader.READING_SIDE))


def _find_faces(path: Path, model: str) -> Any:
    return face_finder.find_faces(pixels.load(path, face_finder.FINDING_SIDE), model)


class Details:
    """Each photo is its own transaction. A pass that cannot run leaves a line in `skipped`."""

    def __init__(self, library: Library, load_encoder: EncoderLoader, report: IndexReport) -> None:
        self._library, self._load_encoder, self._report = library, load_encoder, report

    def run(self) -> Iterator[Progress]:
        for setting, work in (("text", self._text), ("faces", self._faces)):
            if self._library.user.setting(setting):
                try:
                    with self._library.writing():
                        yield from work()
                except PhotoSeekerError as error:
                    self._report.skipped.append(str(error))

    def _scan(
        self, stage: str, label: str, save: Callable[[str, Any], None], *task: Any
    ) -> Iterator[Progress]:
        """`task` is a decoder's function and its arguments after the path."""
        index, sent = self._library.index, list[str]()
        if not (waiting := index.unscanned(stage)):
            index.settle(stage)
            return
        meter = Meter("embedding", label, len(waiting))
        yield meter.advance(0)

        def tasks() -> Iterator[tuple[Any, ...]]:
            for photo_id in waiting:
                paths = (record.path for record in index.files_of(photo_id))
                if path := next(filter(os.path.isfile, paths), None):
                    sent.append(photo_id)
                    yield Path(path), *task[1:]

        with Decoders(max(1, min(4, (os.cpu_count() or 2) // line_reader.THREADS))) as decoders:
            for number, result in enumerate(decoders.map(task[0], tasks(), ahead=2)):
                if not (isinstance(result, Failure) and result.may_pass):
                    with transaction(index.db):
                        save(sent[number], [] if isinstance(result, Failure) else result)
                        index.mark_scanned(stage, [sent[number]])
                yield meter.advance(1)

    def _text(self) -> Iterator[Progress]:
        index = self._library.index
        if waiting := index.unscanned("text"):
            encoder = yield from self._load_encoder(index.state("model"))
            for start in range(0, len(waiting), GATE_BATCH):
                vectors = index.vectors_of(encoder.name, waiting[start : start + GATE_BATCH])
                skips = is_wordless(np.array(list(vectors.values())), encoder) if vectors else ()
                wordless = [key for key, skip in zip(vectors, skips, strict=True) if skip]
                with transaction(index.db):
                    index.mark_scanned("text", wordless)
                self._report.wordless += len(wordless)
                yield Progress("preparing", "Looking for photos with words")
        yield from self._scan("text", "Reading words", Words(index.db).save, _read_words)

    def _face_model(self) -> Generator[Progress, None, str]:
        """A library keeps the model that it began with, since vectors of two do not compare."""
        index = self._library.index
        if index.state("face_model") == "dlib" and face_finder.dlib_folder():
            return "dlib"
        try:
            yield from face_finder.OPENCV_FILES.install()
            model = "opencv"
        except DownloadFailed as error:
            if index.state("face_model") == "opencv" or not face_finder.dlib_folder():
                raise PhotoSeekerError(f"{error} Faces were not looked for.") from None
            self._library.notices.append(f"{error} Using dlib's face model instead.")
            model = "dlib"
        if index.state("face_model") != model:
            index.forget_faces()
            index.set_state("face_model", model)
        return model

    def _faces(self) -> Iterator[Progress]:
        index, model = self._library.index, (yield from self._face_model())

        def save(photo_id: str, found: list[tuple[face_finder.Box, Any]]) -> None:
            index.db.executemany(
                "INSERT INTO faces (photo_id, box, vector) VALUES (?, ?, ?)",
                ((photo_id, json.dumps(box), v.astype("<f4").tobytes()) for box, v in found),
            )

        yield from self._scan("faces", "Finding faces", save, _find_faces, model)
        if index.db.execute("SELECT 1 FROM faces WHERE grouping IS NULL").fetchone():
            yield Progress("preparing", "Grouping faces")
            rows = index.db.execute("SELECT number, vector FROM faces ORDER BY photo_id, number")
            numbers, stored = zip(*rows, strict=True)
            vectors = np.frombuffer(b"".join(stored), "<f4").reshape(len(numbers), -1)
            limits = face_finder.FACE_MODELS[model]
            groups = group_faces(vectors, limits.same_person, limits.allowance)
            with transaction(index.db) as db:
                changes = ((numbers[g], n) for g, n in zip(groups, numbers, strict=True))
                db.executemany("UPDATE faces SET grouping = ? WHERE number = ?", changes)
                index.touch(index.state("events_are_stale", False))
