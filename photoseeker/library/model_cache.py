"""What a closer look found: verdicts, replies, crops' vectors, matching pairs and quality."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from photoseeker.cooperation import checkpoint
from photoseeker.library.database import Damaged, Database, NewerLibrary, Unwritable
from photoseeker.library.migrations import Migration
from photoseeker.library.thumbnails import Thumbnails
from photoseeker.photos.identity import digest
from photoseeker.photos.quality import Quality, measure

Result = TypeVar("Result")
MIGRATIONS = (
    Migration(
        "create the cache",
        (
            """CREATE TABLE verdicts (
                model TEXT, statement TEXT, photo_id TEXT, logit REAL,
                PRIMARY KEY (model, statement, photo_id)
            ) WITHOUT ROWID""",
            "CREATE TABLE crops (key TEXT PRIMARY KEY, vectors BLOB NOT NULL)",
        ),
    ),
    Migration(
        "keep replies, and which photos show one thing",
        (
            """CREATE TABLE replies (
                photo_id TEXT, key TEXT, text TEXT NOT NULL, PRIMARY KEY (photo_id, key)
            ) WITHOUT ROWID""",
            """CREATE TABLE pairs (
                a TEXT, b TEXT, agreement REAL NOT NULL, PRIMARY KEY (a, b)
            ) WITHOUT ROWID""",
            "CREATE TABLE linked (photo_id TEXT PRIMARY KEY) WITHOUT ROWID",
        ),
    ),
    Migration(
        "keep each photo's quality",
        (
            """CREATE TABLE qualities (
                photo_id TEXT PRIMARY KEY, sharpness REAL NOT NULL, exposure REAL NOT NULL,
                fingerprint INTEGER NOT NULL
            ) WITHOUT ROWID""",
        ),
    ),
    Migration(
        "keep no question's words, and know each crop's photo",
        (
            "DELETE FROM verdicts",
            "DROP TABLE crops",
            """CREATE TABLE crops (
                photo_id TEXT, key TEXT, vectors BLOB NOT NULL, PRIMARY KEY (photo_id, key)
            )""",
        ),
    ),
    Migration("measure sharpness anew, allowing for smooth skies", ("DELETE FROM qualities",)),
    Migration(
        "keep what a verdict should have been, where that is known",
        ("ALTER TABLE verdicts ADD COLUMN chance REAL",),
    ),
    Migration(
        "keep what Explore shows",
        ("CREATE TABLE explored (part TEXT PRIMARY KEY, json TEXT NOT NULL)",),
    ),
)
BATCH, TRIALS_READ = 32, 600


class ModelCache:
    """Never fails: what it cannot read or write is worked out again.

    A question is kept only as a digest, since it must not outlive its conversation.
    """

    def __init__(self, path: Path) -> None:
        self.db = Database(path, MIGRATIONS, is_copy=True)

    def _trying(self, work: Callable[[], Result]) -> Result | None:
        with suppress(Damaged, NewerLibrary, Unwritable, OSError):
            try:
                return work()
            except Damaged:
                self.db.set_aside()
                return work()
        return None

    def verdicts(self, model: str, statement: str) -> dict[str, float]:
        query = "SELECT photo_id, logit FROM verdicts WHERE model = ? AND statement = ?"
        return dict(self._trying(lambda: self.db.rows(query, model, digest(statement))) or ())

    def save_verdict(self, model: str, statement: str, photo_id: str, logit: float) -> None:
        insert = "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, NULL)"
        self._trying(lambda: self.db.run(insert, model, digest(statement), photo_id, logit))

    def trials(self, model: str) -> list[list[tuple[float, float]]]:
        """For each statement, the chance that a photo was right and its verdict, where known."""
        query = (
            "SELECT statement, chance, logit FROM verdicts WHERE model = ? AND chance >= 0 LIMIT ?"
        )
        found = defaultdict[str, list[tuple[float, float]]](list)
        rows = self._trying(lambda: self.db.rows(query, model, TRIALS_READ))
        for statement, chance, verdict in rows or ():
            found[statement].append((chance, verdict))
        return list(found.values())

    def save_trial(self, model: str, statement: str, photo_id: str, chance: float) -> None:
        update = "UPDATE verdicts SET chance = ? WHERE model = ? AND statement = ? AND photo_id = ?"
        self._trying(lambda: self.db.run(update, chance, model, digest(statement), photo_id))

    def crops(self, photo_id: str, key: str) -> bytes | None:
        query = "SELECT vectors FROM crops WHERE photo_id = ? AND key = ?"
        return self._trying(lambda: self.db.value(query, photo_id, key))

    def save_crops(self, photo_id: str, key: str, vectors: bytes) -> None:
        insert = "INSERT OR REPLACE INTO crops VALUES (?, ?, ?)"
        self._trying(lambda: self.db.run(insert, photo_id, key, vectors))

    def reply(self, photo_id: str, key: str) -> str | None:
        query = "SELECT text FROM replies WHERE photo_id = ? AND key = ?"
        return self._trying(lambda: self.db.value(query, photo_id, key))

    def save_reply(self, photo_id: str, key: str, text: str) -> None:
        insert = "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)"
        self._trying(lambda: self.db.run(insert, photo_id, key, text))

    def agreement(self, a: str, b: str) -> float | None:
        query = "SELECT agreement FROM pairs WHERE a = ? AND b = ?"
        return self._trying(lambda: self.db.value(query, *sorted((a, b))))

    def save_agreement(self, a: str, b: str, agreement: float) -> None:
        insert = "INSERT OR REPLACE INTO pairs VALUES (?, ?, ?)"
        self._trying(lambda: self.db.run(insert, *sorted((a, b)), agreement))

    def pairs(self) -> list[tuple[str, str, float]]:
        return list(self._trying(lambda: self.db.rows("SELECT a, b, agreement FROM pairs")) or ())

    def linked(self) -> set[str]:
        """The photos whose look-alikes have been looked at."""
        rows = self._trying(lambda: self.db.rows("SELECT photo_id FROM linked"))
        return {photo_id for (photo_id,) in rows or ()}

    def save_linked(self, photo_id: str) -> None:
        self._trying(lambda: self.db.run("INSERT OR IGNORE INTO linked VALUES (?)", photo_id))

    def qualities(self) -> list[tuple[str, float, float, int]]:
        return list(self._trying(lambda: self.db.rows("SELECT * FROM qualities")) or ())

    def save_qualities(self, rows: Sequence[tuple[object, ...]]) -> None:
        insert = "INSERT OR REPLACE INTO qualities VALUES (?, ?, ?, ?)"
        self._trying(lambda: self.db.run_each(insert, rows))

    def explored(self, part: str) -> dict[str, Any]:
        query = "SELECT json FROM explored WHERE part = ?"
        with suppress(ValueError):
            return dict(json.loads(self._trying(lambda: self.db.value(query, part)) or "{}"))
        return {}

    def save_explored(self, part: str, found: Mapping[str, Any]) -> None:
        insert = "INSERT OR REPLACE INTO explored VALUES (?, ?)"
        self._trying(lambda: self.db.run(insert, part, json.dumps(found)))

    def forget(self, photo_ids: Sequence[str]) -> None:
        """What was seen, read and measured in them, their links, and what Explore made of them."""
        among = "IN (SELECT value FROM json_each(?1))"
        for rows in (
            f"verdicts WHERE photo_id {among}",
            f"crops WHERE photo_id {among}",
            f"replies WHERE photo_id {among}",
            f"qualities WHERE photo_id {among}",
            f"linked WHERE photo_id {among}",
            f"pairs WHERE a {among} OR b {among}",
            "explored WHERE json_array_length(?1)",
        ):
            self._trying(partial(self.db.run, f"DELETE FROM {rows}", json.dumps(photo_ids)))

    def forget_replies(self) -> None:
        """They are words that a conversation may have held."""
        if self._trying(lambda: self.db.rows("SELECT 1 FROM replies LIMIT 1")):
            self._trying(partial(self.db.run, "DELETE FROM replies"))
            self.compact()

    def compact(self) -> None:
        if self.db.path.exists():
            self._trying(self.db.compact)

    def clear(self) -> None:
        for table in ("verdicts", "crops", "replies", "pairs", "linked", "explored"):
            self._trying(partial(self.db.run, f"DELETE FROM {table}"))
        self._trying(self.db.empty_log)


class Qualities:
    def __init__(self, thumbnails: Thumbnails, cache: ModelCache) -> None:
        self._thumbnails, self._cache = thumbnails, cache
        self._known: dict[str, Quality] | None = None

    def of(self, ids: Sequence[str], most_new: int | None = None) -> Mapping[str, Quality]:
        """May hold other photos too, and lacks those that have no thumbnail yet."""
        if self._known is None:
            self._known = {row[0]: Quality(*row[1:]) for row in self._cache.qualities()}
        known = self._known
        missing = [key for key in ids if key not in known][:most_new]
        for start in range(0, len(missing), BATCH):
            found = {}
            for key in missing[start : start + BATCH]:
                with suppress(OSError):
                    found[key] = measure(self._thumbnails.path(key))
            known |= found
            self._cache.save_qualities([(key, *astuple(quality)) for key, quality in found.items()])
            checkpoint()
        return known
