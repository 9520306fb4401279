"""index.sqlite, and its tables."""

from collections.abc import Sequence
from pathlib import Path

from photoseeker.library.database import Database
from photoseeker.library.index.departures import Departures
from photoseeker.library.index.faces import FaceTable
from photoseeker.library.index.files import Files
from photoseeker.library.index.frames import FrameTable
from photoseeker.library.index.index_schema import INDEX_MIGRATIONS
from photoseeker.library.index.known_folders import KnownFolders
from photoseeker.library.index.region_table import RegionTable
from photoseeker.library.index.state import State
from photoseeker.library.index.vectors import VectorTable
from photoseeker.library.index.words import Words
from photoseeker.library.index.worklists import Worklists


class Index:
    def __init__(self, path: Path) -> None:
        self.db = db = Database(path, INDEX_MIGRATIONS)
        self.state, self.files, self.departures = State(db), Files(db), Departures(db)
        self.vectors, self.words, self.faces = VectorTable(db), Words(db), FaceTable(db)
        self.regions, self.frames, self.work = RegionTable(db), FrameTable(db), Worklists(db)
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
