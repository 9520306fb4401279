"""Following a drive that has come back under another letter or mount point."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from photoseeker.cooperation import aside
from photoseeker.indexing.volumes import Volumes
from photoseeker.library.index.files import FileKey
from photoseeker.library.library import Library
from photoseeker.library.user.records import Drive
from photoseeker.library.user.user_store import UserData
from photoseeker.photos.identity import photo_id

FILES_TRIED = 200


def _key(drive: Drive) -> str:
    return hashlib.sha256(ascii((drive.volume, drive.folder)).encode()).hexdigest()[:16]


def note_drives(user: UserData, drives: Iterable[Drive]) -> None:
    user.drives.save({_key(drive): drive for drive in drives if drive.volume})


def _holds(path: Path, key: str | None) -> bool:
    with suppress(OSError):
        return path.is_file() and photo_id(path) == key
    return False


def _new_place(
    drive: Drive, known: Sequence[FileKey], roots: Sequence[Path], volumes: Volumes
) -> Drive | None:
    """One volume can show different folders at its mount points, so a known photo must be there.

    It may be one that has moved already, if that place is in the library.
    """
    if not Path(drive.folder).is_relative_to(drive.mount):
        return None
    for point in volumes.points_of(drive.volume):
        folder = Path(point, Path(drive.folder).relative_to(drive.mount))
        for file in known:
            if (path := Path(file.path)).is_relative_to(drive.folder):
                path = folder / path.relative_to(drive.folder)
            elif not (path.is_relative_to(folder) and any(map(folder.is_relative_to, roots))):
                continue
            if _holds(path, file.photo_id):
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
    for key, drive in sorted(user.drives.all().items(), key=lambda item: item[1].folder):
        with aside():
            is_in_place = volumes.is_mounted_at(drive.volume, drive.mount)
            if is_in_place or not volumes.points_of(drive.volume):
                continue
        known, roots = files.keys_on(drive.volume, drive.folder, FILES_TRIED), user.folders()
        with aside():
            now = _new_place(drive, known, roots, volumes)
        if now:
            _move(library, key, drive, now)
            moved[Path(drive.folder)] = Path(now.folder)
    return moved
