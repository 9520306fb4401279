"""Which photos each pass has yet to see, and when one that failed is tried again."""

import time
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, get_args

from photoseeker.library.database import Database
from photoseeker.library.index.files import Files
from photoseeker.library.index.state import State

PROMPT_TRIES, FIRST_PAUSE_SECONDS, MOST_DOUBLINGS = 3, 86400, 6
Stage = Literal["text", "faces"]
FRAMES = "frames"


def retry_time(tries: int) -> int:
    """When to try again after a failure that may not be the photo's fault.

    The next few scans, then ever more seldom: a file that always hangs is slow to fail.
    """
    if tries < PROMPT_TRIES:
        return 0
    return int(time.time()) + (FIRST_PAUSE_SECONDS << min(tries - PROMPT_TRIES, MOST_DOUBLINGS))


class Lacking(NamedTuple):
    thumbnail: bool
    vector: bool
    regions: bool

    @property
    def wants_model(self) -> bool:
        return self.vector or self.regions


class Worklists:
    """The lists are newest first."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._state = State(db)
        self._files = Files(db)

    def _is_settled(self, work: str) -> bool:
        """Whether that work had nothing left to do, and no file has changed since."""
        return self._state.settled.get(work) == self._files.last_change()

    def settle(self, work: str) -> None:
        self._state.settled = self._state.settled | {work: self._files.last_change()}

    def _unsettle(self) -> None:
        self._state.settled = {}

    def unfinished(self, space: str, has_regions: bool) -> dict[str, Lacking]:
        if self._is_settled(space):
            return {}
        rows = self._db.rows(
            """SELECT photo_id, no_thumbnail, no_vector, no_regions FROM (
                SELECT photo_id, taken,
                photo_id NOT IN (SELECT photo_id FROM thumbnails) AS no_thumbnail,
                NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND photo_id = files.photo_id)
                    AS no_vector,
                ? AND NOT EXISTS (
                    SELECT 1 FROM regions WHERE model = ? AND photo_id = files.photo_id
                ) AS no_regions
                FROM files WHERE photo_id IS NOT NULL
            ) WHERE no_thumbnail OR no_vector OR no_regions
            GROUP BY photo_id ORDER BY max(taken) DESC, photo_id""",
            *(space, has_regions, space),
        )
        return {key: Lacking(*map(bool, lacking)) for key, *lacking in rows}

    def only_in(self, space: str, other: str) -> int:
        """How many photos have a vector in `space` and none in `other`."""
        has = "EXISTS (SELECT 1 FROM vectors WHERE model = ? AND photo_id = files.photo_id)"
        query = f"SELECT count(DISTINCT photo_id) FROM files WHERE {has} AND NOT {has}"
        return int(self._db.value(query, space, other))

    def thumbnail_sizes(self, after: str = "", most: int = -1) -> dict[str, int]:
        query = "SELECT photo_id, bytes FROM thumbnails WHERE photo_id > ? ORDER BY 1 LIMIT ?"
        return dict(self._db.rows(query, after, most))

    def note_thumbnails(self, sizes: Mapping[str, int]) -> None:
        self._db.run_each("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", sizes.items())

    def forget_thumbnails(self, photo_ids: Iterable[str]) -> None:
        with self._db.transaction():
            self._db.run_each("DELETE FROM thumbnails WHERE photo_id = ?", zip(photo_ids))
            self._unsettle()

    def unscanned(self, stage: Stage) -> list[str]:
        """Of the photos that are at hand."""
        due = "SELECT 1 FROM scanned WHERE stage = ? AND retry_at <= ?"
        if self._is_settled(stage) and not self._db.rows(f"{due} LIMIT 1", stage, time.time()):
            return []
        return self._db.column(
            """SELECT photo_id FROM files WHERE error IS NULL AND +photo_id IS NOT NULL
            AND +absence = 0 AND NOT EXISTS (
                SELECT 1 FROM scanned WHERE stage = ? AND photo_id = files.photo_id
                AND (retry_at IS NULL OR retry_at > ?)
            ) GROUP BY photo_id ORDER BY max(taken) DESC, photo_id""",
            *(stage, time.time()),
        )

    def videos(self) -> list[tuple[str, float]]:
        """Those at hand with their lengths, but not one whose decoder failed a short while ago."""
        return self._db.rows(
            """SELECT photo_id, duration FROM files
            WHERE duration IS NOT NULL AND +error IS NULL AND +absence = 0 AND NOT EXISTS (
                SELECT 1 FROM scanned WHERE stage = ? AND photo_id = files.photo_id AND retry_at > ?
            ) GROUP BY +photo_id ORDER BY max(taken) DESC, photo_id""",
            *(FRAMES, time.time()),
        )

    def videos_away(self) -> list[tuple[str, float]]:
        """Those that no file at hand holds, with their lengths."""
        return self._db.rows(
            """SELECT photo_id, duration FROM files WHERE duration IS NOT NULL
            GROUP BY +photo_id HAVING min(absence) != 0"""
        )

    def has_scanned(self, stage: Stage) -> bool:
        return bool(self._db.rows("SELECT 1 FROM scanned WHERE stage = ? LIMIT 1", stage))

    def scanned_count(self, stage: Stage) -> int:
        return int(self._db.value("SELECT count(*) FROM scanned WHERE stage = ?", stage))

    def mark_scanned(self, stage: Stage, photo_ids: Iterable[str]) -> None:
        insert = "INSERT OR REPLACE INTO scanned (stage, photo_id) VALUES (?, ?)"
        self._db.run_each(insert, ((stage, photo_id) for photo_id in photo_ids))

    def mark_failed(self, stage: str, photo_id: str) -> None:
        query = "SELECT tries FROM scanned WHERE stage = ? AND photo_id = ?"
        tries = 1 + (self._db.value(query, stage, photo_id) or 0)
        insert = "INSERT OR REPLACE INTO scanned VALUES (?, ?, ?, ?)"
        self._db.run(insert, stage, photo_id, tries, retry_time(tries))

    def forget_scans(self, stage: Stage) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM scanned WHERE stage = ?", stage)
            self._unsettle()

    def forget_photos(self, photo_ids: Iterable[str]) -> None:
        rows = ((stage, key) for key in photo_ids for stage in (*get_args(Stage), FRAMES))
        self._db.run_each("DELETE FROM scanned WHERE stage = ? AND photo_id = ?", rows)
