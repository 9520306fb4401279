"""Taking photos out of the index. No original is ever touched."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.edits import stored_miniature
from photoseeker.library.index.files import FileKey
from photoseeker.library.index.index_store import Index
from photoseeker.library.library import Library
from photoseeker.progress import Meter, Progress
from photoseeker.wording import listed

BATCH = 500
# An editor has only a few files in hand, so more than this have simply been deleted.
MOST_IN_EDITING = 200


def sweep(library: Library, index: Index, may_be_edits: bool = True) -> Iterator[Progress]:
    """Drops the thumbnails, words and faces of photos that no file holds any more."""
    thumbnails, gone = library.thumbnails, index.departures.unswept()
    meter = Meter("preparing", "Tidying up", len(gone))
    may_be_edits &= len(gone) <= MOST_IN_EDITING
    for start in range(0, len(gone), BATCH):
        batch = gone[start : start + BATCH]
        miniatures = {key: stored_miniature(thumbnails.path(key)) for key in batch * may_be_edits}
        thumbnails.remove(batch)
        library.cache.forget(batch)
        with index.db.transaction():
            index.forget_details(batch)
            index.departures.mark_swept(dict.fromkeys(batch) | miniatures)
        yield meter.advance(len(batch))
    with index.db.transaction():
        index.vectors.remove(index.departures.expire())


def _remove(library: Library, files: Sequence[FileKey]) -> Iterator[Progress]:
    meter = Meter("preparing", "Removing photos", len(files))
    for start in range(0, len(files), BATCH):
        library.index.files.remove(batch := files[start : start + BATCH])
        yield meter.advance(len(batch))
    yield from sweep(library, library.index, may_be_edits=False)
    library.ledger.update(library.index)
    Index(library.rebuild_path).db.delete()


def forget_folders(library: Library, folders: Sequence[Path]) -> Generator[Progress, None, int]:
    """Returns how many files left. Those that another of the library's folders covers stay."""
    known, leaving = library.user.folders(), [f.expanduser().resolve() for f in folders]
    for given, folder in zip(folders, leaving, strict=True):
        if folder not in known:
            raise PhotoSeekerError(f"{given} is not one of the library's folders.")
    staying = [folder for folder in known if folder not in leaving]
    with library.writing():
        files = {file for folder in leaving for file in library.index.files.keys_under(str(folder))}
        gone = [file for file in files if not any(map(Path(file.path).is_relative_to, staying))]
        yield from _remove(library, gone)
        library.index.state.roots = list(map(str, staying))
        for folder in leaving:
            library.user.remove_folder(folder)
    return len(gone)


def forget_offline(library: Library, folders: Sequence[Path]) -> Generator[Progress, None, int]:
    """The photos that are away from those folders, or from any if none is given."""
    files, wanted = library.index.files, [folder.expanduser().resolve() for folder in folders]
    with library.writing():
        away = [file for absence in files.absences() for file in files.keys_in(absence)]
        gone = [
            file for file in away if not wanted or any(map(Path(file.path).is_relative_to, wanted))
        ]
        if wanted and not gone:
            raise PhotoSeekerError(f"No photos are offline from {listed(list(map(str, folders)))}.")
        yield from _remove(library, gone)
    return len(gone)
