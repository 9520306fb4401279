"""Brings an index up to date: list the folders, read what changed, then run the passes.

A rebuild does the same beside the old index, which answers until the new one is whole.
"""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from photoseeker.cooperation import checkpoint, unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.edit_tracking import EditTracker
from photoseeker.indexing.exported_albums import import_albums
from photoseeker.indexing.metadata_reader import MetadataReader
from photoseeker.indexing.offline_files import OfflineFiles
from photoseeker.indexing.passes.faces import FacePass, regroup
from photoseeker.indexing.passes.protocol import run_pass
from photoseeker.indexing.passes.video_frames import FramePass
from photoseeker.indexing.passes.words import WordPass
from photoseeker.indexing.removal import sweep
from photoseeker.indexing.scan import Scan
from photoseeker.indexing.search_model import look_at_photos
from photoseeker.indexing.volumes import follow_drives, note_drives
from photoseeker.indexing.walk import Listing, Walker
from photoseeker.library import transfer
from photoseeker.library.database import Damaged
from photoseeker.library.hiding import follow_sources
from photoseeker.library.index.store import Index
from photoseeker.library.library import Library
from photoseeker.library.user.records import Drive
from photoseeker.progress import Progress
from photoseeker.wording import how_to_allow

# Files that change under a scan send it round again, but one that never rests must not hold it.
MOST_ROUNDS = 3
COMPARING = Progress("preparing", "Comparing with the library")


def checked_folders(known: Sequence[Path], folders: Sequence[Path]) -> list[Path]:
    """A folder that the library already has may be missing: it is offline, not a mistake."""
    resolved = [folder.expanduser().resolve() for folder in folders]
    for given, folder in zip(folders, resolved, strict=True):
        if folder in known:
            continue
        if not folder.exists():
            raise PhotoSeekerError(f"The folder {given} does not exist.")
        if folder.suffix.lower() in (".zip", ".tgz", ".gz", ".7z") and folder.is_file():
            raise PhotoSeekerError(f"{given} is an archive; unpack it, and add that folder.")
        if not folder.is_dir():
            raise PhotoSeekerError(f"{given} is a file; add the folder that holds it.")
        if not os.access(folder, os.R_OK | os.X_OK):
            raise PhotoSeekerError(
                f"There is no permission to read the folder {given}.{how_to_allow()}"
            )
    return resolved


def add_folders(library: Library, folders: Sequence[Path]) -> list[Path]:
    """All of them, or none."""
    known = library.user.folders()
    with unlocked():
        resolved = checked_folders(known, folders)
    for folder in resolved:
        library.user.add_folder(folder)
    return resolved


class Indexer:
    """Every batch is its own transaction, so stopping anywhere loses at most one.

    The caller is the library's writer, and ends the scan's decoders.
    """

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._index = scan.index
        self._user = scan.library.user
        self._is_live, self._rounds_left = scan.index is scan.library.index, MOST_ROUNDS
        self._edit_tracker = EditTracker(self._index, self._user)

    @property
    def _goes_round_again(self) -> bool:
        return self._scan.saw_change and self._rounds_left > 0

    def _list(self, only: Sequence[Path]) -> Generator[Progress, None, Listing]:
        volumes, report = self._scan.find_volumes(), self._scan.report
        moved = follow_drives(self._scan.library, volumes) if self._is_live else {}
        only = [*only, *moved.values()] if only else ()
        roots, drives = self._user.folders(), []
        self._index.state.roots = list(map(str, roots))
        walker = Walker(roots, self._scan.library.folder, volumes)
        listing = walker.listing
        skipped = []
        for root in roots:
            with unlocked():
                if only and not any(map(root.is_relative_to, only)) and root.is_dir():
                    skipped.append(root)
        for root in sorted(roots, key=skipped.__contains__):
            # One part of an export may hold the dates of another's photos.
            if root in skipped and not walker.pairing.has_export:
                listing.unseen.add(str(root))
                continue
            for count in walker.walk(root):
                yield Progress("scanning", "Looking for photos", count)
            if (volume := listing.folders.get(str(root))) and listing.has_photos_in(str(root)):
                drives.append(Drive(volume, volumes.mount_of(str(root)), str(root)))
        for _ in walker.pair():
            checkpoint()
        note_drives(self._user, drives)
        report.placeholders = listing.placeholders
        self._scan.folders.update(listing.folders)
        report.unlisted = sorted(listing.refused)
        report.skipped += [problem for problem in listing.problems if problem not in report.skipped]
        return listing

    def update_files(self, only: Sequence[Path], reads_all: bool = False) -> Iterator[Progress]:
        """Of the roots in `only`; with none, or in a new index, of all."""
        scan, files = self._scan, self._index.files
        follow_sources(files, self._user)  # The last scan may have been cut short.
        listing = yield from self._list(() if files.is_empty() else only)
        roots, change = self._index.state.roots, files.last_change()
        offline, known = OfflineFiles(self._index, listing, roots), files.marks()
        yield from (COMPARING for _ in offline.before_reading(known))
        known = known if files.last_change() == change else files.marks()
        wanted = {p for p, mark in listing.marks.items() if reads_all or known.get(p) != mark}
        wanted |= listing.marks.keys() & {*files.due_for_retry(), *files.read_by_earlier_release()}
        reader = MetadataReader(scan, listing, known.keys())
        yield from reader.read(sorted(wanted), self._edit_tracker)
        follow_sources(files, self._user)
        yield from (COMPARING for _ in self._edit_tracker.leave_to_twins(offline.deleted))
        for _ in offline.after_reading(self._user.successors(), reader.arrivals):
            yield COMPARING
        if not self._goes_round_again:  # Else a photo that seems gone may only be unread.
            self._edit_tracker.settle()
            yield from sweep(scan.library, self._index)
        import_albums(self._index, self._user)
        missing = (r for r in roots if r not in listing.folders and r not in listing.unseen)
        scan.report.offline = sorted({*missing, *files.absences().values()})
        scan.report.removed += offline.removed

    def _save_ledger(self) -> None:
        if self._is_live:
            self._scan.library.files_backup.update(self._index)
        self._index.files.trim_changes()

    def run_passes(self) -> Iterator[Progress]:
        """One that the user may do without leaves a line in the report if it cannot run."""
        scan = self._scan
        yield from look_at_photos(scan)
        for optional in (FramePass(scan), WordPass(scan), FacePass(scan)):
            try:
                yield from () if self._goes_round_again else run_pass(optional, scan)
            except Damaged:
                raise
            except PhotoSeekerError as error:
                scan.report.skipped.append(str(error))

    def run(self, only: Sequence[Path] = ()) -> Iterator[Progress]:
        scan = self._scan
        self._save_ledger()
        while self._rounds_left:
            scan.saw_change, self._rounds_left = False, self._rounds_left - 1
            yield from self.update_files(only)
            self._save_ledger()
            yield from self.run_passes()
            if not scan.saw_change:
                break
        self._save_ledger()
        report, files = scan.report, self._index.files
        (report.photos, report.failed), report.videos = files.counts(), files.video_count()


def _begin(old: Index, new: Index) -> None:
    """What an interrupted rebuild computed is kept, if that is sound."""
    try:
        new.db.check()
    except Damaged:
        new.db.delete()
    transfer.clear_files(new)
    transfer.copy_files(old.db, new)
    transfer.copy_bookkeeping(old, new)


def rebuild(scan: Scan) -> Iterator[Progress]:
    """Computing the index again, beside the old one, which answers until the new one is whole.

    Every file is read again. What cannot be, since it is away, is carried over.
    """
    library = scan.library
    old = scan.index
    new = Index(scan.library.rebuild_path)
    old.db.check()
    follow_drives(library, scan.find_volumes())
    indexer = Indexer(replace(scan, index=new))
    with closing(new.db):
        _begin(old, new)
        yield from indexer.update_files((), reads_all=True)
        transfer.copy_computed(old, new, only_away=True)
        yield from indexer.run()
        transfer.copy_computed(old, new)
        new.adopt_model(new.state.model or "")
        yield from regroup(new)
        library.follow()
        old.db.overwrite_with(new.db)
    new.db.delete()
    library.cache.clear()
    library.erase_traces()
    library.thumbnails.remove(library.thumbnails.stored_ids() - old.files.photo_ids())
    with suppress(OSError):
        library.graph_path.unlink()
