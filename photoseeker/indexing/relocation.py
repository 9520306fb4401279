"""Following a drive that has come back under another letter or mount point."""

import hashlib
import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from photoseeker.cooperation import aside
from photoseeker.indexing.volumes import Volumes
from photoseeker.library.library import Library
from photoseeker.library.user.records import Drive
from photoseeker.library.user.user_store import UserData

FILES_TRIED = 200


def _key(drive: Drive) -> str:
    return hashlib.sha256(ascii((drive.volume, drive.folder)).encode()).hexdigest()[:16]


def note_drives(user: UserData, drives: Iterable[Drive]) -> None:
    user.drives.save({_key(drive): drive for drive in drives if drive.volume})


def _new_place(drive: Drive, known_paths: list[str], volumes: Volumes) -> Drive | None:
    """A share's address may be a vague one, so a known file must be there too."""
    if not Path(drive.folder).is_relative_to(drive.mount):
        return None
    if volumes.is_mounted_at(drive.volume, drive.mount):
        return None
    for point in volumes.points_of(drive.volume):
        folder = Path(point, Path(drive.folder).relative_to(drive.mount))
        for path in map(Path, known_paths):
            was_in_folder = path.is_relative_to(drive.folder)
            now = folder / path.relative_to(drive.folder) if was_in_folder else path
            if now.is_relative_to(folder) and os.path.isfile(now):
                return replace(drive, mount=point, folder=str(folder))
    return None


def _move(library: Library, key: str, old: Drive, new: Drive) -> None:
    """Both places stay noted until the files have moved, so a stop in between strands none."""
    user, files = library.user, library.index.files
    with user.file.changing():
        user.add_folder(Path(new.folder))
        note_drives(user, [new])
    files.move(old.volume, old.folder, new.folder, time.time_ns())
    library.ledger.update(library.index)
    with user.file.changing():
        user.drives.save({key: None})
        # A letter that other cards are read at stays one of the library's folders.
        if not files.keys_under(old.folder):
            user.remove_folder(Path(old.folder))


def follow_drives(library: Library, volumes: Volumes) -> dict[Path, Path]:
    """Returns each folder's new place."""
    user, files, moved = library.user, library.index.files, {}
    for key, drive in list(user.drives.all().items()):
        with aside():
            is_in_place = volumes.is_mounted_at(drive.volume, drive.mount)
            if is_in_place or not volumes.points_of(drive.volume):
                continue
        known_paths = files.paths_on(drive.volume, drive.folder, FILES_TRIED)
        with aside():
            now = _new_place(drive, known_paths, volumes)
        if now:
            _move(library, key, drive, now)
            moved[Path(drive.folder)] = Path(now.folder)
    return moved
