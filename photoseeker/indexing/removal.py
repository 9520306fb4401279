"""Taking photos out of the index. No original is ever touched."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.exported_albums import drop_titles
from photoseeker.library.index.files import FileKey
from photoseeker.library.index.store import Index
from photoseeker.library.library import Library
from photoseeker.library.neighbours import erase_vectors
from photoseeker.photos.quality import measure
from photoseeker.progress import Meter, Progress
from photoseeker.wording import listed

BATCH = 500
# An editor has only a few files in hand, so more than this have simply been deleted.
MOST_IN_EDITING = 200


def _fingerprint(thumbnail: Path) -> int | None:
    with suppress(OSError, ValueError):
        return measure(thumbnail).fingerprint
    return None


def _erase_from_user_file(
    library: Library, index: Index, gone: set[str], paths: dict[str, str]
) -> None:
    """What the user did to the photos stays. What was only taken from them does not."""
    user, successors = library.user, library.user.successors()
    unedited = {key for key in gone if not index.files.of_photo(successors.get(key, key))}
    unedited |= {old for old, new in successors.items() if new in unedited}
    was_quoted = user.turns.forget_photos(unedited, paths)
    if drop_titles(index, user) or was_quoted:
        library.erase_user_traces()


def sweep(library: Library, index: Index, may_be_edits: bool = True) -> Iterator[Progress]:
    """Erases what the library holds of the files that have left it.

    Their tombstones go last, so the next scan finishes a sweep that was cut short.
    """
    thumbnails, tombstones = library.thumbnails, index.tombstones
    gone = tombstones.gone_photos()
    if (paths := tombstones.gone_paths()) or gone:
        _erase_from_user_file(library, index, set(gone), paths)
    if gone:
        with unlocked():
            erase_vectors(library.graph_path, set(gone))
    if may_be_edits:
        in_editing = gone if len(gone) <= MOST_IN_EDITING else ()
        fingerprints = {key: _fingerprint(thumbnails.path(key)) for key in in_editing}
        tombstones.keep_fingerprints(dict.fromkeys(gone) | fingerprints)
    meter = Meter("preparing", "Tidying up", len(gone))
    for start in range(0, len(gone), BATCH):
        batch = gone[start : start + BATCH]
        index.erase(batch)
        thumbnails.remove(batch)
        library.cache.forget(batch)
        yield meter.advance(len(batch))
    tombstones.clear()
    if index is library.index:  # A rebuild does this once it has taken the index's place.
        library.erase_traces()


def _remove(library: Library, files: Sequence[FileKey]) -> Iterator[Progress]:
    meter = Meter("preparing", "Removing photos", len(files))
    for start in range(0, len(files), BATCH):
        library.index.files.remove(batch := files[start : start + BATCH])
        yield meter.advance(len(batch))
    yield from sweep(library, library.index, may_be_edits=False)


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
        library.index.state.roots = list(map(str, staying))
        library.index.state.has_traces = True
        yield from _remove(library, gone)
        with library.user.file.changing():
            for folder in leaving:
                library.user.remove_folder(folder)
            library.user.file.note_erasure()
        library.erase_user_traces()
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
