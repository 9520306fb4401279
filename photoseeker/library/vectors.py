"""One model's vectors in memory, kept up to date by reading only the new ones."""

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.index import Index

Floats = NDArray[np.float32]
READ_BATCH = 4096


class Vectors:
    """A photo's slot never changes, so whatever is cached by slot stays valid."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.slot_of: dict[str, int] = {}
        self._store: Floats = np.empty((0, 0), np.float32)
        self._last_number = 0

    @property
    def matrix(self) -> Floats:
        return self._store[: len(self.slot_of)]

    def refresh(self, index: Index) -> bool:
        """Whether anything was new."""
        (newest,) = index.db.execute("SELECT coalesce(max(number), 0) FROM vectors").fetchone()
        if newest == self._last_number:
            return False
        # The plus keeps SQLite on the row order, away from the index on `model`.
        cursor = index.db.execute(
            "SELECT photo_id, vector FROM vectors WHERE number > ? AND number <= ? AND +model = ?",
            (self._last_number, newest, self.model),
        )
        room = len(self.slot_of) + newest - self._last_number
        while rows := cursor.fetchmany(READ_BATCH):
            block = np.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(len(rows), -1)
            self._reserve(room, block.shape[1])
            slots = [self.slot_of.setdefault(row[0], len(self.slot_of)) for row in rows]
            self._store[slots] = block
        self._last_number = newest
        return True

    def _reserve(self, count: int, width: int) -> None:
        if count > len(self._store):
            # Untouched pages cost no memory.
            larger = np.empty((count * 3 // 2, width), np.float32)
            if self.slot_of:
                larger[: len(self.slot_of)] = self.matrix
            self._store = larger
