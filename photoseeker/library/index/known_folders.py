"""Which directory stood at each path that has photos, to tell an emptied one from a mount point."""

import time
from collections.abc import Mapping

from photoseeker.library.database import Database
from photoseeker.library.digests import digest


class KnownFolders:
    """A folder is kept by a digest of its volume and path, so a removed one leaves no name."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def note(self, inodes: Mapping[tuple[str, str], int]) -> None:
        """Takes each folder's inode, by its volume and path."""
        known = dict(self._db.rows("SELECT place, inode FROM known_folders"))
        found = {digest(*place): str(inode) for place, inode in inodes.items()}
        now = time.time_ns()
        if changed := [(key, own, now) for key, own in found.items() if known.get(key) != own]:
            self._db.run_each("INSERT OR REPLACE INTO known_folders VALUES (?, ?, ?)", changed)

    def since(self, volume: str, folder: str, inode: int) -> int | None:
        """The nanosecond from which this very directory has been the one there."""
        query = "SELECT since FROM known_folders WHERE place = ? AND inode = ?"
        since: int | None = self._db.value(query, digest(volume, folder), str(inode))
        return since
