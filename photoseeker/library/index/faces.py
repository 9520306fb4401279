"""The faces that were found, and the group that each was put in."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from photoseeker.events.clock import Numbers
from photoseeker.library.database import Database
from photoseeker.library.index.state import State
from photoseeker.library.index.vectors import Floats

UNGROUPED = -1


@dataclass(frozen=True)
class Face:
    number: int
    photo_id: str
    box: tuple[float, ...]

    @cached_property
    def key(self) -> str:
        """The photo and the face's centre, which outlast any detector."""
        left, top, right, bottom = self.box
        return f"{self.photo_id}:{(left + right) / 2:.3f}:{(top + bottom) / 2:.3f}"

    @property
    def area(self) -> float:
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])

    def holds(self, x: float, y: float) -> bool:
        return self.box[0] <= x <= self.box[2] and self.box[1] <= y <= self.box[3]


class FaceTable:
    def __init__(self, db: Database) -> None:
        self._db, self._state = db, State(db)
        self._parsed: dict[tuple[str, int], Face] = {}
        self._grouped: tuple[object, list[tuple[Face, int]]] = (None, [])

    def _changed(self) -> None:
        self._state.face_revision += 1

    def with_groups(self) -> list[tuple[Face, int]]:
        """The same list until a face changes. One not yet grouped is a group of its own."""
        generation = self._state.generation
        if (revision := (generation, self._state.face_revision)) != self._grouped[0]:
            query = "SELECT number, photo_id, coalesce(grouping, number), box FROM faces ORDER BY 1"
            found, known = [], self._parsed
            with self._db.decoding():
                for number, photo_id, group, box in self._db.rows(query):
                    face = known.get((generation, number))
                    found.append((face or Face(number, photo_id, tuple(json.loads(box))), group))
            self._parsed = {(generation, face.number): face for face, _ in found}
            self._grouped = revision, found
        return self._grouped[1]

    def _as_matrix(self, blobs: Sequence[bytes]) -> Floats:
        with self._db.decoding():
            return np.frombuffer(b"".join(blobs), "<f4").reshape(len(blobs), -1)

    def vectors(self, faces: Iterable[Face]) -> Floats:
        query = "SELECT vector FROM faces WHERE number = ?"
        return self._as_matrix([self._db.value(query, face.number) for face in faces])

    def has_ungrouped(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM faces WHERE grouping IS NULL LIMIT 1"))

    def for_grouping(self) -> tuple[Numbers, Numbers, Floats]:
        """Every face's number, group and vector."""
        query = "SELECT number, coalesce(grouping, ?), vector FROM faces ORDER BY 1"
        numbers, groups, blobs = zip(*self._db.rows(query, UNGROUPED), strict=True)
        return np.array(numbers), np.array(groups), self._as_matrix(blobs)

    def regroup(self, groups: Iterable[tuple[int, int]]) -> None:
        """Takes pairs of a group and a face's number."""
        with self._db.transaction():
            self._db.run_each("UPDATE faces SET grouping = ? WHERE number = ?", groups)
            self._changed()

    def save(self, photo_id: str, found: Sequence[tuple[Sequence[float], Floats]]) -> None:
        with self._db.transaction():
            self.remove([photo_id])
            if found:
                self._db.run_each(
                    "INSERT INTO faces (photo_id, box, vector) VALUES (?, ?, ?)",
                    ((photo_id, json.dumps(box), v.astype("<f4").tobytes()) for box, v in found),
                )
                self._changed()

    def remove(self, photo_ids: Iterable[str]) -> None:
        query = "SELECT 1 FROM faces WHERE photo_id = ? LIMIT 1"
        if with_faces := [key for key in photo_ids if self._db.rows(query, key)]:
            with self._db.transaction():
                self._db.run_each("DELETE FROM faces WHERE photo_id = ?", zip(with_faces))
                self._changed()

    def clear(self) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM faces")
            self._state.face_model = None
            self._changed()
