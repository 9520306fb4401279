"""Whether a file that is no longer where it was has been deleted, or is only away.

It is away when another volume is at its place, or none is. It is deleted when its folder is plainly
there: the very directory that it was, on the same volume. Otherwise a folder with no known photo
left is away too: if it is one of the library's own, if it is empty as a mount point would be, or if
other photos now go by its photos' names. Such a guess lapses after a month on the same volume.
"""

import os
import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache, cached_property

from photoseeker.indexing.walk import Listing, size_and_date
from photoseeker.library.index.files import FileKey
from photoseeker.library.index.store import Index
from photoseeker.photos.formats import (
    EDITORS_SIDECARS,
    LISTED_EXTENSIONS,
    SIDECAR_EXTENSIONS,
    extension_of,
)

BATCH, GUESS_NANOSECONDS = 2000, 30 * 86400 * 10**9
SAVING_SECONDS = 300
NO_SCRATCH = LISTED_EXTENSIONS | SIDECAR_EXTENSIONS | set(EDITORS_SIDECARS)
Arrivals = Set[tuple[str | None, str]]


def _ancestors(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _folders_above(paths: Iterable[str]) -> set[str]:
    folders = {path.rpartition(os.sep)[0] or os.sep for path in paths}
    return {above for folder in folders for above in _ancestors(os.path.join(folder, "*"))}


def _is_in(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def _batches(files: Sequence[FileKey]) -> Iterator[Sequence[FileKey]]:
    return (files[start : start + BATCH] for start in range(0, len(files), BATCH))


def _moved(files: Iterable[FileKey], arrivals: Arrivals) -> list[FileKey]:
    return [file for file in files if file.volume and (file.photo_id, file.volume) in arrivals]


def _scratch_files(folder: str) -> list[str]:
    """The names of the fresh files there that are neither photos nor sidecars."""
    with suppress(OSError), os.scandir(folder) as entries:
        return [
            entry.name
            for entry in entries
            if extension_of(entry.name) not in NO_SCRATCH
            and entry.is_file()
            and time.time() - entry.stat().st_ctime < SAVING_SECONDS
        ]
    return []


def _being_saved(missing: Iterable[str]) -> Iterator[str]:
    """An editor may move a file aside while it saves, or write the new one under another name."""
    scratch_files = cache(_scratch_files)
    for path in missing:
        folder, name = os.path.split(path)
        start = name.rpartition(".")[0] + "."
        if any(
            file.lstrip(".~#").startswith(name)
            or (file.startswith(start) and file.lower().endswith((".tmp", ".temp")))
            for file in scratch_files(folder)
        ):
            yield path


class OfflineFiles:
    """Call `before_reading`, read what it leaves to read, then call `after_reading`.

    Both work from what is stored and listed alone, so a scan may be stopped anywhere. They yield
    between transactions. `removed` counts the files whose rows have gone.
    """

    def __init__(self, index: Index, listing: Listing, roots: Iterable[str]) -> None:
        self.removed = 0
        self._files, self._folders = index.files, index.folders
        self._listing, self._roots = listing, set(roots)
        self.deleted: list[FileKey] = []

    @cached_property
    def _with_photos(self) -> set[str]:
        return _folders_above(self._listing.marks)

    def _route(self, path: str) -> list[str]:
        """The folders from the path's root down to its own; none if it is in no root."""
        route = []
        for folder in _ancestors(path):
            route.append(folder)
            if folder in self._roots:
                return route[::-1]
        return []

    def _is_on_another_volume(self, file: FileKey) -> bool:
        volumes = self._listing.folders
        here = next((volumes[above] for above in _ancestors(file.path) if above in volumes), None)
        return bool(file.volume) and file.volume != here

    def _is_plainly_there(self, folder: str, absence: int = 0) -> bool:
        """The directory that it was at the last scan, or before that absence began."""
        # Two cards can share an identity, and the top of one is like the top of any other.
        if folder in self._with_photos and os.path.ismount(folder):
            return False
        volume, inode = self._listing.folders.get(folder), self._listing.inodes.get(folder)
        since = self._folders.since(volume, folder, inode) if volume and inode else None
        return since is not None and (not absence or since < absence)

    def _note_folders(self) -> None:
        listing = self._listing
        listed = self._with_photos & listing.inodes.keys()
        self._folders.note({(listing.folders[path], path): listing.inodes[path] for path in listed})

    def _is_as_known(self, file: FileKey, wholly: bool = True) -> bool:
        volume, signature = self._listing.volume_and_signature(file.path)
        known = file.signature
        if not wholly:
            signature, known = size_and_date(signature), size_and_date(known)
        return bool(known) and signature == known and file.volume in ("", volume)

    def _away_from(self, files: Sequence[FileKey], alive: Set[str]) -> dict[FileKey, str]:
        """For each of these that is away, the folder. `alive` are those with a known photo."""
        listing, found = self._listing, {}
        is_plainly_there = cache(self._is_plainly_there)
        reused = _folders_above(file.path for file in files if file.path in listing.marks)
        for file in (file for file in files if file.photo_id):
            route = self._route(file.path) or [os.path.dirname(file.path)]
            if not listing.barred.isdisjoint(route):
                continue
            if links := listing.broken_links.intersection([*route, file.path]):
                found[file] = min(links)
                continue
            deserted = [folder for folder in route if folder not in alive]
            if route[0] not in listing.folders or self._is_on_another_volume(file):
                found[file] = (deserted or route[-1:])[0]
                continue
            left = [folder for folder in deserted if folder in listing.folders]
            if all(path not in reused and is_plainly_there(path, file.absence) for path in left):
                continue
            for folder in left:
                if folder == route[0] or folder in reused or folder not in self._with_photos:
                    found[file] = folder
                    break
        return found

    def _send_away(self, away: Mapping[FileKey, str]) -> Iterator[None]:
        together = defaultdict(list)
        for file, folder in away.items():
            together[folder, file.volume].append(file)
        absence = max([time.time_ns(), *self._files.absences()])
        for (folder, _), files in together.items():
            absence += 1
            for batch in _batches(files):
                self._files.send_away(batch, absence, folder)
                yield

    def _remove(self, files: Sequence[FileKey]) -> Iterator[None]:
        for batch in _batches(files):
            gone = (file.path for file in batch if file.path not in self._listing.marks)
            self.removed += sum(not self._is_unseen(path) for path in gone)
            self._files.remove(batch)
            yield

    def _is_unseen(self, path: str) -> bool:
        """It was not looked for, which says nothing about whether it is there."""
        return not self._listing.unseen.isdisjoint([path, *self._route(path)])

    def _adopt_volumes(self, files: Iterable[FileKey]) -> Iterator[None]:
        """Format 1 did not record them."""
        on_volume = defaultdict(list)
        for file in files:
            on_volume[self._listing.volume_and_signature(file.path)[0]].append(file)
        for volume, same in on_volume.items():
            for batch in _batches([file for file in same if file.volume != volume]):
                self._files.set_volume(batch, volume)
                yield

    def _notice_leavers(self, known: Mapping[str, str]) -> Iterator[None]:
        marks = self._listing.marks
        differing = {path for path, mark in known.items() if marks.get(path) != mark}
        files = self._files.keys_at(sorted(p for p in differing if not self._is_unseen(p)))
        yield from self._adopt_volumes(filter(self._is_as_known, files))
        staying = {file.path for file in files if self._is_as_known(file, wholly=False)}
        staying.update(_being_saved(file.path for file in files if file.path not in marks))
        if files := [file for file in files if file.path not in staying]:
            alive = _folders_above([*(known.keys() - differing), *staying])
            yield from self._send_away(away := self._away_from(files, alive))
            # They go only after reading, so that a photo which has moved is never missing.
            self.deleted = [f for f in files if f not in away and f.path not in marks]

    def _settle(
        self, rest: Sequence[FileKey], returned: Iterable[str]
    ) -> Generator[None, None, list[FileKey]]:
        """Others of their absence are back, at `returned`. Gives those not away or gone."""
        yield from self._send_away(away := self._away_from(rest, _folders_above(returned)))
        rest = [file for file in rest if file not in away]
        there = {f for f in rest if f.path in self._listing.marks or self._is_unseen(f.path)}
        yield from self._remove([file for file in rest if file not in there])
        return list(there)

    def _looked_for(self) -> Iterator[tuple[str, list[FileKey]]]:
        """The absences whose root was listed."""
        for absence, folder in self._files.absences().items():
            if any(
                root in self._listing.folders for root in self._route(os.path.join(folder, "*"))
            ):
                yield folder, self._files.keys_in(absence)

    def _notice_returns(self) -> Iterator[None]:
        for _, files in self._looked_for():
            if back := list(filter(self._is_as_known, files)):
                rest = [file for file in files if not self._is_as_known(file)]
                changed = yield from self._settle(rest, (file.path for file in back))
                yield from self._adopt_volumes(back)
                # A folder's files come together: the changed ones alone would look like strangers.
                for batch in _batches(sorted([*back, *changed], key=lambda file: file.path)):
                    self._files.bring_back(batch)
                    yield

    def before_reading(self, known: Mapping[str, str]) -> Iterator[None]:
        """`known` has the mark of each file that was at hand."""
        yield from self._notice_leavers(known)
        yield from self._notice_returns()
        self._note_folders()

    def after_reading(self, successors: Mapping[str, str], arrivals: Arrivals) -> Iterator[None]:
        """`arrivals` has the photo and the volume of each file that was read at a new path."""
        yield from self._remove(self.deleted)
        for folder, files in self._looked_for():
            at_hand = {}
            for batch in _batches(files):
                for file in batch:
                    edit = successors.get(file.photo_id or "")
                    at_hand[file] = self._files.at_hand(file.photo_id, edit)
                yield
            yield from self._reconsider(folder, at_hand, arrivals)
        for absence in self._files.absences() if arrivals else ():
            yield from self._remove(_moved(self._files.keys_in(absence), arrivals))

    def _reconsider(
        self, folder: str, at_hand: Mapping[FileKey, list[FileKey]], arrivals: Arrivals
    ) -> Iterator[None]:
        """`at_hand` has, for each file of one absence, those that hold its photo or its edit."""
        files = list(at_hand)
        if self._is_on_another_volume(files[0]):
            yield from self._remove(
                [
                    file
                    for file, copies in at_hand.items()
                    if any(c.path == file.path or c.volume == file.volume for c in copies)
                ]
            )
            return
        inside = {f: [c.path for c in at_hand[f] if _is_in(c.path, folder)] for f in files}
        # One photo may have been carried to another card, so it takes most of them.
        if 2 * sum(map(bool, inside.values())) > len(files):
            returned = [path for paths in inside.values() for path in paths]
            others = yield from self._settle([file for file in files if not inside[file]], returned)
            self._files.bring_back(others)
            yield from self._remove([*others, *(file for file in files if inside[file])])
        elif all(at_hand.values()) or self._were_deleted(folder, files, arrivals):
            yield from self._remove(files)

    def _were_deleted(self, folder: str, files: Sequence[FileKey], arrivals: Arrivals) -> bool:
        """Of a folder that is on the volume that they were on."""
        listing, first = self._listing, files[0]
        if not first.volume or self._is_unseen(first.path) or folder in listing.broken_links:
            return False
        if folder not in listing.folders:
            return True
        if folder not in self._roots and 2 * len(_moved(files, arrivals)) > len(files):
            return True
        # Cards from one factory can share an identity, so one whose names are in use never lapses.
        is_old = time.time_ns() - first.absence > GUESS_NANOSECONDS
        routes = {path for file in files for path in self._route(file.path) if _is_in(path, folder)}
        left = {folder, *routes} & listing.folders.keys()
        is_gone = is_old or all(self._is_plainly_there(path, first.absence) for path in left)
        return is_gone and not any(file.path in listing.marks for file in files)
