"""What Move to Bin would take, and whether that is still safe. Only the window moves a file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from photoseeker.app.engine import Engine
from photoseeker.app.exporting.companions import Companions
from photoseeker.app.services.browsing import row_of
from photoseeker.app.views import BinList, Candidate
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import to_seconds
from photoseeker.library.details import by_photo, filled_in, without
from photoseeker.library.library import Library
from photoseeker.library.likings import likings, over
from photoseeker.library.user.records import CorrectedTime, Details, Liking, Location
from photoseeker.library.user.store import UserData
from photoseeker.photos.facts import Facts, TimeSource
from photoseeker.photos.formats import LISTED_EXTENSIONS, UnreadablePhoto, extension_of, owner_of
from photoseeker.photos.identity import holding, signature

CHANGED = "{} is no longer as it was shown, so nothing was moved. Look for changes, and try again."


def _check_holds(engine: Engine, path: str) -> None:
    """That the file is there, with the photo that the library has for it."""
    for file in engine.library.index.files.at(path):
        if file.facts and not file.absence:
            with suppress(UnreadablePhoto), holding(Path(path), file.facts.photo_id):
                return
    raise PhotoSeekerError(CHANGED.format(path))


def _unshared_sidecars(going: Sequence[Path], companions: Companions) -> Iterator[Path]:
    def sidecars(paths: Iterable[Path]) -> dict[Path, None]:
        return {found: None for path in paths for _, found in companions.sidecars(path)}

    for folder in dict.fromkeys(path.parent for path in going):
        if own := sidecars(path for path in going if path.parent == folder):
            media = (folder / n for n in os.listdir(folder) if extension_of(n) in LISTED_EXTENSIONS)
            used = sidecars(path for path in media if path not in going)
            yield from (sidecar for sidecar in own if sidecar not in used)


def bin_list(
    engine: Engine, going: Sequence[Candidate], staying: Sequence[Candidate], are_copies: bool
) -> BinList:
    """A copy goes alone. A photo goes with its other files, such as its RAW and its motion."""
    catalog, kept = engine.catalog(), {candidate.photo_id for candidate in staying}
    if are_copies and not staying:
        raise PhotoSeekerError("Keep at least one of the copies.")
    companions, paths = Companions(engine.library, catalog), list[Path]()
    for candidate in going:
        row = row_of(catalog, candidate.photo_id)
        own = (
            [candidate.path]
            if are_copies
            else list(filter(os.path.lexists, catalog.all_paths(row)))
        )
        for file in own or [candidate.path]:
            _check_holds(engine, file)
        paths += map(Path, own)
        if not are_copies:
            paths += companions.motions(row)
    for candidate in staying if are_copies else ():
        _check_holds(engine, candidate.path)
        if any(
            os.path.samefile(candidate.path, path) and path.stat().st_nlink == 1 for path in paths
        ):
            raise PhotoSeekerError(f"{candidate.path} is a link to a copy, so nothing was moved.")
    for path in paths:
        if owner := owner_of(path):
            raise PhotoSeekerError(
                f"{path.name} is inside {owner.name}, which belongs to another program. "
                "Delete it there; nothing was moved."
            )
    paths = list(dict.fromkeys(paths))
    paths += list(_unshared_sidecars(paths, companions))
    gone = {candidate.photo_id for candidate in going} - kept
    is_favourite = likings(catalog, engine.library.user).is_favourite
    return BinList(
        {str(path): signature(path.stat()) for path in paths},
        int(is_favourite[catalog.rows(gone)].sum()),
        staying[0].path if are_copies else "",
    )


def _keep_facts(user: UserData, kept: Facts, copy: Facts) -> None:
    """What only the copy tells becomes the user's own word, where they have said nothing."""
    key, old = kept.photo_id, user.details.get(kept.photo_id) or Details()
    is_better = copy.time_source < min(kept.time_source, TimeSource.MODIFIED)
    if is_better and copy.taken != kept.taken and not user.times.get(key):
        user.times.save({key: CorrectedTime(to_seconds(copy.taken), copy.precision)})
    is_placed = kept.lat is None and (copy.lat is not None or copy.typed_place)
    told = Details(
        caption=None if kept.caption else copy.caption or None,
        tags=without(copy.keywords, (*kept.keywords, *copy.people)),
        people=without(copy.people, kept.people),
        place=Location(copy.lat, copy.lon, *copy.typed_place) if is_placed else None,
    )
    if (new := filled_in(old, told)) != old:
        user.details.save({key: new})
    stars = copy.rating if copy.rating > kept.rating else None
    liking = Liking(stars, (copy.is_favourite and not kept.is_favourite) or None)
    if liking != Liking():
        user.likings.save({key: over(liking, user.likings.get(key) or Liking())})


def bequeath(library: Library, gone: Iterable[str], heir: str) -> None:
    """What the copies that have gone told, and what was done to them, passes to the file kept."""
    user, at = library.user, library.index.files.at
    copies = [file.facts for path in gone for file in at(path)[:1] if file.facts]
    for kept in (file.facts for file in at(heir)[:1] if file.facts):
        others = {copy.photo_id for copy in copies} - {kept.photo_id}
        noted = by_photo(user.details.all(), dict.fromkeys(others, kept.photo_id))
        with user.file.changing():
            user.details.save({kept.photo_id: noted.get(kept.photo_id)})
            for copy in sorted(copies, key=lambda facts: facts.time_source):
                _keep_facts(user, kept, copy)
            user.record_edits(dict.fromkeys(others, kept.photo_id))
