"""Photos' vectors, whole and by region. Each belongs to a space, named after its model.

A photo's regions take 11 KB: their mean, and two bits for each one's difference from it. They stay
on disk, and are read only for the photos in play.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import checkpoint
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Damaged, Database, Unwritable
from photoseeker.library.index.state import State
from photoseeker.photos.regions import GRID

Floats = NDArray[np.float32]
READ_AT_ONCE = 16_384
# What stands for 1 in memory, and how many vectors stay in the processor's cache as floats.
WHOLE, WIDENED_AT_ONCE = 32_000, 96
CELLS = GRID**2
# The four levels that suit a normal distribution best, and the edges between them.
LEVELS = np.array([-1.51, -0.453, 0.453, 1.51], np.float32)
EDGE = 0.982
SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)
BYTE_VALUES = LEVELS[np.arange(256)[:, None] >> SHIFTS & 3]
CHECK_BYTES = 4
# So many photos' levels stay in the processor's cache.
DECODED_AT_ONCE = 4


def are_unit(vectors: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool((np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) < 0.01).all())


def to_blob(vector: Floats) -> bytes:
    """One that is stored counts as finished work, so a model's failure must not be."""
    if not are_unit(vector[None]):
        raise PhotoSeekerError("The search model's results are not sound, so they were not kept.")
    return vector.astype("<f2").tobytes()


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
            ((space, key, to_blob(vector)) for key, vector in vectors.items()),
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


class Matrix:
    """Unit vectors in 16 bits, which halves a large library's memory. They are read as floats.

    These are whole numbers, since numpy widens those eight times as fast as half floats.
    """

    def __init__(self, store: NDArray[np.int16]) -> None:
        self._store = store
        self.shape = store.shape

    def __len__(self) -> int:
        return len(self._store)

    def __getitem__(self, slots: int | slice | NDArray[np.intp]) -> Floats:
        return np.multiply(self._store[slots], 1 / WHOLE, dtype=np.float32)

    def since(self, slot: int) -> "Matrix":
        return Matrix(self._store[slot:])

    def __matmul__(self, other: Floats) -> Floats:
        other = other / np.float32(WHOLE)
        products = np.empty((len(self), *other.shape[1:]), np.float32)
        for start in range(0, len(self), WIDENED_AT_ONCE):
            some = slice(start, start + WIDENED_AT_ONCE)
            np.matmul(self._store[some].astype(np.float32), other, out=products[some])
        return products


def as_whole_numbers(vectors: Floats) -> NDArray[np.int16]:
    return np.rint(vectors * WHOLE).astype(np.int16)


class Vectors:
    """One space in memory. A photo's slot never changes, so what is cached by slot stays valid."""

    def __init__(self, space: str) -> None:
        self.space = space
        self.slot_of: dict[str, int] = {}
        self._store = np.empty((0, 0), np.int16)
        self._last_number = 0

    @property
    def matrix(self) -> Matrix:
        return Matrix(self._store[: len(self.slot_of)])

    def refresh(self, table: VectorTable) -> int:
        """Reads only the new ones. Returns a number that grows when there were any."""
        newest = table.newest()
        while (after := self._last_number) < newest:
            room, upto = len(self.slot_of) + newest - after, min(newest, after + READ_AT_ONCE)
            for photo_ids, block in table.between(self.space, after, upto):
                self._reserve(room, block.shape[1])
                slots = [self.slot_of.setdefault(key, len(self.slot_of)) for key in photo_ids]
                self._store[slots] = as_whole_numbers(block)
            self._last_number = upto
            checkpoint()
        return self._last_number

    def _reserve(self, count: int, width: int) -> None:
        if count > len(self._store):
            # Untouched pages cost no memory.
            larger = np.empty((count * 3 // 2, width), np.int16)
            if self.slot_of:
                larger[: len(self.slot_of)] = self._store[: len(self.slot_of)]
            self._store = larger


@cache
def _layout(width: int) -> np.dtype[np.void]:
    parts = [("mean", "<f2", width), ("scale", "<f2", CELLS), ("bits", "u1", (CELLS, width // 4))]
    return np.dtype([*parts, ("check", "u1", CHECK_BYTES)])


def _check(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(CHECK_BYTES, "little")


def is_sound(code: bytes) -> bool:
    return (
        len(code) > CHECK_BYTES and _check(memoryview(code)[:-CHECK_BYTES]) == code[-CHECK_BYTES:]
    )


def pack(regions: Floats) -> bytes:
    """`regions` is cells x width."""
    record = np.zeros((), _layout(regions.shape[1]))
    record["mean"] = regions.mean(axis=0)
    apart = regions - record["mean"]
    edge = EDGE * apart.std(axis=1, keepdims=True)
    level = (apart > -edge).astype(np.uint8) + (apart > 0) + (apart > edge)
    # This scale keeps each difference's length along itself, which rounding would shorten.
    record["scale"] = (apart**2).sum(axis=1) / ((apart * LEVELS[level]).sum(axis=1) + 1e-12)
    record["bits"] = np.bitwise_or.reduce(level.reshape(CELLS, -1, 4) << SHIFTS, axis=2)
    body = record.tobytes()[:-CHECK_BYTES]
    return body + _check(body)


def _levels(bits: NDArray[np.uint8]) -> Floats:
    return np.asarray(BYTE_VALUES.take(bits, axis=0)).reshape(*bits.shape[:-1], -1)


def products(codes: Sequence[bytes], vector: Floats) -> Floats:
    """Photos x cells: each region's dot product with `vector`."""
    records = np.frombuffer(b"".join(codes), _layout(len(vector)))
    bits, apart = records["bits"], np.empty((len(records), CELLS), np.float32)
    for start in range(0, len(records), DECODED_AT_ONCE):
        some = slice(start, start + DECODED_AT_ONCE)
        apart[some] = _levels(bits[some]) @ vector
    return np.asarray(apart * records["scale"] + (records["mean"] @ vector)[:, None])


def mean_of_cells(codes: Sequence[bytes], cells: NDArray[np.intp], width: int) -> Floats:
    """For each photo, the mean vector of those of its `cells`."""
    records = np.frombuffer(b"".join(codes), _layout(width))
    chosen = np.arange(len(records))[:, None], cells
    apart = _levels(records["bits"][chosen]) * records["scale"][chosen][..., None].astype(
        np.float32
    )
    return np.asarray(apart.mean(axis=1) + records["mean"])


class RegionTable:
    """Photos' region codes. They stay on disk, and are read only for the photos in play."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, space: str, photo_ids: Iterable[str]) -> dict[str, bytes]:
        rows = self._db.rows(
            """SELECT photo_id, code FROM regions
            WHERE model = ? AND photo_id IN (SELECT value FROM json_each(?))""",
            *(space, json.dumps(list(photo_ids))),
        )
        codes = {key: code for key, code in rows if isinstance(code, bytes) and is_sound(code)}
        if len(codes) < len(rows):
            self._drop(space, [key for key, _ in rows if key not in codes])
        return codes

    def _drop(self, space: str, photo_ids: list[str]) -> None:
        """The next scan makes them again. Until then those photos are judged as a whole."""
        delete = "DELETE FROM regions WHERE model = ? AND photo_id = ?"
        with suppress(Unwritable), self._db.transaction():
            self._db.run_each(delete, ((space, photo_id) for photo_id in photo_ids))
            State(self._db).settled = {}

    def newest(self) -> int:
        return self._db.value("SELECT max(number) FROM regions") or 0

    def save(self, space: str, codes: Mapping[str, bytes]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO regions (model, photo_id, code) VALUES (?, ?, ?)",
            ((space, photo_id, code) for photo_id, code in codes.items()),
        )
