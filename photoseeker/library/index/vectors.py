"""Photos' vectors. Each belongs to a space, named after the model that made it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import checkpoint
from photoseeker.library.database import Damaged, Database

Floats = NDArray[np.float32]
READ_AT_ONCE = 16_384


def are_unit(vectors: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool((np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) < 0.01).all())


def from_blobs(blobs: list[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)


class VectorTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return not self._db.rows("SELECT 1 FROM vectors LIMIT 1")

    def newest(self) -> int:
        return self._db.value("SELECT max(number) FROM vectors") or 0

    def between(self, space: str, after: int, upto: int) -> Iterator[tuple[list[str], Floats]]:
        # The plus keeps SQLite on the row order, away from the index on `model`.
        for rows in self._db.batches(
            "SELECT photo_id, vector FROM vectors WHERE number > ? AND number <= ? AND +model = ?",
            *(after, upto, space),
        ):
            with self._db.decoding():
                block = from_blobs([row[1] for row in rows])
            if not are_unit(block):
                raise Damaged(self._db.path)
            yield [row[0] for row in rows], block

    def of(self, space: str, photo_ids: Iterable[str]) -> dict[str, Floats]:
        query = "SELECT vector FROM vectors WHERE model = ? AND photo_id = ?"
        stored = ((key, self._db.column(query, space, key)) for key in photo_ids)
        return {key: from_blobs(blobs)[0] for key, blobs in stored if blobs}

    def save(self, space: str, vectors: Mapping[str, Floats]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO vectors (model, photo_id, vector) VALUES (?, ?, ?)",
            ((space, key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()),
        )

    def remove(self, photo_ids: Sequence[str]) -> None:
        """Their regions go with them."""
        for space in self._db.column("SELECT DISTINCT model FROM vectors") if photo_ids else ():
            delete = "DELETE FROM vectors WHERE model = ? AND photo_id = ?"
            self._db.run_each(delete, ((space, photo_id) for photo_id in photo_ids))

    def spaces(self) -> list[str]:
        """Oldest first."""
        return self._db.column("SELECT model FROM vectors GROUP BY model ORDER BY min(number)")

    def has_others(self, space: str) -> bool:
        query = "SELECT 1 FROM vectors WHERE model < ? OR model > ? LIMIT 1"
        return bool(self._db.rows(query, space, space))

    def keep_only(self, space: str) -> None:
        self._db.run("DELETE FROM vectors WHERE model != ?", space)


class Vectors:
    """One space in memory. A photo's slot never changes, so what is cached by slot stays valid."""

    def __init__(self, space: str) -> None:
        self.space = space
        self.slot_of: dict[str, int] = {}
        self._store: Floats = np.empty((0, 0), np.float32)
        self._last_number = 0

    @property
    def matrix(self) -> Floats:
        return self._store[: len(self.slot_of)]

    def refresh(self, table: VectorTable) -> int:
        """Reads only the new ones. Returns a number that grows when there were any."""
        newest = table.newest()
        while (after := self._last_number) < newest:
            room, upto = len(self.slot_of) + newest - after, min(newest, after + READ_AT_ONCE)
            for photo_ids, block in table.between(self.space, after, upto):
                self._reserve(room, block.shape[1])
                slots = [self.slot_of.setdefault(key, len(self.slot_of)) for key in photo_ids]
                self._store[slots] = block
            self._last_number = upto
            checkpoint()
        return self._last_number

    def _reserve(self, count: int, width: int) -> None:
        if count > len(self._store):
            # Untouched pages cost no memory.
            larger = np.empty((count * 3 // 2, width), np.float32)
            if self.slot_of:
                larger[: len(self.slot_of)] = self.matrix
            self._store = larger
