"""The sampled frames of videos. A video's cover is stored as a photo is, and is not among them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.library.database import Damaged, Database
from photoseeker.library.index.vectors import Floats, are_unit, from_blobs, is_sound, to_blob
from photoseeker.photos.video.stretches import Stretch, stretches


class Frame(NamedTuple):
    second: float
    vector: Floats
    code: bytes | None


class FrameTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def newest(self) -> int:
        return self._db.value("SELECT max(number) FROM frames") or 0

    def waiting(
        self, space: str, videos: Iterable[tuple[str, float]]
    ) -> list[tuple[str, int, Stretch]]:
        """Of videos with those lengths, each stretch that is yet to be seen, with its number."""
        done = set(self._db.rows("SELECT photo_id, number FROM stretches WHERE model = ?", space))
        return [
            (photo_id, number, stretch)
            for photo_id, duration in videos
            for number, stretch in enumerate(stretches(duration))
            if (photo_id, number) not in done
        ]

    def save(self, space: str, photo_id: str, stretch: int, frames: Sequence[Frame]) -> None:
        with self._db.transaction():
            self._db.run_each(
                """INSERT OR IGNORE INTO frames (model, photo_id, second, vector, code)
                VALUES (?, ?, ?, ?, ?)""",
                ((space, photo_id, f.second, to_blob(f.vector), f.code) for f in frames),
            )
            self._db.run(
                "INSERT OR IGNORE INTO stretches VALUES (?, ?, ?)", space, photo_id, stretch
            )

    def remove(self, photo_ids: Sequence[str]) -> None:
        for table in ("frames", "stretches"):
            delete = f"DELETE FROM {table} WHERE photo_id IN (SELECT value FROM json_each(?))"
            self._db.run(delete, json.dumps(photo_ids))

    def codes(self, numbers: Mapping[int, int]) -> dict[int, bytes]:
        """Given each frame's number by any key, the regions of those that have them."""
        query = "SELECT code FROM frames WHERE number = ?"
        found = ((key, self._db.value(query, number)) for key, number in numbers.items())
        return {key: code for key, code in found if isinstance(code, bytes) and is_sound(code)}

    def after(
        self, space: str, number: int
    ) -> Iterable[tuple[list[tuple[int, str, float]], Floats]]:
        """In batches: each frame's number, video and second, and their vectors."""
        query = (
            "SELECT number, photo_id, second, vector FROM frames WHERE number > ? AND +model = ?"
        )
        for rows in self._db.batches(query, number, space):
            with self._db.decoding():
                block = from_blobs([row[3] for row in rows])
            if not are_unit(block):
                raise Damaged(self._db.path)
            yield [row[:3] for row in rows], block


class Frames:
    """One space in memory. Frames are only ever appended."""

    def __init__(self, space: str) -> None:
        self._space, self._last_number = space, 0
        self.numbers: list[int] = []
        self.photo_ids: list[str] = []
        self.seconds: list[float] = []
        self.matrix: Floats = np.empty((0, 0), np.float32)

    def refresh(self, table: FrameTable) -> int:
        """Reads only the new ones. Returns a number that grows when there were any."""
        if (newest := table.newest()) > self._last_number:
            batches = list(table.after(self._space, self._last_number))
            for number, photo_id, second in (row for rows, _ in batches for row in rows):
                self.numbers.append(number)
                self.photo_ids.append(photo_id)
                self.seconds.append(second)
            if blocks := [block for block in (self.matrix, *(b for _, b in batches)) if len(block)]:
                self.matrix = np.concatenate(blocks)
            self._last_number = max(newest, *self.numbers[-1:], 0)
            checkpoint()
        return self._last_number
