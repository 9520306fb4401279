"""index.sqlite: its tables, and its single values."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from photoseeker.library.database import Database
from photoseeker.library.index.faces import FaceTable
from photoseeker.library.index.files import Files
from photoseeker.library.index.frames import FrameTable
from photoseeker.library.index.schema import INDEX_MIGRATIONS
from photoseeker.library.index.state import State
from photoseeker.library.index.tombstones import Tombstones
from photoseeker.library.index.vectors import RegionTable, VectorTable
from photoseeker.library.index.words import Words
from photoseeker.library.index.worklists import Worklists
from photoseeker.photos.identity import digest


class KnownFolders:
    """A folder is kept by a digest of its volume and path, so a removed one leaves no name."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def note(self, inodes: Mapping[tuple[str, str], int]) -> None:
        """Takes each folder's inode, by its volume and path."""
        known = dict(self._db.rows("SELECT place, inode FROM known_folders"))
        found = {digest(*place): str(inode) for place, inode in inodes.items()}
        now = time.time_ns()
        if changed := [
            (key, identity, now) for key, identity in found.items() if known.get(key) != identity
        ]:
            self._db.run_each("INSERT OR REPLACE INTO known_folders VALUES (?, ?, ?)", changed)

    def since(self, volume: str, folder: str, inode: int) -> int | None:
        """The nanosecond from which this very directory has been the one there."""
        query = "SELECT since FROM known_folders WHERE place = ? AND inode = ?"
        since: int | None = self._db.value(query, digest(volume, folder), str(inode))
        return since


class Index:
    """index.sqlite, and its tables."""

    def __init__(self, path: Path) -> None:
        self.db = db = Database(path, INDEX_MIGRATIONS)
        self.state = State(db)
        self.files = Files(db)
        self.tombstones = Tombstones(db)
        self.vectors = VectorTable(db)
        self.words = Words(db)
        self.faces = FaceTable(db)
        self.regions = RegionTable(db)
        self.frames = FrameTable(db)
        self.work = Worklists(db)
        self.folders = KnownFolders(db)

    def adopt_model(self, model: str) -> None:
        """From now on this model's vectors answer, and no other's are kept."""
        with self.db.transaction():
            self.state.model = model
            self.state.settled = {}
            self.vectors.keep_only(model)

    def erase(self, photo_ids: Sequence[str]) -> None:
        """Everything that was computed from these photos."""
        with self.db.transaction():
            self.work.forget_thumbnails(photo_ids)
            self.vectors.remove(photo_ids)
            self.frames.remove(photo_ids)
            self.words.remove(photo_ids)
            self.faces.remove(photo_ids)
            self.work.forget_photos(photo_ids)
            self.state.erasures += 1
            self.state.has_traces = True

    def drop_unused_addresses(self) -> None:
        self.db.run(
            """DELETE FROM addresses WHERE (north, east) NOT IN (
                SELECT round(lat * 100), round(lon * 100) FROM files WHERE lat + lon IS NOT NULL
            )"""
        )

    def forget_faces(self) -> None:
        with self.db.transaction():
            self.faces.clear()
            self.work.forget_scans("faces")
